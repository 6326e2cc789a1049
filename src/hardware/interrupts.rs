//! The 8259A interrupt controller.

use serde::{Deserialize, Serialize};

pub const TIMER_LINE: u8 = 0;
pub const KEYBOARD_LINE: u8 = 1;
/// The AT's second controller is wired to this line of the first.
pub const CASCADE_LINE: u8 = 2;
pub const MOUSE_LINE: u8 = 3;
pub const SERIAL_LINE: u8 = 4;
/// IRQ 8, on the second controller.
pub const CLOCK_LINE: u8 = 0;
/// IRQ 13.
pub const X87_LINE: u8 = 5;
pub const COMMAND_PORT: u16 = 0x20;
pub const SECOND_COMMAND_PORT: u16 = 0xA0;
pub const SECOND_MASK_PORT: u16 = 0xA1;
pub const END_OF_INTERRUPT: u8 = 0x20;

// At the command port.
const INITIALISE: u8 = 0x10;
const WANTS_MODE_WORD: u8 = 0x01;
const IS_SINGLE: u8 = 0x02;
const SELECT: u8 = 0x08;
const SELECT_REGISTER: u8 = 0x02;
const SELECT_IN_SERVICE: u8 = 0x01;
const POLL: u8 = 0x04;
const SET_SPECIAL_MASK: u8 = 0x40;
const SPECIAL_MASK: u8 = 0x20;
const SPECIFIC: u8 = 0x40;
const ROTATE: u8 = 0x80;
// In the mode word.
const AUTOMATIC_END: u8 = 0x02;

/// What the data port takes next.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Expecting {
    #[default]
    Mask,
    Vector {
        has_cascade: bool,
        has_mode: bool,
    },
    Cascade {
        has_mode: bool,
    },
    Mode,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct InterruptController {
    requests: u8,
    in_service: u8,
    mask: u8,
    first_vector: u8,
    expecting: Expecting,
    reads_in_service: bool,
    is_polled: bool,
    ends_automatically: bool,
    /// In this mode a masked line that is in service does not block other lines.
    has_special_mask: bool,
    /// The line of the highest priority. The others follow it in a ring.
    #[serde(default)]
    first_line: u8,
    #[serde(default)]
    rotates_automatically: bool,
}

impl InterruptController {
    /// As the BIOS leaves it.
    pub fn new(first_vector: u8) -> Self {
        Self { first_vector, ..Self::default() }
    }

    pub fn raise(&mut self, line: u8) {
        self.requests |= 1 << line;
    }

    pub fn lower(&mut self, line: u8) {
        self.requests &= !(1 << line);
    }

    pub fn is_raised(&self, line: u8) -> bool {
        self.requests >> line & 1 != 0
    }

    pub fn is_masked(&self, line: u8) -> bool {
        self.mask >> line & 1 != 0
    }

    pub fn mask(&mut self, line: u8) {
        self.mask |= 1 << line;
    }

    pub fn is_in_service(&self, line: u8) -> bool {
        self.in_service >> line & 1 != 0
    }

    /// The requests that are not masked, and have higher priority than all that are in service.
    fn deliverable(&self) -> u8 {
        let blocking = self.blocking().rotate_right(self.first_line.into());
        let before_all = (blocking & blocking.wrapping_neg()).wrapping_sub(1);
        self.requests & !self.mask & before_all.rotate_left(self.first_line.into())
    }

    fn blocking(&self) -> u8 {
        if self.has_special_mask { self.in_service & !self.mask } else { self.in_service }
    }

    /// The one of `lines` that has the highest priority.
    fn highest(&self, lines: u8) -> Option<u8> {
        let rank = lines.rotate_right(self.first_line.into()).trailing_zeros() as u8;
        (lines != 0).then(|| rank.wrapping_add(self.first_line) % 8)
    }

    /// The processor's interrupt pin.
    pub fn has_request(&self) -> bool {
        self.deliverable() != 0
    }

    /// Puts the request of highest priority in service, and returns its vector.
    pub fn acknowledge(&mut self) -> Option<u8> {
        let line = self.highest(self.deliverable())?;
        self.lower(line);
        if !self.ends_automatically {
            self.in_service |= 1 << line;
        } else if self.rotates_automatically {
            self.first_line = (line + 1) % 8;
        }
        Some(self.first_vector | line)
    }

    /// For a handler that takes no time: acknowledges and ends a line's request, if it could be delivered.
    pub fn take(&mut self, line: u8) -> bool {
        let is_deliverable = self.deliverable() >> line & 1 != 0;
        if is_deliverable {
            self.lower(line);
        }
        is_deliverable
    }

    pub fn read(&mut self, port: u16) -> u8 {
        if std::mem::take(&mut self.is_polled) {
            return self.acknowledge().map_or(0, |vector| 0x80 | vector & 7);
        }
        match port & 1 {
            1 => self.mask,
            _ if self.reads_in_service => self.in_service,
            _ => self.requests,
        }
    }

    pub fn write(&mut self, port: u16, byte: u8) {
        if port & 1 == 0 { self.write_command(byte) } else { self.write_data(byte) }
    }

    fn write_command(&mut self, byte: u8) {
        let has = |bits: u8| byte & bits != 0;
        if has(INITIALISE) {
            let expecting =
                Expecting::Vector { has_cascade: !has(IS_SINGLE), has_mode: has(WANTS_MODE_WORD) };
            *self = Self { expecting, ..Self::new(self.first_vector) };
        } else if has(SELECT) {
            self.is_polled = has(POLL);
            if has(SELECT_REGISTER) {
                self.reads_in_service = has(SELECT_IN_SERVICE);
            }
            if has(SET_SPECIAL_MASK) {
                self.has_special_mask = has(SPECIAL_MASK);
            }
        } else if has(END_OF_INTERRUPT | SPECIFIC) {
            let line = if has(SPECIFIC) { Some(byte & 7) } else { self.highest(self.blocking()) };
            let Some(line) = line else { return };
            if has(END_OF_INTERRUPT) {
                self.in_service &= !(1 << line);
            }
            if has(ROTATE) {
                self.first_line = (line + 1) % 8;
            }
        } else {
            self.rotates_automatically = has(ROTATE);
        }
    }

    fn write_data(&mut self, byte: u8) {
        match self.expecting {
            Expecting::Mask => self.mask = byte,
            Expecting::Vector { .. } => self.first_vector = byte & !7,
            Expecting::Cascade { .. } => {}
            Expecting::Mode => self.ends_automatically = byte & AUTOMATIC_END != 0,
        }
        self.expecting = match self.expecting {
            Expecting::Vector { has_cascade: true, has_mode } => Expecting::Cascade { has_mode },
            Expecting::Vector { has_mode: true, .. } | Expecting::Cascade { has_mode: true } => {
                Expecting::Mode
            }
            _ => Expecting::Mask,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_in_service_holds_back_itself_and_later_ones() {
        let mut controller = InterruptController::new(8);
        controller.raise(1);
        assert_eq!(controller.acknowledge(), Some(9));
        for line in [0, 1, 4] {
            controller.raise(line);
        }
        assert_eq!([controller.acknowledge(), controller.acknowledge()], [Some(8), None]);
        controller.write(0x20, END_OF_INTERRUPT);
        assert_eq!(controller.acknowledge(), None);
        controller.write(0x20, 0x61);
        assert_eq!(controller.acknowledge(), Some(9));
    }

    #[test]
    fn a_masked_request_waits_and_can_be_read() {
        let mut controller = InterruptController::new(8);
        controller.write(0x21, 1);
        controller.raise(0);
        assert_eq!((controller.has_request(), controller.read(0x20)), (false, 1));
        controller.write(0x21, 0);
        assert_eq!(controller.acknowledge(), Some(8));
        controller.write(0x20, 0x0B);
        assert_eq!(controller.read(0x20), 1);
    }

    #[test]
    fn rotation_gives_a_line_the_lowest_priority() {
        let mut controller = InterruptController::new(8);
        controller.write(0x20, 0xC0);
        for line in [0, 1] {
            controller.raise(line);
        }
        assert_eq!([controller.acknowledge(), controller.acknowledge()], [Some(9), None]);
        controller.write(0x20, 0xA0);
        controller.raise(1);
        assert_eq!(controller.acknowledge(), Some(8));
    }

    #[test]
    fn initialising_moves_the_vectors() {
        let mut controller = InterruptController::new(8);
        for (port, byte) in [(0x20, 0x11), (0x21, 0x50), (0x21, 0x04), (0x21, 0x03), (0x21, 0xFC)] {
            controller.write(port, byte);
        }
        for _ in 0..2 {
            controller.raise(1);
            assert_eq!(controller.acknowledge(), Some(0x51));
        }
        assert_eq!(controller.read(0x21), 0xFC);
    }
}
