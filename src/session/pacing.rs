//! Keeps the machine's clock in step with the host's.
//!
//! A front end sleeps for [`Session::time_until`] the next event, or until input comes, and then calls
//! [`Session::catch_up`].

use super::Session;
use crate::Error;
use crate::hardware::clock::Time;
use std::time::Duration;

/// After a stall, such as a suspended host, the machine makes up no more than this.
const LONGEST_LAG: Duration = Duration::from_secs(1);
/// The same while a key is down. The key may have been released during the stall, and would repeat after 500 ms.
const LONGEST_LAG_WITH_KEY: Duration = Duration::from_millis(300);
/// At a speed that the host cannot reach, the front end still gets a turn this often.
const LONGEST_RUN: Duration = Duration::from_millis(20);

pub(super) struct Pacer {
    /// Emulated seconds per real second.
    speed: f64,
    /// The host's clock and the machine's at one moment when they were in step.
    real_origin: Duration,
    origin: Time,
}

impl Pacer {
    pub fn new(speed: f64) -> Self {
        Self { speed, real_origin: Duration::ZERO, origin: Time::ZERO }
    }

    fn real_span(&self, span: Time) -> Duration {
        Duration::try_from_secs_f64(Duration::from(span).as_secs_f64() / self.speed).unwrap_or(Duration::MAX)
    }

    /// The host's clock when the machine should be at `time`.
    fn real_time(&self, time: Time) -> Duration {
        self.real_origin.saturating_add(self.real_span(time - self.origin))
    }

    /// Where the machine should be, in whole microseconds, which keeps recordings readable.
    fn emulated_time(&self, clock: Duration) -> Time {
        let micros = clock.saturating_sub(self.real_origin).as_secs_f64() * self.speed * 1e6;
        Time::from_micros(self.origin.as_micros().saturating_add(micros.round() as u64))
    }
}

impl Session {
    pub fn speed(&self) -> f64 {
        self.pacer.speed
    }

    /// Declares that the machine is on time now, so that it makes up for nothing that came before.
    pub fn sync_clock(&mut self) {
        self.pacer.real_origin = self.host.clock();
        self.pacer.origin = self.machine.now();
    }

    /// How long it is until the machine should be at `time`.
    pub fn time_until(&self, time: Time) -> Duration {
        self.pacer.real_time(time).saturating_sub(self.host.clock())
    }

    fn lag(&self) -> Duration {
        self.host.clock().saturating_sub(self.pacer.real_time(self.machine.now()))
    }

    /// Whether the host is too slow for the machine, so that the front end should not sleep.
    pub fn is_behind(&self) -> bool {
        self.lag() > LONGEST_RUN
    }

    fn limit_real_lag(&mut self, most: Duration) {
        self.pacer.real_origin += self.lag().saturating_sub(most);
    }

    /// Gives up the time by which the machine is more than `most` behind.
    pub fn limit_lag(&mut self, most: Time) {
        self.limit_real_lag(self.pacer.real_span(most));
    }

    fn is_stopped(&self) -> bool {
        self.is_paused() || self.is_rewinding()
    }

    /// The time that the machine should have reached by now.
    fn target(&mut self) -> Time {
        if self.is_stopped() {
            self.sync_clock();
            return self.machine.now();
        }
        self.limit_real_lag(if self.machine.has_key_down() { LONGEST_LAG_WITH_KEY } else { LONGEST_LAG });
        self.pacer.emulated_time(self.host.clock()).max(self.machine.now())
    }

    /// Whether a game is animating, so that its picture is whole only at a [`Self::frame_end`].
    pub fn draws_frames(&self) -> bool {
        !self.is_stopped() && self.machine.draws_frames()
    }

    /// The last moment before a vertical retrace that is due, and not beyond `limit`.
    pub fn frame_end(&mut self, limit: Time) -> Option<Time> {
        let target = self.target().min(limit);
        self.machine.last_frame_end(target)
    }

    /// Runs the machine up to the host's clock, but not beyond `limit`.
    pub fn catch_up(&mut self, limit: Time) -> Result<(), Error> {
        let end = self.target().min(limit);
        let deadline = self.host.clock() + LONGEST_RUN;
        loop {
            self.run_slice(end)?;
            if self.machine.now() >= end || self.host.clock() >= deadline {
                return Ok(());
            }
        }
    }
}
