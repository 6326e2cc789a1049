//! An operator: a phase generator and an envelope generator.

use super::{
    ATTACK_DECAY, F_NUMBER, KEY_BLOCK, LEVEL, MULTIPLE, NOTE_SELECT, RHYTHM, Registers, SUSTAIN_RELEASE,
    TEST, WAVEFORM,
};
use serde::{Deserialize, Serialize};

/// The envelope is an attenuation, in units of 0.1875 dB.
const SILENT: u16 = 511;
/// The phase has ten bits before the point and this many after it.
const PHASE_FRACTION: u32 = 9;
pub const CYCLE: u32 = 1_024 << PHASE_FRACTION;
/// From this rate on, an attack takes no time.
const FASTEST_RATE: u8 = 60;
/// It fades a note in 10 ms.
const DAMPING_RATE: u8 = 52;
/// Twice the frequency multiples.
const MULTIPLES: [u8; 16] = [1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 20, 24, 24, 30, 30];
/// The key scale level at 6 dB an octave, in units of 0.75 dB, by the F-number's top four bits.
const KEY_SCALE: [u8; 16] = [0, 32, 40, 45, 48, 51, 53, 55, 56, 58, 59, 60, 61, 62, 63, 64];

// In the register of the multiple.
const TREMOLO: u8 = 0x80;
const VIBRATO: u8 = 0x40;
const SUSTAINING: u8 = 0x20;
const KEY_SCALE_RATE: u8 = 0x10;
// In the rhythm register.
const DEEP_TREMOLO: u8 = 0x80;
const DEEP_VIBRATO: u8 = 0x40;
/// In the test register.
const WAVEFORM_ENABLE: u8 = 0x20;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum EnvelopeStage {
    Attack,
    Decay,
    Sustain,
    Release,
    /// Not the chip's: b800 ends a note that its program has left behind.
    Damping,
}

/// What the registers say about an operator. It holds until the tremolo moves on.
pub struct Settings {
    pub increment: u32,
    pub waveform: u8,
    attenuation: u32,
    sustain_level: u16,
    /// By stage. Four more double the speed, and 0 stands still.
    rates: [u8; 5],
}

impl Settings {
    /// The tremolo moves on after this many samples, and the vibrato after a multiple of it.
    pub const SAMPLES: u64 = 64;

    /// `side` is 0 for a channel's modulator and 1 for its carrier. `sample` counts from power-on.
    pub fn new(registers: &Registers, channel: usize, side: usize, sample: u64) -> Self {
        let register = |base: usize| registers[base + channel / 3 * 8 + channel % 3 + 3 * side];
        let (flags, depths) = (register(MULTIPLE), registers[RHYTHM]);
        let block = registers[KEY_BLOCK + channel] >> 2 & 7;
        let f_number =
            u32::from(registers[KEY_BLOCK + channel] & 3) << 8 | u32::from(registers[F_NUMBER + channel]);

        // The vibrato is a triangle of eight steps at 6.1 Hz, 7 or 14 cents deep.
        let depth =
            if flags & VIBRATO == 0 { 0 } else { f_number >> if depths & DEEP_VIBRATO == 0 { 8 } else { 7 } };
        let swing = [0, depth / 2, depth, depth / 2][(sample >> 10) as usize & 3];
        let swung = if sample >> 12 & 1 == 0 { f_number + swing } else { f_number - swing };

        // The tremolo is a triangle of 210 steps at 3.7 Hz, 1 or 4.8 dB deep.
        let step = (sample / Self::SAMPLES % 210) as u32;
        let height = if flags & TREMOLO == 0 { 0 } else { step.min(210 - step) };
        let tremolo = height >> if depths & DEEP_TREMOLO == 0 { 4 } else { 2 };
        let key_scale = 4 * u32::from(KEY_SCALE[f_number as usize >> 6].saturating_sub(8 * (8 - block)));
        let key_scale = [0, key_scale / 2, key_scale / 4, key_scale][usize::from(register(LEVEL) >> 6)];

        let key_code = 2 * block + (f_number >> (9 - (registers[NOTE_SELECT] >> 6 & 1)) & 1) as u8;
        let offset = if flags & KEY_SCALE_RATE == 0 { key_code / 4 } else { key_code };
        let rate = |nibble: u8| if nibble == 0 { 0 } else { (4 * nibble + offset).min(FASTEST_RATE) };
        let (attack, decay) = (rate(register(ATTACK_DECAY) >> 4), rate(register(ATTACK_DECAY) & 15));
        let (level, release) = (register(SUSTAIN_RELEASE) >> 4, rate(register(SUSTAIN_RELEASE) & 15));
        Self {
            increment: (swung << block) / 2 * u32::from(MULTIPLES[usize::from(flags & 15)]) / 2,
            waveform: if registers[TEST] & WAVEFORM_ENABLE == 0 { 0 } else { register(WAVEFORM) & 3 },
            attenuation: 4 * u32::from(register(LEVEL) & 0x3F) + key_scale + tremolo,
            sustain_level: 16 * if level == 15 { 31 } else { level.into() },
            rates: [attack, decay, if flags & SUSTAINING == 0 { release } else { 0 }, release, DAMPING_RATE],
        }
    }
}

/// How far an envelope moves in this sample. At rate 48 it is one unit in every second sample.
#[inline]
fn envelope_step(rate: u8, sample: u64) -> u16 {
    let (octave, eighths) = (rate / 4, u16::from(4 + rate % 4));
    let slowness = 12_u8.saturating_sub(octave);
    if rate == 0 || sample & ((1 << slowness) - 1) != 0 {
        return 0;
    }
    let (turn, eighths) = ((sample >> slowness) as u16 & 7, eighths << octave.saturating_sub(12));
    (turn + 1) * eighths / 8 - turn * eighths / 8
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Operator {
    pub phase: u32,
    envelope: u16,
    stage: EnvelopeStage,
}

impl Operator {
    pub const OFF: Self = Self { phase: 0, envelope: SILENT, stage: EnvelopeStage::Release };

    pub fn is_valid(&self) -> bool {
        self.phase < CYCLE && self.envelope <= SILENT
    }

    pub fn set_key(&mut self, is_on: bool) {
        let was_on = !matches!(self.stage, EnvelopeStage::Release | EnvelopeStage::Damping);
        if is_on && !was_on {
            self.stage = EnvelopeStage::Attack;
            self.phase = 0;
        } else if was_on && !is_on {
            self.stage = EnvelopeStage::Release;
        }
    }

    pub fn damp(&mut self) {
        self.stage = EnvelopeStage::Damping;
    }

    /// Whether the envelope stays as it is until a register is written.
    pub fn is_steady(&self, settings: &Settings) -> bool {
        settings.rates[self.stage as usize] == 0
            || (self.envelope == SILENT && self.stage != EnvelopeStage::Attack)
    }

    pub fn is_off(&self, settings: &Settings) -> bool {
        self.envelope == SILENT && self.is_steady(settings)
    }

    pub fn attenuation(&self, settings: &Settings) -> u32 {
        u32::from(self.envelope) + settings.attenuation
    }

    /// Moves on by one sample. Returns the whole part of the phase before that.
    #[inline]
    pub fn advance(&mut self, settings: &Settings, sample: u64) -> u32 {
        let rate = settings.rates[self.stage as usize];
        let step = envelope_step(rate, sample);
        match self.stage {
            EnvelopeStage::Attack if self.envelope == 0 => self.stage = EnvelopeStage::Decay,
            EnvelopeStage::Attack if rate == FASTEST_RATE => self.envelope = 0,
            EnvelopeStage::Attack => self.envelope -= ((self.envelope + 1) * step).div_ceil(8),
            EnvelopeStage::Decay if self.envelope & !15 == settings.sustain_level => {
                self.stage = EnvelopeStage::Sustain;
            }
            _ => self.envelope = (self.envelope + step).min(SILENT),
        }
        let phase = self.phase >> PHASE_FRACTION;
        self.phase = (self.phase + settings.increment) % CYCLE;
        phase
    }
}
