//! A voice's wave as a list of tones. They are measured between rising edges, so it does not matter
//! whether the timer or the program drives the speaker.

use super::clock::{CLOCK_HZ, Time};
use std::collections::VecDeque;

pub const LOWEST_HZ: u64 = 18;
pub const HIGHEST_HZ: u64 = 20_000;
/// Fewer cycles than this are a click, or the transition between two tones.
pub const FEWEST_CYCLES: u64 = 3;
/// Two periods belong to one tone if they differ by less than one part in this many. A semitone is one in 17.
const PERIOD_PARTS: u64 = 40;
/// A pause of up to this many periods does not split a tone, since reloading the timer causes such a pause.
const LONGEST_GAP: u64 = 3;
/// Beyond this many, the oldest tones are dropped.
const MAX_TONES: usize = 4_096;

#[derive(Clone, Copy, Debug)]
pub struct Tone {
    /// Its first and its last rising edge.
    pub start: Time,
    last_rise: Time,
    /// How many regular cycles it had, and their clocks together.
    cycles: u64,
    clocks: u64,
}

impl Tone {
    fn period(&self) -> u64 {
        self.clocks / self.cycles
    }

    fn has_period(&self, period: u64) -> bool {
        period.abs_diff(self.period()) * PERIOD_PARTS <= self.period()
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        self.has_period(next.period())
            && (next.start - self.last_rise).clocks() <= LONGEST_GAP * self.period()
    }

    pub fn hertz(&self) -> f64 {
        CLOCK_HZ as f64 * self.cycles as f64 / self.clocks as f64
    }

    pub fn length(&self) -> Time {
        self.last_rise + Time::from_clocks(self.period()) - self.start
    }

    /// Whether the tone may still continue. After a short pause, that is known only some cycles later.
    pub fn is_sounding(&self, now: Time) -> bool {
        (now - self.last_rise).clocks() <= (LONGEST_GAP + FEWEST_CYCLES) * self.period()
    }
}

#[derive(Clone, Default)]
pub struct ToneLog {
    tones: VecDeque<Tone>,
    /// The latest cycles of one period, while they are too few for a tone.
    beginning: Option<Tone>,
    last_rise: Option<Time>,
    is_high: bool,
    /// The tones that began before this have been dealt with.
    wanted_from: Time,
}

impl ToneLog {
    /// Records the speaker's level from `time` on.
    pub fn note_level(&mut self, is_high: bool, time: Time) {
        let was_high = std::mem::replace(&mut self.is_high, is_high);
        if is_high && !was_high {
            self.note_rise(time);
        }
    }

    /// Records the start of a cycle.
    pub fn note_rise(&mut self, time: Time) {
        let Some(start) = self.last_rise.replace(time) else { return };
        let clocks = (time - start).clocks();
        if (1..=CLOCK_HZ / LOWEST_HZ).contains(&clocks) {
            self.add_cycle(Tone { start, last_rise: time, cycles: 1, clocks });
        }
    }

    fn add_cycle(&mut self, cycle: Tone) {
        let joined = |first: Tone, next: Tone| Tone {
            start: first.start,
            last_rise: next.last_rise,
            cycles: first.cycles + next.cycles,
            clocks: first.clocks + next.clocks,
        };
        let run = match self.beginning.take() {
            Some(run) if run.last_rise == cycle.start && run.has_period(cycle.clocks) => joined(run, cycle),
            _ => cycle,
        };
        match self.tones.back_mut() {
            Some(tone) if tone.is_continued_by(&run) => *tone = joined(*tone, run),
            _ if run.cycles < FEWEST_CYCLES => self.beginning = Some(run),
            _ => self.tones.push_back(run),
        }
        if self.tones.len() > MAX_TONES {
            self.tones.pop_front();
        }
    }

    /// The tones that have not been discarded, in order. The last may still be sounding.
    pub fn tones(&self) -> Vec<Tone> {
        self.tones.iter().filter(|tone| tone.start >= self.wanted_from).copied().collect()
    }

    /// Forgets this tone, however long it goes on, and all before it.
    pub fn forget_through(&mut self, tone: &Tone) {
        self.wanted_from = tone.start + Time::from_clocks(1);
    }
}
