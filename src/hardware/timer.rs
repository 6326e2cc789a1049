//! The 8254 programmable interval timer, at ports 40h-43h.
//!
//! A channel is never stepped. It remembers the pulse at which it began to count, and its count,
//! output and next edge are arithmetic on that.

use super::clock::{CLOCKS_PER_TIMER_PULSE, Time};
use serde::{Deserialize, Serialize};

// In the read-back command, above a bit for each channel.
const NO_STATUS: u8 = 0x10;
const NO_COUNT: u8 = 0x20;

fn pulse_at(time: Time) -> u64 {
    time.clocks() / CLOCKS_PER_TIMER_PULSE
}

fn time_of(pulse: u64) -> Time {
    Time::from_clocks(pulse.saturating_mul(CLOCKS_PER_TIMER_PULSE))
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Mode {
    TerminalCount,
    OneShot,
    Rate,
    #[default]
    SquareWave,
    SoftwareStrobe,
    HardwareStrobe,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Access {
    Low,
    High,
    #[default]
    LowThenHigh,
}

/// One count-down, or in the periodic modes an endless series of them.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Run {
    start: u64,
    period: u64,
    /// A square wave that takes over in the middle of a cycle begins with its low half, this far in.
    head_start: u64,
}

impl Run {
    fn counted_at(self, pulse: u64) -> u64 {
        pulse.saturating_sub(self.start) + self.head_start
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Channel {
    mode: Mode,
    access: Access,
    bcd: bool,
    gate: bool,
    /// The last count written, in pulses. A control word clears it.
    count: Option<u64>,
    run: Option<Run>,
    /// In the periodic modes a new count waits for the cycle to end, or in a square wave for its half.
    next_run: Option<Run>,
    /// The pulse at which a low gate stopped the count.
    held_at: Option<u64>,
    written_low: Option<u8>,
    latch: Option<u16>,
    read_high_next: bool,
    /// Latched by the read-back command, and read before any count.
    #[serde(default)]
    status: Option<u8>,
}

impl Channel {
    fn new(gate: bool) -> Self {
        Self { gate, ..Self::default() }
    }

    pub fn is_valid(&self, now: Time) -> bool {
        let is_period = |period: u64| (1..=0x1_0000).contains(&period);
        let is_run = |run: Run| is_period(run.period) && run.head_start < run.period;
        self.count.is_none_or(is_period)
            && self.run.is_none_or(|run| is_run(run) && run.start <= pulse_at(now))
            && self.next_run.is_none_or(is_run)
            && self.held_at.is_none_or(|pulse| pulse <= pulse_at(now))
    }

    fn is_periodic(&self) -> bool {
        matches!(self.mode, Mode::Rate | Mode::SquareWave)
    }

    fn is_gate_triggered(&self) -> bool {
        matches!(self.mode, Mode::OneShot | Mode::HardwareStrobe)
    }

    fn modulus(&self) -> u64 {
        if self.bcd { 10_000 } else { 0x1_0000 }
    }

    /// The run in force at `pulse`, and the pulses that it has counted.
    fn progress(&self, pulse: u64) -> Option<(Run, u64)> {
        let pulse = self.held_at.unwrap_or(pulse);
        let run = self.next_run.filter(|next| next.start <= pulse).or(self.run)?;
        Some((run, run.counted_at(pulse)))
    }

    fn control(&mut self, word: u8, pulse: u64) {
        let access = match word >> 4 & 3 {
            0 => return self.latch_count(pulse),
            1 => Access::Low,
            2 => Access::High,
            _ => Access::LowThenHigh,
        };
        let mode = match word >> 1 & 7 {
            0 => Mode::TerminalCount,
            1 => Mode::OneShot,
            2 | 6 => Mode::Rate,
            3 | 7 => Mode::SquareWave,
            4 => Mode::SoftwareStrobe,
            _ => Mode::HardwareStrobe,
        };
        *self = Self { mode, access, bcd: word & 1 != 0, ..Self::new(self.gate) };
    }

    fn latch_count(&mut self, pulse: u64) {
        self.latch = self.latch.or(Some(self.value(pulse)));
    }

    /// The output, whether a count has yet to be loaded, and the control word.
    fn latch_status(&mut self, now: Time) {
        let pulse = pulse_at(now);
        let is_null_count = self.run.is_none() || self.next_run.is_some_and(|next| next.start > pulse);
        let control = (self.access as u8 + 1) << 4 | (self.mode as u8) << 1 | u8::from(self.bcd);
        self.status =
            self.status.or(Some(u8::from(self.output(now)) << 7 | u8::from(is_null_count) << 6 | control));
    }

    fn write(&mut self, byte: u8, pulse: u64) {
        let word = match (self.access, self.written_low.take()) {
            (Access::Low, _) => u16::from(byte),
            (Access::High, _) => u16::from(byte) << 8,
            (Access::LowThenHigh, Some(low)) => u16::from_le_bytes([low, byte]),
            (Access::LowThenHigh, None) => {
                self.written_low = Some(byte);
                return;
            }
        };
        let word = u64::from(word);
        let written =
            if self.bcd { (0..4).rev().fold(0, |sum, at| sum * 10 + (word >> (4 * at) & 15)) } else { word };
        let period = if written == 0 { self.modulus() } else { written };
        self.count = Some(period);
        match self.progress(pulse) {
            _ if self.is_gate_triggered() => {}
            Some((run, counted)) if self.is_periodic() && self.gate => {
                let (phase, high_half) = (counted % run.period, run.period.div_ceil(2));
                let ends_high_half = self.mode == Mode::SquareWave && phase < high_half && run.period > 1;
                let (reload, head_start) =
                    if ends_high_half { (high_half, period.div_ceil(2) % period) } else { (run.period, 0) };
                self.run = Some(run);
                self.next_run = Some(Run { start: pulse.saturating_add(reload - phase), period, head_start });
            }
            _ => self.restart(pulse),
        }
    }

    fn restart(&mut self, pulse: u64) {
        self.run = self.count.map(|period| Run { start: pulse, period, head_start: 0 });
        self.next_run = None;
        self.held_at = (!self.gate).then_some(pulse);
    }

    fn value(&self, pulse: u64) -> u16 {
        let Some((Run { period, .. }, counted)) = self.progress(pulse) else { return 0 };
        let modulus = self.modulus();
        let left = match self.mode {
            Mode::Rate => period - counted % period,
            // The square wave counts down by two, once for each half.
            Mode::SquareWave => (period - counted % period % period.div_ceil(2) * 2) & !1,
            _ => period + modulus - counted % modulus,
        } % modulus;
        (if self.bcd { (0..4).map(|at| (left / 10u64.pow(at) % 10) << (4 * at)).sum() } else { left }) as u16
    }

    fn read(&mut self, pulse: u64) -> u8 {
        if let Some(status) = self.status.take() {
            return status;
        }
        let [low, high] = self.latch.unwrap_or_else(|| self.value(pulse)).to_le_bytes();
        let is_high = self.access == Access::High || self.read_high_next;
        self.read_high_next = self.access == Access::LowThenHigh && !is_high;
        if !self.read_high_next {
            self.latch = None;
        }
        if is_high { high } else { low }
    }

    pub fn set_gate(&mut self, gate: bool, now: Time) {
        if gate == std::mem::replace(&mut self.gate, gate) {
            return;
        }
        let pulse = pulse_at(now);
        if !gate {
            self.held_at = (!self.is_gate_triggered()).then_some(pulse);
        } else if self.is_periodic() || self.is_gate_triggered() {
            self.restart(pulse);
        } else if let (Some(held_at), Some(run)) = (self.held_at.take(), &mut self.run) {
            run.start += pulse - held_at;
        }
    }

    /// The level of the output pin.
    pub fn output(&self, now: Time) -> bool {
        let Some((Run { period, .. }, counted)) = self.progress(pulse_at(now)) else {
            return self.mode != Mode::TerminalCount;
        };
        match self.mode {
            Mode::TerminalCount | Mode::OneShot => counted >= period,
            Mode::Rate => !self.gate || counted % period != period - 1,
            Mode::SquareWave => !self.gate || counted % period < period.div_ceil(2),
            Mode::SoftwareStrobe | Mode::HardwareStrobe => counted != period,
        }
    }

    /// The first moment after `now` at which the output may change.
    pub fn next_edge(&self, now: Time) -> Time {
        let running = self.progress(pulse_at(now)).filter(|_| self.held_at.is_none());
        let Some((Run { start, period, head_start }, counted)) = running else { return Time::NEVER };
        let (base, edges) = match self.mode {
            Mode::Rate => (counted - counted % period, [period - 1, period]),
            Mode::SquareWave => (counted - counted % period, [period.div_ceil(2), period]),
            _ => (0, [period, period + 1]),
        };
        let edge = edges.into_iter().map(|edge| base + edge).find(|&edge| edge > counted);
        edge.map_or(Time::NEVER, |edge| time_of(start.saturating_add(edge - head_start)))
    }

    /// For a wave with a period of at most `pulses`, the share of it that is high, as a fraction.
    pub fn duty_if_shorter(&self, pulses: u64, now: Time) -> Option<(u64, u64)> {
        let (Run { period, .. }, _) = self.progress(pulse_at(now))?;
        let high = if self.mode == Mode::Rate { period - 1 } else { period.div_ceil(2) };
        (self.is_periodic() && self.gate && period <= pulses).then_some((high, period))
    }

    /// How many counts run out after `from`, up to and including `to`. Channel 0 interrupts on each.
    pub fn expiries(&self, from: Time, to: Time) -> u64 {
        let Some(run) = self.run else { return 0 };
        let most = if self.is_periodic() { u64::MAX } else { 1 };
        let total = |pulse: u64| match self.next_run {
            Some(next) if next.start <= pulse => {
                run.counted_at(next.start) / run.period + next.counted_at(pulse) / next.period
            }
            _ => (run.counted_at(pulse) / run.period).min(most),
        };
        total(pulse_at(to)) - total(pulse_at(from))
    }

    /// When the count next runs out.
    pub fn next_expiry(&self, now: Time) -> Time {
        match self.progress(pulse_at(now)) {
            Some((run, counted)) if self.is_periodic() || counted < run.period => {
                let expiry = pulse_at(now).saturating_add(run.period - counted % run.period);
                let taking_over =
                    self.next_run.filter(|next| (pulse_at(now) + 1..expiry).contains(&next.start));
                time_of(taking_over.map_or(expiry, |next| next.start + next.period - next.head_start))
            }
            _ => Time::NEVER,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Timer {
    /// 0 is the BIOS tick, 1 the memory refresh, 2 the speaker. Only the gate of 2 is wired to a port.
    pub channels: [Channel; 3],
}

impl Timer {
    pub fn new() -> Self {
        Self { channels: [Channel::new(true), Channel::new(true), Channel::new(false)] }
    }

    pub fn write(&mut self, port: u16, byte: u8, now: Time) {
        match usize::from(port & 3) {
            3 => match self.channels.get_mut(usize::from(byte >> 6)) {
                Some(channel) => channel.control(byte, pulse_at(now)),
                None => self.read_back(byte, now),
            },
            index => self.channels[index].write(byte, pulse_at(now)),
        }
    }

    fn read_back(&mut self, command: u8, now: Time) {
        for (_, channel) in
            self.channels.iter_mut().enumerate().filter(|(number, _)| command & 2 << number != 0)
        {
            if command & NO_COUNT == 0 {
                channel.latch_count(pulse_at(now));
            }
            if command & NO_STATUS == 0 {
                channel.latch_status(now);
            }
        }
    }

    pub fn read(&mut self, port: u16, now: Time) -> u8 {
        self.channels.get_mut(usize::from(port & 3)).map_or(0xFF, |channel| channel.read(pulse_at(now)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn programmed(control: u8, count: u16) -> Timer {
        let mut timer = Timer::new();
        timer.write(0x43, control, Time::ZERO);
        for byte in count.to_le_bytes() {
            timer.write(0x40, byte, Time::ZERO);
        }
        timer
    }

    fn wave(timer: &Timer, pulses: u64) -> String {
        (0..pulses).map(|pulse| if timer.channels[0].output(time_of(pulse)) { '1' } else { '0' }).collect()
    }

    #[test]
    fn each_mode_has_its_wave() {
        assert_eq!(wave(&programmed(0x30, 4), 10), "0000111111");
        assert_eq!(wave(&programmed(0x34, 4), 10), "1110111011");
        assert_eq!(wave(&programmed(0x36, 5), 10), "1110011100");
        assert_eq!(wave(&programmed(0x38, 4), 10), "1111011111");
    }

    #[test]
    fn a_new_count_waits_for_the_cycle_or_for_half_of_a_square_wave() {
        for (control, written_at, expected, first_expiry, expiries) in
            [(0x36, 1, "1110101010", 4, 4), (0x36, 4, "1110001010", 6, 3), (0x34, 1, "1111101010", 6, 3)]
        {
            let mut timer = programmed(control, 6);
            timer.write(0x40, 2, time_of(written_at));
            timer.write(0x40, 0, time_of(written_at));
            assert_eq!(wave(&timer, 10), expected);
            assert_eq!(timer.channels[0].next_expiry(time_of(written_at)), time_of(first_expiry));
            assert_eq!(timer.channels[0].expiries(time_of(written_at), time_of(10)), expiries);
        }
    }

    #[test]
    fn the_latch_holds_a_count_until_both_bytes_are_read() {
        let mut timer = programmed(0x34, 0x1234);
        timer.write(0x43, 0x00, time_of(4));
        assert_eq!([timer.read(0x40, time_of(90)), timer.read(0x40, time_of(900))], [0x30, 0x12]);
        assert_eq!(timer.read(0x40, time_of(0x1000)), 0x34);
    }

    #[test]
    fn read_back_latches_the_status_before_the_count() {
        let mut timer = programmed(0x34, 0x1234);
        timer.write(0x43, 0xC2, time_of(4));
        assert_eq!([(); 3].map(|()| timer.read(0x40, time_of(90))), [0xB4, 0x30, 0x12]);
        timer.write(0x43, 0x50, time_of(90));
        timer.write(0x43, 0xE4, time_of(90));
        assert_eq!(timer.read(0x41, time_of(90)), 0x50);
    }

    #[test]
    fn bcd_counts_in_decimal() {
        let mut timer = programmed(0x35, 0x1000);
        assert_eq!([timer.read(0x40, time_of(1)), timer.read(0x40, time_of(1))], [0x99, 0x09]);
    }

    #[test]
    fn the_gate_triggers_a_one_shot() {
        let mut timer = Timer::new();
        timer.write(0x43, 0x92, Time::ZERO);
        timer.write(0x42, 3, Time::ZERO);
        assert!(timer.channels[2].output(time_of(5)));
        timer.channels[2].set_gate(true, time_of(10));
        assert_eq!([12, 13].map(|pulse| timer.channels[2].output(time_of(pulse))), [false, true]);
    }
}
