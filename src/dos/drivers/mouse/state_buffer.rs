//! The buffer in which a program keeps the driver's settings, between functions 16h and 17h.
//!
//! The buffer lies in the program's memory and so ends up in saved states. Its layout must not change.

use super::screen::Pair;
use super::settings::{Handler, Settings, Span, TextShape};

/// Enough for the settings at their longest.
pub const SIZE: usize = 256;
const SIGNATURE: &[u8] = b"b8M1";

pub fn encode(mut settings: Settings) -> Vec<u8> {
    let mut bytes = SIGNATURE.to_vec();
    Transfer::Save(&mut bytes).settings(&mut settings);
    bytes.resize(SIZE, 0);
    bytes
}

/// Leaves `settings` unchanged if `bytes` do not begin with the signature.
pub fn decode(bytes: &[u8], settings: &mut Settings) {
    if let Some(rest) = bytes.strip_prefix(SIGNATURE) {
        Transfer::Restore(rest.iter()).settings(settings);
    }
}

/// Copies each field to the buffer or from it, so that one list of fields serves both directions.
enum Transfer<'a> {
    Save(&'a mut Vec<u8>),
    Restore(std::slice::Iter<'a, u8>),
}

impl Transfer<'_> {
    /// Returns `value` when saving, and the buffer's next byte when restoring. So do the other methods.
    fn byte(&mut self, value: u8) -> u8 {
        match self {
            Self::Save(bytes) => *bytes.push_mut(value),
            Self::Restore(bytes) => bytes.next().copied().unwrap_or(0),
        }
    }

    fn flag(&mut self, value: bool) -> bool {
        self.byte(value.into()) != 0
    }

    /// Unsigned LEB128: seven bits to a byte, and the top bit is set if another byte follows.
    fn word(&mut self, value: u16) -> u16 {
        let mut word = 0;
        for shift in [0, 7, 14] {
            let rest = value >> shift;
            let byte = self.byte(if rest < 0x80 { rest as u8 } else { rest as u8 | 0x80 });
            word |= u16::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                break;
            }
        }
        word
    }

    /// Zigzag encoding, which has the sign in the lowest bit.
    fn signed(&mut self, value: i16) -> i16 {
        let word = self.word(((value << 1) ^ (value >> 15)).cast_unsigned());
        (word >> 1).cast_signed() ^ -(word & 1).cast_signed()
    }

    fn spans(&mut self, spans: Pair<Span>) -> Pair<Span> {
        spans.map(|span| Span { first: self.signed(span.first), last: self.signed(span.last) })
    }

    fn handler(&mut self, mut handler: Handler) -> Handler {
        handler.mask = self.word(handler.mask);
        handler.address.segment = self.word(handler.address.segment);
        handler.address.offset = self.word(handler.address.offset);
        handler
    }

    fn settings(&mut self, settings: &mut Settings) {
        settings.is_enabled = self.flag(settings.is_enabled);
        settings.position = settings.position.map(|value| self.signed(value));
        settings.range = self.spans(settings.range);
        settings.times_hidden = self.word(settings.times_hidden);
        settings.was_ever_shown = self.flag(settings.was_ever_shown);
        let has_exclusion = self.flag(settings.exclusion.is_some());
        settings.exclusion = has_exclusion.then(|| self.spans(settings.exclusion.unwrap_or(settings.range)));
        let (TextShape::Masks(first, second) | TextShape::Cursor(first, second)) = settings.text_shape;
        let is_cursor = self.flag(matches!(settings.text_shape, TextShape::Cursor(..)));
        let text_shape = if is_cursor { TextShape::Cursor } else { TextShape::Masks };
        settings.text_shape = text_shape(self.word(first), self.word(second));
        let shape = &mut settings.graphic_shape;
        shape.hot_spot = shape.hot_spot.map(|value| self.byte(value.cast_unsigned()).cast_signed());
        shape.keep = shape.keep.map(|row| self.word(row));
        shape.flip = shape.flip.map(|row| self.word(row));
        settings.page = self.word(settings.page);
        settings.mickeys_per_8_pixels = settings.mickeys_per_8_pixels.map(|value| self.word(value));
        settings.handler = self.handler(settings.handler);
        settings.shifted_handlers = settings.shifted_handlers.map(|handler| self.handler(handler));
        settings.sensitivity = settings.sensitivity.map(|value| self.word(value));
        settings.acceleration_profile = self.word(settings.acceleration_profile);
        settings.interrupt_rate = self.word(settings.interrupt_rate);
    }
}
