//! A program's direct way to the hardware.

use super::Pc;
use crate::bios::Registers;
use crate::hardware::clock::Time;
use crate::hardware::linear;
use crate::hardware::video::Adapter;

impl Pc {
    /// The video card in the machine.
    pub fn adapter(&self) -> Adapter {
        self.bios().adapter()
    }

    /// Starts a tone on the speaker, which ends by itself. The program goes on at once.
    pub fn beep(&self, hz: u32, length: Time) {
        self.bios().beep(hz, length);
    }

    /// Reads an I/O port.
    pub fn read_port(&self, port: u16) -> u8 {
        self.bios().bus.read_port(port)
    }

    /// Writes an I/O port.
    pub fn write_port(&self, port: u16, byte: u8) {
        let mut bios = self.bios();
        bios.bus.write_port(port, byte);
        bios.serve_keyboard();
    }

    /// Reads memory.
    pub fn peek(&self, segment: u16, offset: u16) -> u8 {
        self.bios().bus.peek(linear(segment, offset))
    }

    /// Writes memory.
    pub fn poke(&self, segment: u16, offset: u16, byte: u8) {
        self.bios().bus.poke(linear(segment, offset), byte);
    }

    /// Makes a BIOS call, and waits if it does: for a key, or for the serial port.
    pub async fn interrupt(&self, number: u8, registers: Registers) -> Registers {
        self.until(|| {
            let mut system = self.system();
            system.key_checks += u64::from(number == 0x16);
            system.bios.interrupt(number, registers)
        })
        .await
    }
}
