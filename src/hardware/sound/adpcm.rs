//! Creative's ADPCM. A code is a sign and a magnitude, which counts steps of a size that adapts.

use serde::{Deserialize, Serialize};

/// How the samples of a block are stored.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    Pcm,
    Adpcm4,
    /// Two codes of three bits, and one of two.
    Adpcm3,
    Adpcm2,
}

impl Encoding {
    pub fn samples_per_byte(self) -> u64 {
        match self {
            Self::Pcm => 1,
            Self::Adpcm4 => 2,
            Self::Adpcm3 => 3,
            Self::Adpcm2 => 4,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Decoder {
    sample: u8,
    step: u8,
}

impl Decoder {
    /// Starts from a reference byte.
    pub fn new(sample: u8) -> Self {
        Self { sample, step: 1 }
    }

    /// The sample at `index` in `byte`.
    pub fn decode(&mut self, encoding: Encoding, byte: u8, index: u64) -> u8 {
        // The step doubles at a magnitude of `large` or more, and halves at zero.
        let (bits, large, largest_step) = match encoding {
            Encoding::Pcm => return byte,
            Encoding::Adpcm4 => (4, 5, 8),
            Encoding::Adpcm3 => (3, 3, 16),
            Encoding::Adpcm2 => (2, 1, 32),
        };
        let code = byte << (bits * index);
        let (magnitude, step) = ((code & 0x7F) >> (8 - bits), self.step.clamp(1, largest_step));
        let change = magnitude * step + step / 2;
        self.sample = if code & 0x80 == 0 {
            self.sample.saturating_add(change)
        } else {
            self.sample.saturating_sub(change)
        };
        if magnitude == 0 {
            self.step = step / 2;
        } else if magnitude >= large {
            self.step = step * 2;
        }
        self.sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(encoding: Encoding, reference: u8, bytes: &[u8]) -> Vec<u8> {
        let mut decoder = Decoder::new(reference);
        let codes = bytes.iter().flat_map(|&byte| (0..encoding.samples_per_byte()).map(move |at| (byte, at)));
        codes.map(|(byte, at)| decoder.decode(encoding, byte, at)).collect()
    }

    #[test]
    fn the_step_adapts_and_the_sample_saturates() {
        // +7, +15, -6, +2, then +1 and +0 with the step halving.
        assert_eq!(decoded(Encoding::Adpcm4, 100, &[0x77, 0x90, 0x00]), [107, 122, 116, 118, 119, 119]);
        assert_eq!(decoded(Encoding::Adpcm3, 100, &[0b0111_0101]), [103, 100, 105]);
        assert_eq!(decoded(Encoding::Adpcm2, 250, &[0b0101_0111]), [251, 254, 255, 243]);
    }
}
