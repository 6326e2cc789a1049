//! The one integer clock.

use std::ops::{Add, AddAssign, Sub};
use std::time::Duration;

/// The 8253's input frequency.
pub const TIMER_HZ: u64 = 1_193_182;
/// The timer runs at a twelfth of the main crystal.
pub const CLOCKS_PER_TIMER_PULSE: u64 = 12;
/// The main crystal: 14.318 MHz.
pub const CLOCK_HZ: u64 = TIMER_HZ * CLOCKS_PER_TIMER_PULSE;

/// Emulated time, in periods of the 14.318 MHz crystal: a span, or an instant counted from power-on.
///
/// Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_convert_both_ways_without_loss() {
        for count in [0, 1, 7, 999, 1_001, 604_800_123] {
            assert_eq!(Time::from_millis(count).as_millis(), count);
            assert_eq!(Time::from_micros(count).as_micros(), count);
            assert_eq!(Time::from_micros(count * 1_000), Time::from_millis(count));
        }
    }
}
