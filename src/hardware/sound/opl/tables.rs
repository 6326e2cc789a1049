//! The chip's two ROMs. It multiplies by adding logarithms, in which 256 units halve the level.

use crate::hardware::sound::fixed::{ONE, POINT, log2, sine};
use std::sync::LazyLock;

pub struct Tables {
    /// A quarter of a sine wave, as attenuations.
    log_sine: [u16; 256],
    /// The levels of one halving, from 2,042 down to 1,024.
    power: [u16; 256],
}

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut tables = Tables { log_sine: [0; 256], power: [0; 256] };
    let mut level = 2_048;
    for index in 0..256 {
        let attenuation = -log2(sine(2 * index + 1, 1_024));
        tables.log_sine[index as usize] = ((attenuation * 256 + ONE / 2) >> POINT) as u16;
        // The nearest level is the first whose lower half-way point lies below the exact one.
        while log2((2 * level - 1) * (ONE / 2_048)) * 256 > (255 - index) * ONE {
            level -= 1;
        }
        tables.power[index as usize] = level as u16;
    }
    tables
});

impl Tables {
    /// An operator's output. A cycle has 1,024 phases, and `attenuation` counts 0.1875 dB.
    #[inline]
    pub fn output(&self, waveform: u8, phase: u32, attenuation: u32) -> i32 {
        let (is_falling, is_second_half) = (phase & 0x100 != 0, phase & 0x200 != 0);
        if (waveform == 1 && is_second_half) || (waveform == 3 && is_falling) {
            return 0;
        }
        let index = if is_falling { !phase } else { phase } & 0xFF;
        let total = u32::from(self.log_sine[index as usize]) + (attenuation << 3);
        let level = (2 * i32::from(self.power[total as usize & 0xFF])) >> (total >> 8).min(31);
        if waveform == 0 && is_second_half { -level } else { level }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_follow_the_formulas_of_the_chips_roms() {
        for index in 0..256 {
            let sine = ((index as f64 + 0.5) * std::f64::consts::PI / 512.0).sin();
            assert_eq!(f64::from(TABLES.log_sine[index]), (-sine.log2() * 256.0).round(), "{index}");
            let power = ((255 - index) as f64 / 256.0).exp2();
            assert_eq!(f64::from(TABLES.power[index]), (power * 1_024.0).round(), "{index}");
        }
    }
}
