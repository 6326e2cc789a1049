//! A program's direct access to the hardware.

use super::Pc;
use crate::bios::{Bios, CallStatus, Registers, vector};
use crate::hardware::clock::Time;
use crate::hardware::video::Adapter;
use crate::hardware::{Bus, linear};

impl Pc {
    fn with_bus<T>(&self, act: impl FnOnce(&mut Bus) -> T) -> T {
        let mut board = self.board();
        let result = act(&mut board.bus);
        board.note_external_change();
        result
    }

    /// The video card in the machine.
    pub fn adapter(&self) -> Adapter {
        self.board().bios().adapter()
    }

    /// Starts a tone on the speaker, which ends by itself. The program goes on at once.
    pub fn beep(&self, hz: u32, length: Time) {
        self.board().bios().beep(hz, length);
    }

    /// Reads an I/O port.
    pub fn read_port(&self, port: u16) -> u8 {
        self.with_bus(|bus| bus.read_port(port))
    }

    /// Writes an I/O port.
    pub fn write_port(&self, port: u16, byte: u8) {
        self.with_bus(|bus| bus.write_port(port, byte));
    }

    /// Reads memory. In the planes of a VGA, that loads the latches.
    pub fn peek(&self, segment: u16, offset: u16) -> u8 {
        let mut board = self.board();
        let revision = board.bus.devices.video.revision();
        let byte = board.bus.read(linear(segment, offset));
        if board.bus.devices.video.revision() != revision {
            board.note_external_change();
        }
        byte
    }

    /// Writes memory.
    pub fn poke(&self, segment: u16, offset: u16, byte: u8) {
        self.with_bus(|bus| bus.poke(linear(segment, offset), byte));
    }

    /// Makes a BIOS call, and waits if it does: for a key, or for the serial port.
    pub async fn interrupt(&self, number: u8, registers: Registers) -> Registers {
        self.until(|| {
            self.system().peripherals.key_checks += u64::from(number == vector::KEYS);
            self.try_interrupt(number, registers)
        })
        .await
    }

    /// Returns `None` if the call has to wait.
    pub(crate) fn try_interrupt(&self, number: u8, mut registers: Registers) -> Option<Registers> {
        let answer = self.with_bus(|bus| Bios { bus }.interrupt(number, &mut registers));
        (answer != CallStatus::Wait).then_some(registers)
    }
}
