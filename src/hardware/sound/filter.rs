//! The card's output stage: it turns the steps of a converter at any rate into samples at the machine's.
//!
//! Each step is laid down as the response of a low-pass filter just below half of the converter's rate. That
//! removes the images of the converter's spectrum, and all that would alias.

use super::fixed::{ONE, POINT, sine};
use crate::hardware::clock::{CLOCK_HZ, Time};
use crate::hardware::speaker::SAMPLE_RATE;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

const RATE: u64 = SAMPLE_RATE as u64;
/// A step takes this many of the converter's periods.
const WIDTH: i64 = 24;
/// The table's entries for each period.
const PHASES: i64 = 64;
/// In hundredths of the converter's rate.
const CUTOFF: i64 = 43;
const UNITY: i64 = 1 << 16;
/// The coupling capacitor: a one-pole high-pass at 48000 / (2 pi 1024) = 7.5 Hz.
const LEAK: i64 = 1_024;
/// The card lags by up to a millisecond, so its sound is this many samples late.
const DELAY: u64 = RATE / 1_000 + 2;

/// The integral of a sinc under a Blackman window, from 0 to `UNITY`.
static STEP: LazyLock<Vec<i32>> = LazyLock::new(|| {
    let length = WIDTH * PHASES;
    let (mut sums, mut sum) = (vec![0], 0);
    for offset in (1 - length..length).step_by(2) {
        // The offset from the centre counts halves of an entry, and is never zero.
        let cosine = |harmonic: i64| sine(2 * harmonic * offset + length, 2 * length);
        let window = (42 * ONE + 50 * cosine(1) + 8 * cosine(2)) / 100;
        sum += (window * (sine(CUTOFF * offset, 100 * PHASES) / offset)) >> POINT;
        sums.push(sum);
    }
    sums.iter().map(|part| (part * UNITY / sum) as i32).collect()
});

#[derive(Clone, Serialize, Deserialize)]
pub struct Filter {
    /// The index of the first sample that is not finished; `pending` begins there.
    next_sample: u64,
    /// How much each sample differs from the one before.
    pending: Vec<i64>,
    level: i64,
}

impl Filter {
    pub fn new(now: Time) -> Self {
        Self { next_sample: now.periods(RATE), pending: Vec::new(), level: 0 }
    }

    pub fn is_valid(&self, now: Time) -> bool {
        now.periods(RATE).abs_diff(self.next_sample) <= RATE
            && self.pending.len() as u64 <= RATE
            && self.pending.iter().chain([&self.level]).all(|level| level.unsigned_abs() < 1 << 44)
    }

    /// Adds a step of a converter that is clocked every `period`.
    pub fn add_step(&mut self, height: i32, time: Time, period: Time) {
        if height == 0 {
            return;
        }
        let (table, height) = (&STEP[..], i64::from(height));
        // Positions in the table have 16 bits after the point.
        let stride = ((PHASES as u64 * CLOCK_HZ) << 16) / (RATE * period.clocks());
        let mut position = stride * (CLOCK_HZ - time.clocks() % CLOCK_HZ * RATE % CLOCK_HZ) / CLOCK_HZ;
        let count = (((WIDTH * PHASES) as u64) << 16).saturating_sub(position).div_ceil(stride) as usize;
        let first = (time.periods(RATE) + DELAY).saturating_sub(self.next_sample) as usize;
        if self.pending.len() <= first + count {
            self.pending.resize(first + count + 1, 0);
        }
        let mut previous = 0;
        for sum in &mut self.pending[first..first + count] {
            let (index, blend) = ((position >> 16) as usize, (position & 0xFFFF) as i32);
            let reached = i64::from(table[index] + (((table[index + 1] - table[index]) * blend) >> 16));
            *sum += height * (reached - previous);
            previous = reached;
            position += stride;
        }
        self.pending[first + count] += height * (UNITY - previous);
    }

    /// Finishes the samples before `now`, and appends them to `samples`.
    pub fn finish(&mut self, now: Time, mut samples: Option<&mut Vec<i32>>) {
        let count = now.periods(RATE).saturating_sub(self.next_sample) as usize;
        self.next_sample += count as u64;
        let mut changes = self.pending.drain(..count.min(self.pending.len()));
        let mut left = count;
        while left > 0 && (changes.len() > 0 || self.level.abs() >= LEAK) {
            self.level += changes.next().unwrap_or(0) - self.level / LEAK;
            if let Some(samples) = &mut samples {
                samples.push((self.level / UNITY) as i32);
            }
            left -= 1;
        }
        if let Some(samples) = samples {
            samples.resize(samples.len() + left, 0);
        }
    }
}
