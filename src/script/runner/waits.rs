//! Waiting for the screen, and listening for tones.

use super::Runner;
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::tones::Tone;
use crate::hardware::video::Video;
use crate::machine::Machine;
use crate::script::checks::{ToneCheck, list_tones};
use crate::script::pattern::Pattern;
use crate::script::words::exact_time;

/// How long the screen must stand still for `wait-quiet`.
const QUIET_TIME: Time = Time::from_millis(500);
/// Recognising text in a graphics mode is slow, so a busy program's screen is checked only this often.
const GRAPHICS_POLL_INTERVAL: Time = Time::from_millis(50);
/// A tone ends without an event, so the tones are polled this often.
const TONE_POLL_INTERVAL: Time = Time::from_millis(10);

impl Runner<'_> {
    pub(super) async fn wait_for(
        &mut self,
        pattern: &Pattern,
        wanted: bool,
        limit: Time,
    ) -> Result<(), Error> {
        let (mut seen, mut next_poll) = (None, Time::ZERO);
        let is_done = |machine: &Machine| {
            if machine.now() < next_poll && machine.is_computing() {
                return false;
            }
            if machine.geometry().is_graphics {
                next_poll = machine.now() + GRAPHICS_POLL_INTERVAL;
            }
            let revision = Some(machine.with_video(Video::revision));
            std::mem::replace(&mut seen, revision) != revision && pattern.is_in(&machine.text()) == wanted
        };
        let is_met = self.run_until(limit, is_done).await;
        let change = if wanted { "appear" } else { "go away" };
        self.check(is_met, || format!("{pattern} did not {change} within {}", exact_time(limit)))
    }

    pub(super) async fn wait_quiet(&mut self, limit: Time) -> Result<(), Error> {
        let deadline = self.now() + limit;
        loop {
            let (contents, revision) =
                self.machine().with_video(|video| (video.contents(), video.revision()));
            let has_changed = |machine: &Machine| {
                machine.with_video(|video| video.revision() != revision && video.contents() != contents)
            };
            if !self.run_until(QUIET_TIME, has_changed).await {
                return Ok(());
            }
            self.check(self.now() <= deadline, || {
                format!("the screen still changed after {}", exact_time(limit))
            })?;
        }
    }

    /// The tones that no check has consumed yet. They may still be playing.
    fn tones(&self) -> Vec<Tone> {
        self.machine().pc().board().bus.devices.tone_logs().flat_map(|log| log.tones()).collect()
    }

    /// Consumes the first matching tone and all before it. With a zero `timeout`, the tone must have started
    /// already.
    pub(super) async fn wait_for_tone(&mut self, wanted: &ToneCheck, timeout: Time) -> Result<(), Error> {
        let deadline = self.now() + timeout + wanted.detection_time();
        loop {
            let (now, tones) = (self.now(), self.tones());
            let matching = tones.iter().filter(|tone| wanted.matches(tone, now));
            if let Some(tone) = matching.min_by_key(|tone| tone.start) {
                for log in self.machine().pc().board().bus.devices.tone_logs() {
                    log.forget_through(tone);
                }
                return Ok(());
            }
            let may_come =
                tones.iter().any(|tone| tone.start <= deadline && wanted.may_match_later(tone, now));
            if now >= deadline && !may_come {
                let mut message = format!("{wanted} did not sound");
                if timeout != Time::ZERO {
                    message += &format!(" within {}", exact_time(timeout));
                }
                return Err(self.failure(&format!("{message}; {}", list_tones(&tones, now))));
            }
            self.sleep(TONE_POLL_INTERVAL).await;
        }
    }

    pub(super) fn expect_silence(&self) -> Result<(), Error> {
        let tones = self.tones();
        self.check(tones.is_empty(), || format!("expected silence, but {}", list_tones(&tones, self.now())))
    }
}
