//! The speed of x86 code. A program that has used protected mode was written for a faster machine, and gets one.

use super::Board;
use serde::{Deserialize, Serialize};

/// That of a 486DX2.
const PROTECTED_MODE_KHZ: u32 = 66_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Speed {
    /// Whether the user has chosen the speed, so that it never changes by itself.
    is_fixed: bool,
    /// While a program that has used protected mode runs: how many processes there were, itself included.
    processes: Option<usize>,
    /// The speed to return to.
    usual_khz: Option<u32>,
}

impl Speed {
    pub fn new(is_fixed: bool) -> Self {
        Self { is_fixed, ..Self::default() }
    }

    pub fn is_valid(&self) -> bool {
        self.usual_khz.is_none_or(|khz| khz < PROTECTED_MODE_KHZ)
    }
}

impl Board {
    /// The user has chosen the speed of x86 code from now on.
    pub fn set_speed(&mut self, khz: u32) {
        self.speed = Speed::new(true);
        self.change_pace(khz);
    }

    fn change_pace(&mut self, khz: u32) {
        let devices = &mut self.bus.devices;
        devices.pace = devices.pace.changed_to(khz, devices.now());
    }

    /// Call this after a switch to protected mode, and after anything that may end a process.
    pub(super) fn review_speed(&mut self) {
        let running = self.kernel.as_ref().map_or(0, |kernel| kernel.process_count());
        self.speed.processes = match self.speed.processes {
            Some(processes) if running < processes => None,
            None if self.cpu.is_protected() && !self.speed.is_fixed => Some(running),
            _ => return,
        };
        self.bus.devices.needs_attention = true;
    }

    /// The speed changes only at an event, whose time does not depend on how the run is sliced.
    pub(super) fn apply_speed(&mut self) {
        let khz = self.bus.devices.pace.khz();
        if self.speed.processes.is_some() && khz < PROTECTED_MODE_KHZ {
            self.speed.usual_khz = Some(khz);
            self.change_pace(PROTECTED_MODE_KHZ);
        } else if let Some(usual) = self.speed.usual_khz.take_if(|_| self.speed.processes.is_none()) {
            self.change_pace(usual);
        }
    }
}
