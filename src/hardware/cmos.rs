//! The AT's MC146818 at ports 70h and 71h: a calendar with an alarm, a periodic interrupt, and 50 bytes of settings.
//!
//! It is never stepped. The calendar is arithmetic on the time, and the flags catch up when they are needed.

use super::clock::{LARGEST_COUNT, Time};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time as TimeOfDay};
use serde::{Deserialize, Serialize};

/// Where DOS's calendar begins.
pub const EPOCH: Date = Date::constant(1980, 1, 1);
const START: DateTime = EPOCH.to_datetime(TimeOfDay::midnight());

pub const INDEX_PORT: u16 = 0x70;
pub const DATA_PORT: u16 = 0x71;

const SECOND: u8 = 0x00;
pub const ALARM_SECOND: u8 = 0x01;
const MINUTE: u8 = 0x02;
pub const ALARM_MINUTE: u8 = 0x03;
const HOUR: u8 = 0x04;
pub const ALARM_HOUR: u8 = 0x05;
const WEEKDAY: u8 = 0x06;
const DAY: u8 = 0x07;
const MONTH: u8 = 0x08;
const YEAR: u8 = 0x09;
const STATUS_A: u8 = 0x0A;
pub const STATUS_B: u8 = 0x0B;
pub const STATUS_C: u8 = 0x0C;
const STATUS_D: u8 = 0x0D;
const BASE_MEMORY_KB: usize = 0x15;
/// The size of extended memory, as set up and as the self-test has found it.
const EXTENDED_KB: [usize; 2] = [0x17, 0x30];
const SUMMED: std::ops::Range<usize> = 0x10..0x2E;
const CENTURY: u8 = 0x32;
const CALENDAR: [u8; 8] = [SECOND, MINUTE, HOUR, WEEKDAY, DAY, MONTH, YEAR, CENTURY];
const SIZE: usize = 64;

// In register A.
const UPDATE_IN_PROGRESS: u8 = 0x80;
const RATE: u8 = 0x0F;
// In register B these three enable the interrupts, and in register C they are their flags.
pub const PERIODIC: u8 = 0x40;
pub const ALARM: u8 = 0x20;
const UPDATE_ENDED: u8 = 0x10;
const INTERRUPTS: u8 = PERIODIC | ALARM | UPDATE_ENDED;
// In register B.
const SET: u8 = 0x80;
const BINARY: u8 = 0x04;
const HOURS_24: u8 = 0x02;
/// In register C.
const INTERRUPT_REQUEST: u8 = 0x80;
/// In an hour of the 12-hour clock.
const PM: u8 = 0x80;
/// An alarm byte from this value up matches any time.
const ANY: u8 = 0xC0;

/// The flag is set for this long before each second begins.
const UPDATE_TIME: Time = Time::from_micros(2_228);
const SECONDS_PER_DAY: u64 = 86_400;

pub fn to_bcd(number: u8) -> u8 {
    (number / 10) << 4 | (number % 10)
}

pub fn from_bcd(bcd: u8) -> u8 {
    (bcd >> 4) * 10 + (bcd & 15)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cmos {
    /// From [`EPOCH`] to power-on.
    seconds_at_start: u64,
    /// By how many seconds the calendar has been set forward since.
    #[serde(default)]
    adjustment: i64,
    index: u8,
    /// The calendar's bytes count only while register B stops it.
    bytes: super::block::Block<SIZE>,
    /// Register C, as it was at `caught_up`.
    #[serde(default)]
    flags: u8,
    #[serde(default)]
    caught_up: Time,
}

impl Cmos {
    pub fn new(seconds_at_start: u64, memory_kb: u16, extended_kb: u16) -> Self {
        let mut bytes = super::block::Block::default();
        // The usual time base with 1,024 periods a second, and a good battery.
        for (index, byte) in [(STATUS_A, 0x26), (STATUS_B, HOURS_24), (STATUS_D, 0x80)] {
            bytes[usize::from(index)] = byte;
        }
        bytes[BASE_MEMORY_KB..][..2].copy_from_slice(&memory_kb.to_le_bytes());
        for index in EXTENDED_KB {
            bytes[index..][..2].copy_from_slice(&extended_kb.to_le_bytes());
        }
        let checksum: u16 = bytes[SUMMED].iter().map(|&byte| u16::from(byte)).sum();
        bytes[SUMMED.end..][..2].copy_from_slice(&checksum.to_be_bytes());
        Self { seconds_at_start, adjustment: 0, index: 0, bytes, flags: 0, caught_up: Time::ZERO }
    }

    pub fn is_valid(&self) -> bool {
        self.seconds_at_start < LARGEST_COUNT && self.adjustment.unsigned_abs() < 2 * LARGEST_COUNT
    }

    pub fn extended_kb(&self) -> u16 {
        u16::from_le_bytes([0, 1].map(|at| self.bytes[EXTENDED_KB[1] + at]))
    }

    fn byte(&self, index: u8) -> u8 {
        self.bytes[usize::from(index)]
    }

    fn has_setting(&self, bits: u8) -> bool {
        self.byte(STATUS_B) & bits != 0
    }

    /// From [`EPOCH`] to the second that has this number since power-on.
    pub fn seconds(&self, second: u64) -> i64 {
        (self.seconds_at_start + second) as i64 + self.adjustment
    }

    /// Sets the calendar to this many seconds after [`EPOCH`].
    pub fn set_seconds(&mut self, seconds: i64, now: Time) {
        self.catch_up(now);
        self.adjustment += seconds - self.seconds(now.periods(1));
    }

    fn encode(&self, number: u8) -> u8 {
        if self.has_setting(BINARY) { number } else { to_bcd(number) }
    }

    fn encode_hour(&self, hour: u8) -> u8 {
        if self.has_setting(HOURS_24) {
            return self.encode(hour);
        }
        self.encode((hour + 11) % 12 + 1) | if hour < 12 { 0 } else { PM }
    }

    fn calendar_byte(&self, index: u8, now: Time) -> u8 {
        let moment = START.saturating_add(SignedDuration::from_secs(self.seconds(now.periods(1))));
        let number = match index {
            SECOND => moment.second(),
            MINUTE => moment.minute(),
            HOUR => return self.encode_hour(moment.hour() as u8),
            WEEKDAY => moment.weekday().to_sunday_one_offset(),
            DAY => moment.day(),
            MONTH => moment.month(),
            YEAR => moment.year().rem_euclid(100) as i8,
            // To the chip the century is only a setting, which the BIOS keeps in BCD.
            _ => return to_bcd((moment.year().unsigned_abs() / 100) as u8),
        };
        self.encode(number as u8)
    }

    fn stop_calendar(&mut self, now: Time) {
        for index in CALENDAR {
            self.bytes[usize::from(index)] = self.calendar_byte(index, now);
        }
    }

    /// Runs the calendar from its bytes, unless they are no real date.
    fn start_calendar(&mut self, now: Time) {
        let decode = |byte: u8| if self.has_setting(BINARY) { byte } else { from_bcd(byte) };
        let [year, month, day, minute, second] =
            [YEAR, MONTH, DAY, MINUTE, SECOND].map(|index| decode(self.byte(index)) as i8);
        let hour = match self.byte(HOUR) {
            byte if self.has_setting(HOURS_24) => decode(byte),
            byte => decode(byte & !PM) % 12 + if byte & PM == 0 { 0 } else { 12 },
        };
        let year = i16::from(from_bcd(self.byte(CENTURY))) * 100 + i16::from(year);
        if let Ok(moment) = DateTime::new(year, month, day, hour as i8, minute, second, 0) {
            self.set_seconds(moment.duration_since(START).as_secs(), now);
        }
    }

    fn periodic_hz(&self) -> Option<u64> {
        match self.byte(STATUS_A) & RATE {
            0 => None,
            rate @ (1 | 2) => Some(512 >> rate),
            rate => Some(65_536 >> rate),
        }
    }

    fn is_alarm_at(&self, second: u64) -> bool {
        let of_day = self.seconds(second).rem_euclid(SECONDS_PER_DAY as i64);
        let matches = |index: u8, byte: u8| self.byte(index) >= ANY || self.byte(index) == byte;
        matches(ALARM_SECOND, self.encode((of_day % 60) as u8))
            && matches(ALARM_MINUTE, self.encode((of_day / 60 % 60) as u8))
            && matches(ALARM_HOUR, self.encode_hour((of_day / 3_600) as u8))
    }

    /// Sets the flags of all that has happened up to `now`.
    pub fn catch_up(&mut self, now: Time) {
        let from = std::mem::replace(&mut self.caught_up, now);
        if self.periodic_hz().is_some_and(|hz| now.periods(hz) > from.periods(hz)) {
            self.flags |= PERIODIC;
        }
        let seconds = from.periods(1) + 1..=now.periods(1);
        if !seconds.is_empty() && !self.has_setting(SET) {
            self.flags |= UPDATE_ENDED;
            if seconds.take(SECONDS_PER_DAY as usize).any(|second| self.is_alarm_at(second)) {
                self.flags |= ALARM;
            }
        }
    }

    #[inline]
    pub fn may_interrupt(&self) -> bool {
        self.has_setting(INTERRUPTS)
    }

    pub fn disable_interrupts(&mut self) {
        self.bytes[usize::from(STATUS_B)] &= !INTERRUPTS;
    }

    /// The level of the interrupt pin. Only a read of register C ends a request.
    pub fn has_request(&self) -> bool {
        self.has_setting(self.flags & INTERRUPTS)
    }

    /// When the pin may next rise.
    pub fn next_event(&self, now: Time) -> Time {
        if !self.may_interrupt() || self.has_request() {
            return Time::NEVER;
        }
        let hz = self.periodic_hz().filter(|_| self.has_setting(PERIODIC)).unwrap_or(1);
        Time::from_periods(now.periods(hz) + 1, hz)
    }

    /// Bit 7 masks the NMI, which nothing raises.
    pub fn select(&mut self, index: u8) {
        self.index = index;
    }

    pub fn write(&mut self, byte: u8, now: Time) {
        self.catch_up(now);
        let (index, was_stopped) = (self.index % SIZE as u8, self.has_setting(SET));
        match index {
            STATUS_C | STATUS_D => {}
            STATUS_A => self.bytes[usize::from(index)] = byte & !UPDATE_IN_PROGRESS,
            STATUS_B if byte & SET != 0 => {
                self.bytes[usize::from(index)] = byte & !UPDATE_ENDED;
                if !was_stopped {
                    self.stop_calendar(now);
                }
            }
            STATUS_B => {
                self.bytes[usize::from(index)] = byte;
                if was_stopped {
                    self.start_calendar(now);
                }
            }
            _ if CALENDAR.contains(&index) && !was_stopped => {
                self.stop_calendar(now);
                self.bytes[usize::from(index)] = byte;
                self.start_calendar(now);
            }
            _ => self.bytes[usize::from(index)] = byte,
        }
    }

    pub fn read(&mut self, now: Time) -> u8 {
        match self.index % SIZE as u8 {
            STATUS_C => {
                self.catch_up(now);
                let request = if self.has_request() { INTERRUPT_REQUEST } else { 0 };
                request | std::mem::take(&mut self.flags)
            }
            index if self.has_setting(SET) => self.byte(index),
            STATUS_A if (now + UPDATE_TIME).periods(1) > now.periods(1) => {
                self.byte(STATUS_A) | UPDATE_IN_PROGRESS
            }
            index if CALENDAR.contains(&index) => self.calendar_byte(index, now),
            index => self.byte(index),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(writes: &[(u8, u8)]) -> Cmos {
        let mut cmos = Cmos::new(0, 640, 0);
        for &(index, byte) in writes {
            cmos.select(index);
            cmos.write(byte, Time::ZERO);
        }
        cmos
    }

    fn read(cmos: &mut Cmos, index: u8, millis: u64) -> u8 {
        cmos.select(index);
        cmos.read(Time::from_millis(millis))
    }

    #[test]
    fn the_calendar_runs_from_where_it_is_set() {
        let date = [(DAY, 0x29), (MONTH, 0x02), (YEAR, 0x88), (HOUR, 0x23), (MINUTE, 0x59), (SECOND, 0x59)];
        let mut cmos = written(&[&[(STATUS_B, 0x82)], &date[..], &[(STATUS_B, 0x02)]].concat());
        // 1 March 1988 was a Tuesday.
        assert_eq!(CALENDAR.map(|index| read(&mut cmos, index, 1_000)), [0, 0, 0, 3, 1, 3, 0x88, 0x19]);
    }

    #[test]
    fn hours_can_be_binary_and_count_to_twelve() {
        let mut cmos = written(&[(STATUS_B, BINARY)]);
        assert_eq!([0, 11, 12, 23].map(|hour| read(&mut cmos, HOUR, hour * 3_600_000)), [12, 11, 0x8C, 0x8B]);
    }

    #[test]
    fn flags_are_set_with_or_without_their_interrupts_and_cleared_by_reading() {
        let mut cmos = written(&[(STATUS_A, 0x2F), (ALARM_SECOND, 2), (ALARM_HOUR, ANY), (STATUS_B, 0x22)]);
        let flags = [499, 501, 502, 1_001, 2_001].map(|millis| read(&mut cmos, STATUS_C, millis));
        assert_eq!(flags, [0, 0x40, 0, 0x50, 0xF0]);
    }
}
