//! The hotkeys. None uses Alt, and F1 to F10 with at most one modifier go to the program.

use crate::hardware::keyboard::Scancode;
use crate::machine::Keystroke;

const F7: Scancode = Scancode::plain(0x41);
const F8: Scancode = Scancode::plain(0x42);
const F9: Scancode = Scancode::plain(0x43);
pub const REWIND_KEY: Scancode = Scancode::plain(0x44);
const F11: Scancode = Scancode::plain(0x57);
const F12: Scancode = Scancode::plain(0x58);
const INSERT: Scancode = Scancode::grey(0x52);

/// The keys that are down. A right-hand modifier counts as the left-hand one.
#[derive(Default)]
pub struct HeldKeys(Vec<Scancode>);

impl HeldKeys {
    pub fn either_side(stroke: Keystroke) -> Option<Scancode> {
        Some(match stroke.key()? {
            Scancode::RIGHT_CTRL => Scancode::CTRL,
            Scancode::RIGHT_SHIFT => Scancode::SHIFT,
            Scancode::RIGHT_ALT => Scancode::ALT,
            key => key,
        })
    }

    pub fn set(&mut self, stroke: Keystroke, is_down: bool) {
        let key = Self::either_side(stroke);
        self.0.retain(|&held| Some(held) != key);
        self.0.extend(key.filter(|_| is_down));
    }

    pub fn includes(&self, chord: &[Scancode]) -> bool {
        chord.iter().all(|key| self.0.contains(key))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hotkey {
    Menu,
    Fullscreen,
    Screenshot,
    Paste,
    Mute,
    Slower,
    Faster,
    Save,
    Load,
    Rewind,
    Swap,
    Capture,
    CarryOver,
}

impl Hotkey {
    pub fn of(stroke: Keystroke, held: &HeldKeys) -> Option<Self> {
        let (ctrl, shift) = (held.includes(&[Scancode::CTRL]), held.includes(&[Scancode::SHIFT]));
        let Keystroke::Key(key) = stroke else { return None };
        match (key, ctrl, shift) {
            (F7, true, true) => Some(Self::Capture),
            (F8, true, true) => Some(Self::Swap),
            (F9, true, true) => Some(Self::CarryOver),
            (REWIND_KEY, true, true) => Some(Self::Rewind),
            (F11, true, true) => Some(Self::Load),
            (F12, true, true) => Some(Self::Save),
            (F11, false, true) => Some(Self::Slower),
            (F12, false, true) => Some(Self::Faster),
            (F11, false, false) => Some(Self::Fullscreen),
            (F12, false, false) => Some(Self::Screenshot),
            (F11, true, false) => Some(Self::Mute),
            (F12, true, false) => Some(Self::Menu),
            (INSERT, _, true) => Some(Self::Paste),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Menu => "Ctrl+F12",
            Self::Fullscreen => "F11",
            Self::Screenshot => "F12",
            Self::Paste => "Shift+Ins",
            Self::Mute => "Ctrl+F11",
            Self::Slower => "Shift+F11",
            Self::Faster => "Shift+F12",
            Self::Save => "Ctrl+Shift+F12",
            Self::Load => "Ctrl+Shift+F11",
            Self::Rewind => "Ctrl+Shift+F10",
            Self::CarryOver => "Ctrl+Shift+F9",
            Self::Swap => "Ctrl+Shift+F8",
            Self::Capture => "Ctrl+Shift+F7",
        }
    }

    /// Whether it would disturb a script.
    pub fn changes_run(self) -> bool {
        !matches!(self, Self::Menu | Self::Fullscreen | Self::Screenshot | Self::Mute | Self::Save)
    }
}
