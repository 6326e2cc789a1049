//! The nine channels of two operators, of which the last three can be five drums.

use super::operator::{CYCLE, Operator, Settings};
use super::tables::TABLES;
use super::{FEEDBACK, KEY_BLOCK, KEY_ON, Opl, RHYTHM, Registers, SAMPLE_CLOCKS};
use crate::hardware::clock::Time;
use crate::hardware::tones::ToneLog;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub const CHANNELS: usize = 9;
const BASS_DRUM: usize = 6;
/// Its operators are the hi-hat and the snare drum. The next channel's are the tom-tom and the top cymbal.
const HI_HAT: usize = 7;
/// In the rhythm register.
const RHYTHM_MODE: u8 = 0x20;
/// The bit of the rhythm register that keys each operator of the drums' channels.
const DRUM_KEYS: [[u8; 2]; 3] = [[0x10, 0x10], [0x01, 0x08], [0x04, 0x02]];
/// In the feedback register: both operators are heard, and neither modulates the other.
const ADDITIVE: u8 = 0x01;
/// A carrier counts as a tone until it is 48 dB down.
const FAINTEST_TONE: u32 = 256;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct FmChannel {
    operators: [Operator; 2],
    /// The modulator's last two outputs.
    feedback: [i16; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Synthesiser {
    channels: [FmChannel; CHANNELS],
    /// A shift register of 23 bits.
    noise: u32,
    /// Whether the output stays at zero until a register is written.
    is_silent: bool,
}

impl Synthesiser {
    /// Keys that are down start their notes afresh.
    pub fn new(opl: &Opl) -> Self {
        let channel = FmChannel { operators: [Operator::OFF; 2], feedback: [0; 2] };
        let mut synthesiser = Self { channels: [channel; CHANNELS], noise: 1, is_silent: false };
        synthesiser.follow(opl);
        synthesiser
    }

    pub fn is_valid(&self) -> bool {
        self.channels.iter().flat_map(|channel| &channel.operators).all(Operator::is_valid)
    }

    pub fn is_silent(&self) -> bool {
        self.is_silent
    }

    /// Call this after a register has been written.
    pub fn follow(&mut self, opl: &Opl) {
        let rhythm = opl.registers[RHYTHM];
        let drums = if rhythm & RHYTHM_MODE == 0 { 0 } else { rhythm };
        for (number, channel) in self.channels.iter_mut().enumerate() {
            let keys = number.checked_sub(BASS_DRUM).map_or([0; 2], |drum| DRUM_KEYS[drum]);
            for (operator, key) in channel.operators.iter_mut().zip(keys) {
                operator.set_key(opl.registers[KEY_BLOCK + number] & KEY_ON != 0 || drums & key != 0);
            }
        }
        self.is_silent = false;
    }

    pub fn damp(&mut self) {
        for operator in self.channels.iter_mut().flat_map(|channel| &mut channel.operators) {
            operator.damp();
        }
    }

    /// Gives `emit` the number and the value of each of `samples`, up to the first of a lasting silence.
    /// `tones` is empty, or has a log for each channel.
    pub fn play(
        &mut self,
        opl: &Opl,
        samples: Range<u64>,
        tones: &mut [ToneLog],
        mut emit: impl FnMut(u64, i32),
    ) {
        let registers: &Registers = &opl.registers;
        let has_drums = registers[RHYTHM] & RHYTHM_MODE != 0;
        let mut first = samples.start;
        while first < samples.end && !self.is_silent {
            let end = samples.end.min((first + 1).next_multiple_of(Settings::SAMPLES));
            let sums = &mut [0; Settings::SAMPLES as usize][..(end - first) as usize];
            let settings = |channel| [0, 1].map(|side| Settings::new(registers, channel, side, first));
            let mut is_sounding =
                has_drums && self.play_drums([HI_HAT, HI_HAT + 1].map(settings), first, sums);
            for number in 0..if has_drums { HI_HAT } else { CHANNELS } {
                let (connection, is_drum) = (registers[FEEDBACK + number], has_drums && number == BASS_DRUM);
                let (channel, log) = (&mut self.channels[number], tones.get_mut(number));
                is_sounding |= channel.play(&settings(number), connection, is_drum, first, sums, log);
            }
            for (sample, &sum) in (first..).zip(&*sums) {
                emit(sample, sum);
            }
            self.is_silent = !is_sounding;
            first = end;
        }
    }

    /// Adds the four drums of one operator to `sums`. Returns false if they are silent.
    fn play_drums(&mut self, settings: [[Settings; 2]; 2], first: u64, sums: &mut [i32]) -> bool {
        let (tables, settings) = (&*TABLES, settings.as_flattened());
        let [.., seventh, eighth] = &mut self.channels;
        let ([hi_hat, snare], [tom, cymbal]) = (&mut seventh.operators, &mut eighth.operators);
        let mut drums = [hi_hat, snare, tom, cymbal];
        if drums.iter().zip(settings).all(|(drum, settings)| drum.is_off(settings)) {
            return false;
        }
        for (sample, sum) in (first..).zip(sums) {
            let [hi_hat, _, tom, cymbal] = [0, 1, 2, 3].map(|at| drums[at].advance(&settings[at], sample));
            let noise = self.noise & 1;
            self.noise = self.noise >> 1 | ((self.noise >> 14 ^ noise) & 1) << 22;
            // Bits of two phases make a metallic square wave. It and the noise pick points of the waveform.
            let metal = ((hi_hat >> 2 ^ hi_hat >> 7) | hi_hat >> 3 | (cymbal >> 3 ^ cymbal >> 5)) & 1;
            let snare = hi_hat >> 8 & 1;
            let phases = [
                metal << 9 | if metal == noise { 0x34 } else { 0xD0 },
                snare << 9 | (snare ^ noise) << 8,
                tom,
                metal << 9 | 0x100,
            ];
            for ((drum, settings), phase) in drums.iter().zip(settings).zip(phases) {
                *sum += 2 * tables.output(settings.waveform, phase, drum.attenuation(settings));
            }
        }
        true
    }
}

impl FmChannel {
    /// Adds the channel to `sums`. Returns false if it is silent.
    fn play(
        &mut self,
        [modulation, carrying]: &[Settings; 2],
        connection: u8,
        is_drum: bool,
        first: u64,
        sums: &mut [i32],
        mut log: Option<&mut ToneLog>,
    ) -> bool {
        let [modulator, carrier] = &mut self.operators;
        let (tables, is_additive, feedback) = (&*TABLES, connection & ADDITIVE != 0, connection >> 1 & 7);
        let is_modulator_done =
            if is_additive { modulator.is_off(modulation) } else { modulator.is_steady(modulation) };
        if is_modulator_done && carrier.is_off(carrying) {
            return false;
        }
        for (sample, sum) in (first..).zip(sums) {
            let [older, newer] = self.feedback;
            let shift =
                if feedback == 0 { 0 } else { (i32::from(older) + i32::from(newer)) >> (9 - feedback) };
            let phase = modulator.advance(modulation, sample).wrapping_add_signed(shift);
            let inner = tables.output(modulation.waveform, phase, modulator.attenuation(modulation));
            self.feedback = [newer, inner as i16];
            let phase =
                carrier.advance(carrying, sample).wrapping_add_signed(if is_additive { 0 } else { inner });
            let outer = tables.output(carrying.waveform, phase, carrier.attenuation(carrying));
            // The bass drum is twice as loud, and its modulator is never heard.
            *sum += outer + if is_drum { outer } else { inner * i32::from(is_additive) };
            if let Some(log) = &mut log {
                log_cycle(log, carrier, carrying, sample);
            }
        }
        true
    }
}

/// A channel's pitch is its carrier's, whatever the timbre. The phase says when between two samples a cycle began.
fn log_cycle(log: &mut ToneLog, carrier: &Operator, settings: &Settings, sample: u64) {
    if carrier.phase < settings.increment.min(CYCLE) && carrier.attenuation(settings) < FAINTEST_TONE {
        let since = SAMPLE_CLOCKS * u64::from(carrier.phase) / u64::from(settings.increment);
        log.note_rise(Time::from_clocks((sample + 1) * SAMPLE_CLOCKS - since));
    }
}
