//! The driver's settings, which programs can also save and restore.

use super::screen::{Pair, VirtualScreen};
use crate::hardware::cpu::FarPointer;
use serde::{Deserialize, Serialize};

/// An inclusive range.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub first: i16,
    pub last: i16,
}

impl Span {
    /// The ends may come in either order.
    pub fn between(one: u16, other: u16) -> Self {
        let (one, other) = (one as i16, other as i16);
        Self { first: one.min(other), last: one.max(other) }
    }

    pub fn all_of(screen: &VirtualScreen) -> Pair<Self> {
        screen.size.map(|size| Self { first: 0, last: size - 1 })
    }

    pub fn clamp(self, value: i16) -> i16 {
        value.min(self.last).max(self.first)
    }
}

/// A program's routine, and the events that it is called for.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    pub mask: u16,
    pub address: FarPointer,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum TextShape {
    /// The cell is ANDed with the first word and XORed with the second.
    Masks(u16, u16),
    /// The adapter's own cursor, from the first scan line to the second.
    Cursor(u16, u16),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GraphicShape {
    pub hot_spot: Pair<i8>,
    /// The picture is ANDed with these rows, and XORed with the next.
    pub keep: [u16; 16],
    pub flip: [u16; 16],
}

/// The white pixels of an arrow that points to the upper left.
const ARROW: [u16; 16] = [
    0x0000, 0x4000, 0x6000, 0x7000, 0x7800, 0x7C00, 0x7E00, 0x7F00, 0x7F80, 0x7C00, 0x6C00, 0x4600, 0x0600,
    0x0300, 0x0300, 0x0000,
];

impl GraphicShape {
    /// The arrow with a black outline.
    fn arrow() -> Self {
        let keep = std::array::from_fn(|row| {
            let near = ARROW[row.saturating_sub(1)] | ARROW[row] | ARROW[(row + 1).min(15)];
            !(near | near << 1 | near >> 1)
        });
        Self { hot_spot: [0, 0], keep, flip: ARROW }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub is_enabled: bool,
    pub position: Pair,
    pub range: Pair<Span>,
    /// The pointer is visible when this is 0.
    pub times_hidden: u16,
    /// If false, the program draws its own pointer.
    pub was_ever_shown: bool,
    pub exclusion: Option<Pair<Span>>,
    pub text_shape: TextShape,
    pub graphic_shape: GraphicShape,
    pub page: u16,
    pub mickeys_per_8_pixels: Pair<u16>,
    pub handler: Handler,
    /// These are for events while Shift, Ctrl or Alt is held.
    pub shifted_handlers: [Handler; 3],
    /// Horizontal, vertical, and the double-speed threshold. This and the next two settings are stored but
    /// have no effect, since the pointer follows the host's.
    pub sensitivity: [u16; 3],
    pub acceleration_profile: u16,
    pub interrupt_rate: u16,
}

impl Settings {
    pub fn new(screen: &VirtualScreen) -> Self {
        Self {
            is_enabled: true,
            position: screen.size.map(|size| size / 2),
            range: Span::all_of(screen),
            times_hidden: 1,
            was_ever_shown: false,
            exclusion: None,
            text_shape: TextShape::Masks(0x77FF, 0x7700),
            graphic_shape: GraphicShape::arrow(),
            page: 0,
            mickeys_per_8_pixels: [8, 16],
            handler: Handler::default(),
            shifted_handlers: [Handler::default(); 3],
            sensitivity: [50; 3],
            acceleration_profile: 1,
            interrupt_rate: 1,
        }
    }

    pub fn move_to(&mut self, position: Pair) {
        self.position = [0, 1].map(|axis| self.range[axis].clamp(position[axis]));
    }
}
