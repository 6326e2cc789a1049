//! The PC speaker: timer channel 2, gated by port 61h, turned into band-limited samples.
//!
//! Sampling a square wave directly folds its harmonics back as audible aliases. Each edge is laid
//! down as a windowed-sinc impulse at its exact time instead, and the impulses are summed.

use super::clock::{CLOCK_HZ, Time};
use super::timer::Channel;
use super::tones::ToneLog;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::f64::consts::PI;
use std::sync::LazyLock;

/// Samples a second in the machine's sound.
pub const SAMPLE_RATE: u32 = 48_000;

const TAPS: usize = 48;
const PHASES: usize = 64;
/// With 48 taps the stop band begins below the 24 kHz Nyquist limit.
const CUTOFF_HZ: f64 = 20_000.0;
/// The sum of one impulse's taps.
const UNITY: i64 = 1 << 20;
/// The cone's full travel, in sample units.
const FULL: i64 = 16_000;
/// Waves of up to this many timer pulses lie above 24 kHz; only their mean moves the cone.
const ULTRASONIC_PERIOD: u64 = 49;
/// The cone springs back: a one-pole high-pass at 48000 / (2 pi 256) = 30 Hz.
const LEAK: i64 = 256;

static IMPULSES: LazyLock<Vec<[i64; TAPS]>> = LazyLock::new(|| {
    let tap = |offset: f64| {
        let angle = 2.0 * PI * CUTOFF_HZ / f64::from(SAMPLE_RATE) * offset;
        let turn = 2.0 * PI * offset / TAPS as f64;
        let blackman = 0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos();
        blackman * if angle == 0.0 { 1.0 } else { angle.sin() / angle }
    };
    let impulse = |phase: usize| {
        let taps: [f64; TAPS] =
            std::array::from_fn(|at| tap(at as f64 + 1.0 - (TAPS / 2) as f64 - phase as f64 / PHASES as f64));
        let sum: f64 = taps.iter().sum();
        // Integers from here on, so that every host computes the same samples.
        taps.map(|tap| (tap / sum * UNITY as f64).round() as i64)
    };
    (0..=PHASES).map(impulse).collect()
});

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Speaker {
    /// Whether samples are wanted. If not, none are computed.
    listening: bool,
    level: i64,
    /// The index of the first sample that is not finished; `pending` begins there.
    next_sample: u64,
    pending: VecDeque<i64>,
    cone: i64,
    #[serde(skip)]
    samples: Vec<i16>,
    /// Kept only for a script that checks tones.
    #[serde(skip)]
    pub tones: Option<ToneLog>,
}

impl Speaker {
    pub fn listen(&mut self, listening: bool, now: Time) {
        if listening != self.listening {
            let tones = self.tones.take();
            *self =
                Self { listening, next_sample: now.periods(SAMPLE_RATE.into()), tones, ..Self::default() };
        }
    }

    pub fn is_valid(&self, now: Time) -> bool {
        // Far beyond the cone's travel, and far from overflowing.
        let is_moderate = |motion: &i64| motion.unsigned_abs() < (FULL * UNITY * LEAK) as u64;
        let lag = now.periods(SAMPLE_RATE.into()).abs_diff(self.next_sample);
        (!self.listening || lag <= SAMPLE_RATE.into())
            && (0..=FULL).contains(&self.level)
            && self.pending.iter().chain([&self.cone]).all(is_moderate)
    }

    pub fn is_listening(&self) -> bool {
        self.listening
    }

    pub fn take_samples(&mut self) -> Vec<i16> {
        std::mem::take(&mut self.samples)
    }

    /// Plays from `from` to `to`, in which time no port is written. `enabled` is bit 1 of port 61h.
    pub fn play(&mut self, channel: &Channel, enabled: bool, from: Time, to: Time) {
        if !self.listening && self.tones.is_none() {
            return;
        }
        let mut time = from;
        while time < to {
            let (level, until) = match channel.duty_if_shorter(ULTRASONIC_PERIOD, time) {
                _ if !enabled => (0, Time::NEVER),
                Some((high, period)) => (FULL * high as i64 / period as i64, channel.next_expiry(time)),
                None => (FULL * i64::from(channel.output(time)), channel.next_edge(time)),
            };
            if let Some(tones) = &mut self.tones {
                tones.note_level(level > FULL / 2, time);
            }
            if self.listening {
                self.move_to(level, time);
            }
            time = until;
        }
        if self.listening {
            self.finish_before(to.periods(SAMPLE_RATE.into()));
        }
    }

    fn move_to(&mut self, level: i64, time: Time) {
        let step = level - std::mem::replace(&mut self.level, level);
        if step == 0 {
            return;
        }
        self.finish_before(time.periods(SAMPLE_RATE.into()));
        let within_sample = time.clocks() % CLOCK_HZ * u64::from(SAMPLE_RATE) % CLOCK_HZ;
        let position = (within_sample * PHASES as u64 * 256 / CLOCK_HZ) as usize;
        let (phase, blend) = (position / 256, (position % 256) as i64);
        self.pending.resize(TAPS, 0);
        for ((sum, early), late) in self.pending.iter_mut().zip(IMPULSES[phase]).zip(IMPULSES[phase + 1]) {
            *sum += step * (early * (256 - blend) + late * blend) / 256;
        }
    }

    fn finish_before(&mut self, sample: u64) {
        for _ in self.next_sample..sample {
            self.cone += self.pending.pop_front().unwrap_or(0) - self.cone / LEAK;
            self.samples.push((self.cone / UNITY).clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        }
        self.next_sample = self.next_sample.max(sample);
    }
}
