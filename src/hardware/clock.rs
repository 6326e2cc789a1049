//! Emulated time, and its relation to the processor's cycles.

use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Sub};
use std::time::Duration;

/// The 8253's input frequency.
pub const TIMER_HZ: u64 = 1_193_182;
/// The timer runs at a twelfth of the main crystal.
pub const CLOCKS_PER_TIMER_PULSE: u64 = 12;
/// The main crystal: 14.318 MHz.
pub const CLOCK_HZ: u64 = TIMER_HZ * CLOCKS_PER_TIMER_PULSE;

/// No count of clocks, cycles or seconds in a saved state may be larger. That leaves room to add to it.
pub const LARGEST_COUNT: u64 = 1 << 59;
const FASTEST_HZ: u64 = 10_000_000_000;

/// Emulated time, in periods of the 14.318 MHz crystal: a span, or an instant counted from power-on.
///
/// Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time(u64);

impl Time {
    /// Power-on, or no time at all.
    pub const ZERO: Self = Self(0);
    pub(crate) const NEVER: Self = Self(u64::MAX);

    /// That many seconds.
    pub const fn from_secs(secs: u64) -> Self {
        Self(secs.saturating_mul(CLOCK_HZ))
    }

    /// That many milliseconds.
    pub const fn from_millis(millis: u64) -> Self {
        Self::from_periods(millis, 1_000)
    }

    /// That many microseconds.
    pub const fn from_micros(micros: u64) -> Self {
        Self::from_periods(micros, 1_000_000)
    }

    /// In whole milliseconds.
    pub const fn as_millis(self) -> u64 {
        self.periods(1_000)
    }

    /// In whole microseconds.
    pub const fn as_micros(self) -> u64 {
        self.periods(1_000_000)
    }

    /// The time that `count` periods at `hz` take. It rounds up, so [`Self::periods`] gives `count` back.
    pub(crate) const fn from_periods(count: u64, hz: u64) -> Self {
        Self((count / hz).saturating_mul(CLOCK_HZ).saturating_add((count % hz * CLOCK_HZ).div_ceil(hz)))
    }

    /// How many whole periods at `hz` fit.
    pub(crate) const fn periods(self, hz: u64) -> u64 {
        (self.0 / CLOCK_HZ).saturating_mul(hz).saturating_add(self.0 % CLOCK_HZ * hz / CLOCK_HZ)
    }

    pub(crate) const fn from_clocks(clocks: u64) -> Self {
        Self(clocks)
    }

    pub(crate) const fn clocks(self) -> u64 {
        self.0
    }
}

impl Add for Time {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl From<Time> for Duration {
    fn from(time: Time) -> Self {
        Self::from_micros(time.as_micros())
    }
}

/// Converts between processor cycles and time. It works on total counts, so rounding errors do not add up.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CpuClock {
    hz: u64,
    /// The time and the cycle at which this speed began.
    origin: (Time, u64),
}

impl CpuClock {
    pub fn new(khz: u32) -> Self {
        Self { hz: u64::from(khz.max(1)) * 1_000, origin: (Time::ZERO, 0) }
    }

    pub fn is_valid(self, now: Time) -> bool {
        (1_000..=FASTEST_HZ).contains(&self.hz) && self.origin.0 <= now && self.cycle_at(now) < LARGEST_COUNT
    }

    pub fn khz(self) -> u32 {
        (self.hz / 1_000) as u32
    }

    /// The clock after a change of speed at `now`.
    pub fn changed_to(self, khz: u32, now: Time) -> Self {
        Self { origin: (now, self.cycle_at(now)), ..Self::new(khz) }
    }

    /// When a cycle begins.
    #[inline]
    pub fn time_of(self, cycle: u64) -> Time {
        let cycles = cycle.saturating_sub(self.origin.1);
        let clocks =
            (cycles / self.hz).saturating_mul(CLOCK_HZ).saturating_add(cycles % self.hz * CLOCK_HZ / self.hz);
        self.origin.0 + Time(clocks)
    }

    /// The first cycle that does not begin before `time`.
    pub fn cycle_at(self, time: Time) -> u64 {
        let Time(clocks) = time - self.origin.0;
        let whole_seconds = (clocks / CLOCK_HZ).saturating_mul(self.hz);
        let rest = (clocks % CLOCK_HZ * self.hz).div_ceil(CLOCK_HZ);
        self.origin.1.saturating_add(whole_seconds).saturating_add(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_lies_between_the_cycle_before_and_its_own() {
        for pace in [CpuClock::new(4_770), CpuClock::new(25_000).changed_to(333_333, Time(77))] {
            for time in [78, 79, 1_000_003, 5 * CLOCK_HZ].map(Time) {
                let cycle = pace.cycle_at(time);
                assert!(pace.time_of(cycle - 1) < time && time <= pace.time_of(cycle));
            }
        }
    }

    #[test]
    fn units_convert_both_ways_without_loss() {
        for count in [0, 1, 7, 999, 1_001, 604_800_123] {
            assert_eq!(Time::from_millis(count).as_millis(), count);
            assert_eq!(Time::from_micros(count).as_micros(), count);
            assert_eq!(Time::from_micros(count * 1_000), Time::from_millis(count));
        }
    }
}
