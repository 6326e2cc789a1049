//! The AT's MC146818 at ports 70h and 71h: a calendar that can be read, and 50 bytes of settings.
//!
//! Its calendar runs from power-on, cannot be set, and raises no interrupt.

use super::clock::{LARGEST_COUNT, Time};
use jiff::SignedDuration;
use jiff::civil::{Date, Time as TimeOfDay};
use serde::{Deserialize, Serialize};

/// Where DOS's calendar begins.
pub const EPOCH: Date = Date::constant(1980, 1, 1);

const SECOND: usize = 0x00;
const MINUTE: usize = 0x02;
const HOUR: usize = 0x04;
const WEEKDAY: usize = 0x06;
const DAY: usize = 0x07;
const MONTH: usize = 0x08;
const YEAR: usize = 0x09;
const STATUS_A: usize = 0x0A;
const STATUS_B: usize = 0x0B;
const STATUS_D: usize = 0x0D;
const BASE_MEMORY_KB: usize = 0x15;
const CENTURY: usize = 0x32;
const SIZE: usize = 64;
const UPDATE_IN_PROGRESS: u8 = 0x80;
/// The flag is set for this long before each second begins.
const UPDATE_TIME: Time = Time::from_micros(2_228);

pub fn to_bcd(number: u8) -> u8 {
    (number / 10) << 4 | (number % 10)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cmos {
    /// From [`EPOCH`] to power-on.
    seconds_at_start: u64,
    index: u8,
    bytes: super::block::Block<SIZE>,
}

impl Cmos {
    pub fn new(seconds_at_start: u64, memory_kb: u16) -> Self {
        let mut cmos = Self { seconds_at_start, index: 0, bytes: Default::default() };
        // The usual time base, 24 hours in BCD, and a good battery.
        for (index, byte) in [(STATUS_A, 0x26), (STATUS_B, 0x02), (STATUS_D, 0x80)] {
            cmos.bytes[index] = byte;
        }
        cmos.bytes[BASE_MEMORY_KB..][..2].copy_from_slice(&memory_kb.to_le_bytes());
        cmos
    }

    pub fn is_valid(&self) -> bool {
        self.seconds_at_start < LARGEST_COUNT
    }

    pub fn write(&mut self, port: u16, byte: u8) {
        match port & 1 {
            0 => self.index = byte,
            _ => self.bytes[usize::from(self.index) % SIZE] = byte,
        }
    }

    pub fn read(&self, now: Time) -> u8 {
        let seconds = SignedDuration::from_secs((self.seconds_at_start + now.periods(1)) as i64);
        let moment = EPOCH.to_datetime(TimeOfDay::midnight()).saturating_add(seconds);
        let index = usize::from(self.index) % SIZE;
        let number = match index {
            SECOND => moment.second(),
            MINUTE => moment.minute(),
            HOUR => moment.hour(),
            WEEKDAY => moment.weekday().to_sunday_one_offset(),
            DAY => moment.day(),
            MONTH => moment.month(),
            YEAR => (moment.year() % 100) as i8,
            CENTURY => (moment.year() / 100) as i8,
            STATUS_A if (now + UPDATE_TIME).periods(1) > now.periods(1) => {
                return self.bytes[index] | UPDATE_IN_PROGRESS;
            }
            _ => return self.bytes[index],
        };
        to_bcd(number as u8)
    }
}
