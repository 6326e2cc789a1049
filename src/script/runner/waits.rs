//! Waiting for the screen, and listening to the speaker.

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
/// Reading text out of dots is slow, so a program that is drawing gets a look only this often.
const GRAPHICS_GLANCE: Time = Time::from_millis(50);
/// A tone ends without an event, so the speaker gets a look this often.
const EAR_INTERVAL: Time = Time::from_millis(10);

impl Runner<'_> {
    pub(super) async fn wait_for(
        &mut self,
        pattern: &Pattern,
        wanted: bool,
        limit: Time,
    ) -> Result<(), Error> {
        let (mut seen, mut next_look) = (None, Time::ZERO);
        let has_come = self
            .run_until(limit, |machine| {
                if machine.now() < next_look && machine.is_computing() {
                    return false;
                }
                if machine.geometry().is_graphics {
                    next_look = machine.now() + GRAPHICS_GLANCE;
                }
                let revision = Some(machine.with_video(Video::revision));
                std::mem::replace(&mut seen, revision) != revision && pattern.is_in(&machine.text()) == wanted
            })
            .await;
        let change = if wanted { "appear" } else { "go away" };
        self.check(has_come, || format!("{pattern} did not {change} within {}", exact_time(limit)))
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

    /// Those that no check has taken yet. The last may still sound.
    fn tones(&self) -> Vec<Tone> {
        self.machine()
            .pc()
            .view()
            .board
            .bus
            .devices
            .speaker
            .tones
            .as_ref()
            .map_or(Vec::new(), |log| log.tones())
    }

    fn forget_tones(&mut self, through: &Tone) {
        if let Some(log) = &mut self.machine().pc().board().bus.devices.speaker.tones {
            log.forget_through(through);
        }
    }

    /// Takes the first tone that fits, and all before it. With no `patience`, it must have begun.
    pub(super) async fn hear(&mut self, wanted: &ToneCheck, patience: Time) -> Result<(), Error> {
        let deadline = self.now() + patience + wanted.time_to_tell();
        loop {
            let (now, tones) = (self.now(), self.tones());
            if let Some(tone) = tones.iter().find(|tone| wanted.fits(tone, now)) {
                self.forget_tones(tone);
                return Ok(());
            }
            let may_come =
                tones.iter().any(|tone| tone.start <= deadline && wanted.may_come_to_fit(tone, now));
            if now >= deadline && !may_come {
                let within = if patience == Time::ZERO {
                    String::new()
                } else {
                    format!(" within {}", exact_time(patience))
                };
                return Err(
                    self.failure(&format!("{wanted} did not sound{within}; {}", list_tones(&tones, now)))
                );
            }
            self.sleep(EAR_INTERVAL).await;
        }
    }

    pub(super) fn expect_silence(&self) -> Result<(), Error> {
        let tones = self.tones();
        self.check(tones.is_empty(), || format!("expected silence, but {}", list_tones(&tones, self.now())))
    }
}
