//! INT 17h, and the printer's port in the data area.

use super::data_area::{EQUIPMENT, PRINTER_PORTS, PRINTER_TIME_OUTS};
use super::{Bios, CallStatus, Registers};
use crate::hardware::parallel::{CONTROL, LPT1, NOT_INITIALISE, SELECT, STATUS, STROBE};

const PRINT: u8 = 0;
const INITIALISE: u8 = 1;
const GET_STATUS: u8 = 2;
const PRINTER_COUNT: u16 = 3;

const TIME_OUT: u8 = 0x01;
const NOT_BUSY: u8 = 0x80;
const WIRED_BITS: u8 = 0xF8;
/// The acknowledge and error lines are low when they are active.
const ACTIVE_LOW: u8 = 0x48;
/// The top two bits of the equipment word count the printer ports.
const ONE_PRINTER: u16 = 0x4000;

impl Bios<'_> {
    pub(super) fn start_printer(&mut self) {
        self.set_word(EQUIPMENT, self.word(EQUIPMENT) | ONE_PRINTER);
        self.set_word(PRINTER_PORTS, LPT1);
        for printer in 0..PRINTER_COUNT {
            self.set_byte(PRINTER_TIME_OUTS + printer, 20);
        }
    }

    /// As in IBM's BIOS, a call for a port that is not in the data area changes no register.
    pub(super) fn printer_call(&mut self, registers: &mut Registers) -> CallStatus {
        let port = if registers.dx < PRINTER_COUNT { self.word(PRINTER_PORTS + 2 * registers.dx) } else { 0 };
        if port == 0 || registers.ah() > GET_STATUS {
            return CallStatus::Done;
        }
        let [status, control] = [STATUS, CONTROL].map(|register| port.wrapping_add(register));
        let (mut failure, mut bits) = (0, WIRED_BITS);
        match registers.ah() {
            PRINT if self.bus.read_port(status) & NOT_BUSY == 0 => failure = TIME_OUT,
            PRINT => {
                self.bus.write_port(port, registers.al());
                self.bus.write_port(control, SELECT | NOT_INITIALISE | STROBE);
                self.bus.write_port(control, SELECT | NOT_INITIALISE);
                // A printer is busy just after a strobe, and some programs send the byte again if it is not.
                bits &= !NOT_BUSY;
            }
            INITIALISE => {
                self.bus.write_port(control, SELECT);
                self.bus.write_port(control, SELECT | NOT_INITIALISE);
            }
            _ => {}
        }
        registers.set_ah((self.bus.read_port(status) & bits ^ ACTIVE_LOW) | failure);
        CallStatus::Done
    }
}
