//! INT 08h and 1Ah: the 18.2 Hz tick, and the time and date that follow from it.

use super::data_area::{DAY_COUNT, PASSED_MIDNIGHT, TICKS};
use super::{Bios, DateTime};
use crate::hardware::clock::Time;

/// 86,400 seconds at 1,193,182 / 65,536 ticks a second, as IBM rounded it.
pub const TICKS_PER_DAY: u32 = 0x18_00B0;
const SECONDS_PER_DAY: u64 = 86_400;

impl Bios {
    pub(super) fn start_timer(&mut self, date: DateTime) {
        // Channel 0: a square wave at divisor 65,536. Channel 1: a refresh every 18 pulses.
        for (port, byte) in [(0x43, 0x36), (0x40, 0), (0x40, 0), (0x43, 0x54), (0x41, 18)] {
            self.bus.write_port(port, byte);
        }
        self.set_date(date);
        self.set_time_of_day(date);
    }

    /// INT 08h, `count` times over.
    pub(super) fn count_ticks(&mut self, count: u64) {
        if count == 0 {
            return;
        }
        let total = u64::from(self.ticks().min(TICKS_PER_DAY - 1)) + count;
        let days = total / u64::from(TICKS_PER_DAY);
        self.store_ticks((total % u64::from(TICKS_PER_DAY)) as u32);
        if days > 0 {
            self.set_byte(PASSED_MIDNIGHT, 1);
            self.set_word(DAY_COUNT, self.word(DAY_COUNT).wrapping_add(days as u16));
        }
    }

    /// Ticks since midnight.
    pub fn ticks(&self) -> u32 {
        u32::from(self.word(TICKS)) | u32::from(self.word(TICKS + 2)) << 16
    }

    fn store_ticks(&mut self, ticks: u32) {
        self.set_word(TICKS, ticks as u16);
        self.set_word(TICKS + 2, (ticks >> 16) as u16);
    }

    pub fn set_ticks(&mut self, ticks: u32) {
        self.store_ticks(ticks);
        self.set_byte(PASSED_MIDNIGHT, 0);
    }

    pub fn next_tick(&self) -> Time {
        self.bus.timer.channels[0].next_expiry(self.now())
    }

    /// Whether midnight has passed since this was last asked.
    pub(super) fn take_midnight_flag(&mut self) -> u8 {
        let flag = self.byte(PASSED_MIDNIGHT);
        self.set_byte(PASSED_MIDNIGHT, 0);
        flag
    }

    pub fn date_time(&self) -> DateTime {
        let seconds =
            u64::from(self.ticks().min(TICKS_PER_DAY - 1)) * SECONDS_PER_DAY / u64::from(TICKS_PER_DAY);
        DateTime::from_counts(self.word(DAY_COUNT), seconds as u32)
    }

    pub fn set_date(&mut self, date: DateTime) {
        self.set_word(DAY_COUNT, date.days());
    }

    pub fn set_time_of_day(&mut self, time: DateTime) {
        self.set_ticks(
            (u64::from(time.seconds()) * u64::from(TICKS_PER_DAY)).div_ceil(SECONDS_PER_DAY) as u32
        );
    }
}
