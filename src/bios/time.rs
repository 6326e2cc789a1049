//! INT 08h and 1Ah: the 18.2 Hz tick, and the time and date that follow from it.

use super::data_area::{DAY_COUNT, MOTOR_COUNT, MOTOR_STATUS, PASSED_MIDNIGHT, TICKS};
use super::registers::pair;
use super::{Bios, CallStatus, DateTime, Registers, rom};
use crate::hardware::clock::Time;
use crate::hardware::cmos::{from_bcd, to_bcd};
use crate::hardware::devices::{REFRESH_COUNTER, TICK_COUNTER, TIMER_CONTROL};

/// 86,400 seconds at 1,193,182 / 65,536 ticks a second, as IBM rounded it.
pub const TICKS_PER_DAY: u32 = 0x18_00B0;
const SECONDS_PER_DAY: u64 = 86_400;

const GET_TICKS: u8 = 0x00;
const SET_TICKS: u8 = 0x01;
const GET_TIME: u8 = 0x02;
const SET_TIME: u8 = 0x03;
const GET_DATE: u8 = 0x04;
const SET_DATE: u8 = 0x05;
const SET_ALARM: u8 = 0x06;
const CANCEL_ALARM: u8 = 0x07;

fn bcd_pair(high: u8, low: u8) -> u16 {
    pair(to_bcd(high), to_bcd(low))
}

impl Bios<'_> {
    pub(super) fn time_call(&mut self, registers: &mut Registers) -> CallStatus {
        let [ch, cl] = registers.cx.to_be_bytes().map(from_bcd);
        let [dh, dl] = registers.dx.to_be_bytes().map(from_bcd);
        registers.carry = false;
        match registers.ah() {
            GET_TICKS => {
                registers.cx = (self.ticks() >> 16) as u16;
                registers.dx = self.ticks() as u16;
                registers.ax = self.byte(PASSED_MIDNIGHT).into();
                self.set_byte(PASSED_MIDNIGHT, 0);
            }
            SET_TICKS => self.set_ticks(u32::from(registers.cx) << 16 | u32::from(registers.dx)),
            GET_TIME => {
                let now = self.real_time_clock();
                registers.cx = bcd_pair(now.hour, now.minute);
                registers.dx = bcd_pair(now.second, 0);
            }
            SET_TIME => match DateTime::new(1980, 1, 1, ch, cl, dh) {
                Some(time) => self.set_time_of_day(time),
                None => registers.carry = true,
            },
            GET_DATE => {
                let now = self.real_time_clock();
                registers.cx = bcd_pair((now.year / 100) as u8, (now.year % 100) as u8);
                registers.dx = bcd_pair(now.month, now.day);
            }
            SET_DATE => match DateTime::new(u16::from(ch) * 100 + u16::from(cl), dh, dl, 0, 0, 0) {
                Some(date) => self.set_date(date),
                None => registers.carry = true,
            },
            SET_ALARM if rom::has(self.bus, rom::CLOCK) => registers.carry = !self.set_alarm(registers),
            CANCEL_ALARM => self.cancel_alarm(),
            _ => registers.carry = true,
        }
        CallStatus::Done
    }

    /// Channel 0: a square wave at divisor 65,536.
    pub fn start_tick(&mut self) {
        for (port, byte) in [(TIMER_CONTROL, 0x36), (TICK_COUNTER, 0), (TICK_COUNTER, 0)] {
            self.bus.write_port(port, byte);
        }
    }

    pub(super) fn start_timer(&mut self, date: DateTime) {
        self.start_tick();
        // Channel 1: a refresh every 18 pulses.
        self.bus.write_port(TIMER_CONTROL, 0x54);
        self.bus.write_port(REFRESH_COUNTER, 18);
        self.set_date(date);
        self.set_time_of_day(date);
    }

    /// INT 08h, `count` times over.
    pub(super) fn count_ticks(&mut self, count: u64) {
        let total = u64::from(self.ticks().min(TICKS_PER_DAY - 1)) + count;
        let days = total / u64::from(TICKS_PER_DAY);
        self.store_ticks((total % u64::from(TICKS_PER_DAY)) as u32);
        // Programs time short delays by the diskette motor's count, which never stops.
        let motor_count = self.byte(MOTOR_COUNT);
        self.set_byte(MOTOR_COUNT, motor_count.wrapping_sub(count as u8));
        if count > motor_count.wrapping_sub(1).into() {
            self.set_bits(MOTOR_STATUS, 0x0F, false);
        }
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
        self.bus.devices.timer.channels[0].next_expiry(self.bus.now())
    }

    /// Hundredths of a second since midnight.
    pub fn hundredths(&self) -> u32 {
        let ticks = u64::from(self.ticks().min(TICKS_PER_DAY - 1));
        (ticks * SECONDS_PER_DAY * 100 / u64::from(TICKS_PER_DAY)) as u32
    }

    pub fn date_time(&self) -> DateTime {
        DateTime::from_counts(self.word(DAY_COUNT), self.hundredths() / 100)
    }

    pub fn set_date(&mut self, date: DateTime) {
        self.set_word(DAY_COUNT, date.days());
        self.set_real_time_clock();
    }

    /// The time by the tick, or the chip's if that has fallen behind, as it does while a program has the tick.
    fn real_time_clock(&mut self) -> DateTime {
        // A program that polls it is woken by the tick. Without one it must not be taken for idle.
        if self.bus.devices.next_tick() == Time::NEVER {
            self.bus.devices.note_side_effect();
        }
        let seconds = self.bus.devices.cmos.seconds(self.bus.now().periods(1)).max(0) as u64;
        // The two begin their seconds at different moments.
        if seconds <= self.date_time().seconds_since_1980() + 1 {
            return self.date_time();
        }
        let days = u16::try_from(seconds / SECONDS_PER_DAY).unwrap_or(u16::MAX);
        DateTime::from_counts(days, (seconds % SECONDS_PER_DAY) as u32)
    }

    fn set_real_time_clock(&mut self) {
        let seconds = self.date_time().seconds_since_1980() as i64;
        self.bus.devices.change_cmos(|cmos, now| cmos.set_seconds(seconds, now));
    }

    pub fn set_time_of_day(&mut self, time: DateTime) {
        self.set_hundredths(time.seconds() * 100);
    }

    pub fn set_hundredths(&mut self, hundredths: u32) {
        let ticks = (u64::from(hundredths) * u64::from(TICKS_PER_DAY)).div_ceil(SECONDS_PER_DAY * 100);
        self.set_ticks(ticks as u32);
        self.set_real_time_clock();
    }
}
