//! The sound card: an AdLib, or a Sound Blaster 2.0, which includes one.
//!
//! The card lags behind the clock. It catches up when a program accesses it or its DMA channel, when a block
//! ends, and to each whole millisecond. It reads memory only then, so slicing does not change what it plays.

mod adpcm;
mod dsp;
mod filter;
mod fixed;
mod opl;
mod transfer;
mod waveform;

use super::clock::Time;
use super::dma::Dma;
use super::memory::{Memory, OPEN_BUS};
use super::tones::ToneLog;
use dsp::{Dsp, MIDPOINT};
use opl::Opl;
use serde::{Deserialize, Serialize};
use transfer::{Burst, TransferKind};
use waveform::{DIRECT_PERIOD, Waveform};

pub const SOUND_LINE: u8 = 7;
const DMA_CHANNEL: usize = 1;
/// The variable by which programs find the Sound Blaster: its port, IRQ, DMA channel and type.
pub const BLASTER: (&str, &str) = ("BLASTER", "A220 I7 D1 T3");

const ADLIB_ADDRESS: u16 = 0x388;
const ADLIB_DATA: u16 = 0x389;
const DSP_RESET: u16 = 0x226;
const FM_ADDRESS: u16 = 0x228;
const FM_DATA: u16 = 0x229;
const DSP_READ: u16 = 0x22A;
const DSP_WRITE: u16 = 0x22C;
const DSP_READ_STATUS: u16 = 0x22E;
/// The DSP's two status ports drive only bit 7.
const STATUS_CLEAR: u8 = 0x7F;
/// The mix is linear up to here. Above, it bends towards full scale and never clips.
const KNEE: i64 = 24_576;

/// A machine's sound card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoundCard {
    /// Only the speaker.
    None,
    /// An OPL2 at port 388h.
    AdLib,
    /// A Sound Blaster 2.0 at port 220h, IRQ 7 and DMA 1, with its AdLib.
    SoundBlaster2,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Card {
    opl: Opl,
    dsp: Option<Dsp>,
    caught_up: Time,
    waveform: Option<Box<Waveform>>,
}

fn whole_millisecond(time: Time, later: u64) -> Time {
    Time::from_millis(time.as_millis() + later)
}

impl Card {
    pub fn new(model: SoundCard) -> Option<Self> {
        let dsp = (model == SoundCard::SoundBlaster2).then(Dsp::default);
        (model != SoundCard::None).then(|| Self {
            opl: Opl::default(),
            dsp,
            caught_up: Time::ZERO,
            waveform: None,
        })
    }

    pub fn is_valid(&self, now: Time) -> bool {
        (now - Time::from_secs(1)..=now).contains(&self.caught_up)
            && self.dsp.as_ref().is_none_or(|dsp| dsp.is_valid(now))
            && self.waveform.as_ref().is_none_or(|waveform| waveform.is_valid(now))
    }

    pub fn has_dsp(&self) -> bool {
        self.dsp.is_some()
    }

    pub fn has_transfer(&self) -> bool {
        self.dsp.as_ref().is_some_and(Dsp::has_transfer)
    }

    pub fn has_interrupt(&self) -> bool {
        self.dsp.as_ref().is_some_and(|dsp| dsp.has_interrupt)
    }

    pub fn has_port(&self, port: u16) -> bool {
        matches!(port, ADLIB_ADDRESS | ADLIB_DATA) || (self.has_dsp() && matches!(port, 0x220..=0x22F))
    }

    /// Whether this is the OPL2's status, and a timer is yet to show in it.
    pub fn is_timing(&self, port: u16) -> bool {
        matches!(port, ADLIB_ADDRESS | FM_ADDRESS) && self.has_port(port) && self.opl.is_timing()
    }

    /// Also returns whether the read changed something or depended on the time.
    pub fn read(&mut self, port: u16, now: Time) -> (u8, bool) {
        let status = |is_set: bool| STATUS_CLEAR | u8::from(is_set) << 7;
        match (port, &mut self.dsp) {
            (ADLIB_ADDRESS | FM_ADDRESS, _) => {
                let is_timing = self.opl.is_timing();
                (self.opl.read_status(now), is_timing)
            }
            (DSP_READ, Some(dsp)) => (dsp.read_data(), true),
            (DSP_WRITE, Some(dsp)) => (status(dsp.is_busy(now)), dsp.has_transfer()),
            (DSP_READ_STATUS, Some(dsp)) => {
                (status(dsp.has_answer()), std::mem::take(&mut dsp.has_interrupt))
            }
            _ => (OPEN_BUS, false),
        }
    }

    /// The card must have caught up. Returns whether the write may have started or ended something.
    pub fn write(&mut self, port: u16, byte: u8, now: Time) -> bool {
        match (port, &mut self.dsp) {
            (ADLIB_ADDRESS | FM_ADDRESS, _) => {
                self.opl.select(byte);
                return false;
            }
            (ADLIB_DATA | FM_DATA, _) => {
                self.opl.write(byte, now);
                if let Some(waveform) = &mut self.waveform {
                    waveform.synthesiser.follow(&self.opl);
                }
            }
            (DSP_RESET | DSP_WRITE, Some(dsp)) => {
                let mut sample = None;
                if port == DSP_RESET {
                    dsp.write_reset(byte);
                } else {
                    sample = dsp.write(byte, now);
                }
                let sample = if dsp.is_speaker_on { sample } else { Some(MIDPOINT) };
                if let Some((waveform, sample)) = self.waveform.as_mut().zip(sample) {
                    waveform.set_dac(sample, now, DIRECT_PERIOD);
                }
            }
            _ => return false,
        }
        true
    }

    /// Ends the notes and the transfer that a program has left behind.
    pub fn silence(&mut self) {
        self.opl.release_keys();
        if let Some(dsp) = &mut self.dsp {
            dsp.stop();
        }
        if let Some(waveform) = &mut self.waveform {
            waveform.synthesiser.damp();
        }
    }

    /// The end of the block. Input changes memory, so during it every millisecond is an event too.
    pub fn next_event(&self, dma: &Dma) -> Time {
        let Some(dsp) = self.dsp.as_ref().filter(|dsp| dsp.has_transfer()) else { return Time::NEVER };
        let available = dma.available(DMA_CHANNEL);
        let is_recording = dsp.moving(available) == Some(TransferKind::Input);
        dsp.block_end(available).min(if is_recording {
            whole_millisecond(self.caught_up, 1)
        } else {
            Time::NEVER
        })
    }

    /// Whether somebody listens, and there may be something to hear.
    pub fn is_sounding(&self, dma: &Dma) -> bool {
        let is_moving =
            || self.dsp.as_ref().is_some_and(|dsp| dsp.moving(dma.available(DMA_CHANNEL)).is_some());
        self.waveform.as_ref().is_some_and(|waveform| !waveform.synthesiser.is_silent() || is_moving())
    }

    /// When [`Self::advance`] must be called for the sound's sake. It is no event, so a listener changes no run.
    pub fn next_update(&self, dma: &Dma, now: Time) -> Time {
        if self.is_sounding(dma) { whole_millisecond(now, 1) } else { Time::NEVER }
    }

    pub fn advance(&mut self, now: Time, dma: &mut Dma, memory: &mut Memory, keeps_samples: bool) {
        let to = if self.next_event(dma) <= now { now } else { whole_millisecond(now, 0) };
        if to > self.caught_up || to == now {
            self.catch_up(to, dma, memory);
        }
        if let Some(waveform) = &mut self.waveform {
            waveform.finish(now, keeps_samples);
        }
    }

    /// Returns whether memory was written.
    pub fn catch_up(&mut self, to: Time, dma: &mut Dma, memory: &mut Memory) -> bool {
        let from = std::mem::replace(&mut self.caught_up, to);
        if let Some(waveform) = &mut self.waveform {
            waveform.play_fm(&self.opl, from, to);
        }
        let Some(dsp) = &mut self.dsp else { return false };
        let mut has_written = false;
        while let Some(burst) = dsp.take_burst(to, dma.available(DMA_CHANNEL)) {
            let waveform = self.waveform.as_deref_mut().filter(|_| dsp.is_speaker_on);
            has_written |= move_burst(&burst, dma, memory, waveform);
        }
        has_written
    }

    /// Starts or stops computing the waveform. A script that checks tones keeps it going.
    pub fn listen(&mut self, is_listening: bool, now: Time) {
        if is_listening {
            self.waveform.get_or_insert_with(|| Box::new(Waveform::new(&self.opl, now)));
        } else {
            self.waveform.take_if(|waveform| waveform.tones.is_empty());
        }
    }

    pub fn log_tones(&mut self, now: Time) {
        self.waveform.get_or_insert_with(|| Box::new(Waveform::new(&self.opl, now))).log_tones();
    }

    pub fn tone_logs(&mut self) -> &mut [ToneLog] {
        self.waveform.as_mut().map_or(&mut [], |waveform| &mut waveform.tones)
    }

    /// Adds the card's finished samples to the speaker's of the same time.
    pub fn mix_into(&mut self, samples: &mut [i16]) {
        let Some(waveform) = &mut self.waveform else { return };
        for (sample, added) in samples.iter_mut().zip(waveform.samples.drain(..)) {
            let sum = i64::from(*sample) + i64::from(added);
            let (excess, room) = (sum.abs() - KNEE, i64::from(i16::MAX) - KNEE);
            *sample =
                if excess > 0 { sum.signum() * (KNEE + room * excess / (room + excess)) } else { sum } as i16;
        }
    }
}

/// Returns whether memory was written.
fn move_burst(burst: &Burst, dma: &mut Dma, memory: &mut Memory, waveform: Option<&mut Waveform>) -> bool {
    let (transfer, period) = (burst.transfer, Time::from_micros(burst.period));
    let written = match (transfer.kind, waveform) {
        (TransferKind::Silence, _) => return false,
        (TransferKind::Input, _) => Some(MIDPOINT),
        (TransferKind::Identification(byte), _) => Some(byte),
        (TransferKind::Output(_), None) => None,
        (TransferKind::Output(encoding), Some(waveform)) => {
            for number in 0..burst.length {
                let byte = memory.read(dma.address(DMA_CHANNEL)).unwrap_or(OPEN_BUS);
                dma.count(DMA_CHANNEL, 1);
                if number == 0 && transfer.has_reference {
                    waveform.set_reference(byte);
                    continue;
                }
                for index in 0..encoding.samples_per_byte() {
                    let micros = burst.start + (number * encoding.samples_per_byte() + index) * burst.period;
                    let sample = waveform.decode(encoding, byte, index);
                    waveform.set_dac(sample, Time::from_micros(micros), period);
                }
            }
            return false;
        }
    };
    let Some(byte) = written.filter(|_| dma.writes_memory(DMA_CHANNEL)) else {
        dma.count(DMA_CHANNEL, burst.length);
        return false;
    };
    for _ in 0..burst.length {
        memory.write(dma.address(DMA_CHANNEL), byte);
        dma.count(DMA_CHANNEL, 1);
    }
    true
}
