//! A player's choices for one title. Only interactive play applies them.

use super::options::{AdapterName, Options, PhosphorName, ProcessorName, SoundCardName, parse_mhz};
use crate::hardware::game_port::PadButton;
use crate::hardware::keyboard::Scancode;
use crate::machine::key_names::parse_key;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FULL_VOLUME: u8 = 100;
/// Processor speeds in kHz, mostly those that PCs were sold with.
pub const SPEEDS: [u32; 14] = [
    1_000, 2_000, 3_000, 4_770, 6_000, 8_000, 12_000, 16_000, 25_000, 33_000, 50_000, 100_000, 200_000,
    400_000,
];

pub fn mhz(khz: u32) -> f64 {
    f64::from(khz) / 1_000.0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MouseMode {
    /// It is captured if the program steers by motion.
    #[default]
    Automatic,
    Captured,
    Free,
}

/// `None` leaves a choice to the command line and the defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub cpu_mhz: Option<f64>,
    pub cpu: Option<ProcessorName>,
    pub adapter: Option<AdapterName>,
    pub phosphor: Option<PhosphorName>,
    pub sound_card: Option<SoundCardName>,
    /// In percent.
    pub volume: u8,
    pub is_muted: bool,
    pub crt: Option<bool>,
    pub fullscreen: Option<bool>,
    pub mouse: MouseMode,
    pub has_joystick: bool,
    /// The names of the keys that buttons press in place of their usual function.
    pub pad: BTreeMap<PadButton, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cpu_mhz: None,
            cpu: None,
            adapter: None,
            phosphor: None,
            sound_card: None,
            volume: FULL_VOLUME,
            is_muted: false,
            crt: None,
            fullscreen: None,
            mouse: MouseMode::default(),
            has_joystick: true,
            pad: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub fn check(&self) -> Result<(), String> {
        if let Some(mhz) = self.cpu_mhz {
            parse_mhz(&mhz.to_string()).map_err(|cause| format!("cpu_mhz: {cause}"))?;
        }
        if self.volume > FULL_VOLUME {
            return Err(format!("volume: expected a number from 0 to {FULL_VOLUME}"));
        }
        self.pad.values().try_for_each(|name| parse_key(name).map(drop))
    }

    /// Those that shape the machine.
    pub fn options(&self) -> Options {
        let Self { cpu_mhz, cpu, adapter, phosphor, sound_card, .. } = *self;
        Options { cpu_mhz, cpu, adapter, phosphor, sound_card, ..Options::default() }
    }

    pub fn key_of(&self, button: PadButton) -> Option<Scancode> {
        parse_key(self.pad.get(&button)?).ok()
    }
}
