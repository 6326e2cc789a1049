//! Ties the machine's clock to the wall clock.

use crate::hardware::clock::Time;
use std::time::{Duration, Instant};

/// After a longer stall, such as a suspended host, the machine carries on instead of racing to catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(1);

pub struct Pacer {
    pub speed: f64,
    origin: (Instant, Time),
}

impl Pacer {
    pub fn new(speed: f64) -> Self {
        Self { speed, origin: (Instant::now(), Time::ZERO) }
    }

    /// Declares that the machine's `now` is this very moment.
    pub fn rebase(&mut self, now: Time) {
        self.origin = (Instant::now(), now);
    }

    /// Gives up the time by which the machine's `now` is more than `most` behind.
    pub fn limit_lag(&mut self, now: Time, most: Duration) {
        self.origin.0 += self.lag(now).saturating_sub(most);
    }

    fn real_offset(&self, time: Time) -> Duration {
        Duration::try_from_secs_f64(Duration::from(time - self.origin.1).as_secs_f64() / self.speed)
            .unwrap_or(Duration::MAX)
    }

    /// The time that the machine should have reached, in whole microseconds for a recording's sake.
    pub fn target(&mut self, now: Time) -> Time {
        if self.lag(now) > LONGEST_CATCH_UP {
            self.rebase(now);
        }
        let elapsed = (self.origin.0.elapsed().as_secs_f64() * self.speed * 1e6) as u64;
        Time::from_micros(self.origin.1.as_micros().saturating_add(elapsed)).max(now)
    }

    /// How far the machine's `now` is behind.
    pub fn lag(&self, now: Time) -> Duration {
        self.origin.0.elapsed().saturating_sub(self.real_offset(now))
    }

    /// How long it is until `time` is due.
    pub fn until(&self, time: Time) -> Duration {
        self.real_offset(time).saturating_sub(self.origin.0.elapsed())
    }
}
