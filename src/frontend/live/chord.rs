//! Recognises key combinations in a stream of strokes.

use super::Event;
use crate::hardware::keyboard::Scancode;
use crate::machine::Keystroke;

/// The keys that are down. A right-hand modifier counts as the left-hand one.
#[derive(Default)]
pub struct HeldKeys(Vec<Scancode>);

pub fn either_side(stroke: Keystroke) -> Option<Scancode> {
    Some(match stroke.key()? {
        Scancode::RIGHT_CTRL => Scancode::CTRL,
        Scancode::RIGHT_SHIFT => Scancode::SHIFT,
        Scancode::RIGHT_ALT => Scancode::ALT,
        key => key,
    })
}

impl HeldKeys {
    pub fn update(&mut self, event: &Event) {
        if let Event::Press(stroke) | Event::Release(stroke) = *event {
            self.0.retain(|&key| Some(key) != either_side(stroke));
            self.0.extend(either_side(stroke).filter(|_| matches!(event, Event::Press(_))));
        }
    }

    pub fn includes(&self, chord: &[Scancode]) -> bool {
        chord.iter().all(|key| self.0.contains(key))
    }
}
