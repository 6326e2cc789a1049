//! INT 14h: COM1, a byte at a time.

use super::registers::pair;
use super::{Bios, CallStatus, Registers};
use crate::hardware::serial::{
    BASE_BAUD, COM1, DATA_READY, DIVISOR_LATCH, HOLDING_EMPTY, LINE_CONTROL, LINE_STATUS, MODEM_STATUS,
};

const INITIALISE: u8 = 0x00;
const SEND: u8 = 0x01;
const RECEIVE: u8 = 0x02;
const STATUS: u8 = 0x03;
const TIMED_OUT: u16 = 0x8000;

impl Bios<'_> {
    pub(super) fn serial_call(&mut self, registers: &mut Registers) -> CallStatus {
        let byte = registers.al();
        match registers.ah() {
            // Only COM1 is fitted.
            _ if registers.dx != 0 => registers.ax = TIMED_OUT,
            INITIALISE => {
                self.configure_serial(byte);
                registers.ax = self.serial_status();
            }
            SEND if !self.send_serial(byte) => return CallStatus::Wait,
            SEND => registers.ax = pair(self.bus.read_port(LINE_STATUS), byte),
            RECEIVE => match self.receive_serial() {
                Some(byte) => registers.ax = byte.into(),
                None => return CallStatus::Wait,
            },
            STATUS => registers.ax = self.serial_status(),
            _ => return CallStatus::Unknown,
        }
        CallStatus::Done
    }

    /// `settings` holds the baud rate in bits 5-7 and the line control bits below.
    fn configure_serial(&mut self, settings: u8) {
        let baud = [110, 150, 300, 600, 1200, 2400, 4800, 9600][usize::from(settings >> 5)];
        let [low, high] = ((BASE_BAUD / baud) as u16).to_le_bytes();
        for (port, byte) in [(LINE_CONTROL, DIVISOR_LATCH), (COM1, low), (COM1 + 1, high)] {
            self.bus.write_port(port, byte);
        }
        self.bus.write_port(LINE_CONTROL, settings & 0x1F);
    }

    /// The line status in the high byte and the modem status in the low one.
    fn serial_status(&mut self) -> u16 {
        u16::from_be_bytes([self.bus.read_port(LINE_STATUS), self.bus.read_port(MODEM_STATUS)])
    }

    /// Sends `byte` if the transmitter has room for it.
    pub fn send_serial(&mut self, byte: u8) -> bool {
        let has_room = self.bus.read_port(LINE_STATUS) & HOLDING_EMPTY != 0;
        if has_room {
            self.bus.write_port(COM1, byte);
        }
        has_room
    }

    pub fn is_serial_idle(&mut self) -> bool {
        self.bus.devices.serial.is_drained()
    }

    pub fn has_serial_input(&mut self) -> bool {
        self.bus.read_port(LINE_STATUS) & DATA_READY != 0
    }

    pub fn receive_serial(&mut self) -> Option<u8> {
        self.has_serial_input().then(|| self.bus.read_port(COM1))
    }
}
