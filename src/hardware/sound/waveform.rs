//! The card's sound. No program can observe it, so it is computed only while somebody listens.

use super::adpcm::{Decoder, Encoding};
use super::dsp::MIDPOINT;
use super::filter::Filter;
use super::opl::{CHANNELS, Opl, SAMPLE_CLOCKS, Synthesiser};
use crate::hardware::clock::Time;
use crate::hardware::tones::ToneLog;
use serde::{Deserialize, Serialize};

/// The DAC at full scale is as loud as four channels of the OPL2.
const DAC_GAIN: i32 = 128;
/// Samples that a program times itself have no known rate. They are filtered as those of 22 kHz.
pub const DIRECT_PERIOD: Time = Time::from_micros(45);

#[derive(Clone, Serialize, Deserialize)]
pub struct Waveform {
    pub synthesiser: Synthesiser,
    decoder: Decoder,
    fm_level: i16,
    dac_level: i16,
    filter: Filter,
    #[serde(skip)]
    pub samples: Vec<i32>,
    /// Empty, unless a script checks tones. Then each of the OPL2's channels has a log, and the DAC has the last.
    #[serde(skip)]
    pub tones: Vec<ToneLog>,
}

impl Waveform {
    pub fn new(opl: &Opl, now: Time) -> Self {
        Self {
            synthesiser: Synthesiser::new(opl),
            decoder: Decoder::new(MIDPOINT),
            fm_level: 0,
            dac_level: 0,
            filter: Filter::new(now),
            samples: Vec::new(),
            tones: Vec::new(),
        }
    }

    pub fn is_valid(&self, now: Time) -> bool {
        self.synthesiser.is_valid() && self.filter.is_valid(now)
    }

    pub fn log_tones(&mut self) {
        self.tones.resize_with(CHANNELS + 1, ToneLog::default);
    }

    /// Plays the OPL2 from `from` to `to`, in which time no register is written.
    pub fn play_fm(&mut self, opl: &Opl, from: Time, to: Time) {
        let samples = from.clocks().div_ceil(SAMPLE_CLOCKS)..to.clocks().div_ceil(SAMPLE_CLOCKS);
        self.synthesiser.play(opl, samples, &mut self.tones, |sample, sum| {
            // The chip's sum saturates at 16 bits.
            let level = sum.clamp(i16::MIN.into(), i16::MAX.into());
            let step = level - i32::from(std::mem::replace(&mut self.fm_level, level as i16));
            self.filter.add_step(
                step,
                Time::from_clocks(sample * SAMPLE_CLOCKS),
                Time::from_clocks(SAMPLE_CLOCKS),
            );
        });
    }

    pub fn set_reference(&mut self, byte: u8) {
        self.decoder = Decoder::new(byte);
    }

    pub fn decode(&mut self, encoding: Encoding, byte: u8, index: u64) -> u8 {
        self.decoder.decode(encoding, byte, index)
    }

    /// Gives the DAC a sample, one `period` after the last.
    pub fn set_dac(&mut self, sample: u8, time: Time, period: Time) {
        let level = (i32::from(sample) - i32::from(MIDPOINT)) * DAC_GAIN;
        let previous = i32::from(std::mem::replace(&mut self.dac_level, level as i16));
        self.filter.add_step(level - previous, time, period);
        if let Some(log) = self.tones.last_mut().filter(|_| previous < 0 && level >= 0) {
            let since = period.clocks() * level as u64 / (level - previous) as u64;
            log.note_rise(time - Time::from_clocks(since));
        }
    }

    /// Finishes the samples before `now`.
    pub fn finish(&mut self, now: Time, keeps_samples: bool) {
        self.filter.finish(now, keeps_samples.then_some(&mut self.samples));
    }
}
