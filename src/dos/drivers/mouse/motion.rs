//! A captured mouse, which reports how far it has moved and not where it is.

use super::MouseDriver;
use super::events::MOVED;
use super::screen::Pair;
use crate::hardware::Bus;
use serde::{Deserialize, Serialize};

/// A program that has put the pointer back in one place this often is measuring motion by it.
const RECENTRINGS: u8 = 3;

/// The mickeys that have not yet added up to a pixel, in eighths.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Remainder(Pair<i32>);

/// What a front end needs to tell whether the mouse should be captured. No program can observe it.
#[derive(Clone, Copy, Default)]
pub struct MotionUse {
    pub reads_mickeys: bool,
    centre: Pair,
    recentrings: u8,
}

impl MotionUse {
    pub fn note_set_position(&mut self, position: Pair) {
        let is_same = std::mem::replace(&mut self.centre, position) == position;
        self.recentrings = if is_same { self.recentrings.saturating_add(1) } else { 0 };
    }
}

impl MouseDriver {
    /// Whether the program steers by the mouse's motion, and so needs it captured.
    pub fn steers_by_motion(&self) -> bool {
        let MotionUse { reads_mickeys, recentrings, .. } = self.motion_use;
        self.settings.times_hidden > 0 && (reads_mickeys || recentrings >= RECENTRINGS)
    }

    pub fn note_motion(&mut self, mickeys: Pair, bus: &mut Bus) {
        if !self.is_in_use() {
            return;
        }
        self.update_screen(bus);
        let Remainder(remainder) = self.remainder.get_or_insert_default();
        let mut position = self.settings.position;
        for axis in [0, 1] {
            let ratio = i32::from(self.settings.mickeys_per_8_pixels[axis].max(1));
            let eighths = remainder[axis] % ratio + 8 * i32::from(mickeys[axis]);
            remainder[axis] = eighths % ratio;
            let moved = i32::from(position[axis]) + eighths / ratio;
            position[axis] = moved.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            self.counters.mickeys[axis] = self.counters.mickeys[axis].wrapping_add(mickeys[axis]);
        }
        self.settings.move_to(position);
        self.raise_event(if mickeys == [0, 0] { 0 } else { MOVED }, true, bus);
    }
}
