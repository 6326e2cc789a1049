//! The register interface of INT 16h.

use super::registers::pair;
use super::{Bios, CallStatus, KeyCode, Registers};
use crate::hardware::devices::KEYBOARD_DATA;
use crate::hardware::keyboard::SET_TYPEMATIC;

const READ: u8 = 0x00;
const PEEK: u8 = 0x01;
const SHIFT_STATE: u8 = 0x02;
const TYPEMATIC: u8 = 0x03;
const SET_RATE: u8 = 0x05;
const STORE: u8 = 0x05;
/// The first three functions again, for the 101-key keyboard.
const READ_ENHANCED: u8 = 0x10;
const PEEK_ENHANCED: u8 = 0x11;
const SHIFT_STATE_ENHANCED: u8 = 0x12;

impl Bios<'_> {
    pub(super) fn keyboard_call(&mut self, registers: &mut Registers) -> CallStatus {
        let function = registers.ah();
        match function {
            READ | READ_ENHANCED if self.peek_key().is_none() => return CallStatus::Wait,
            READ | PEEK | READ_ENHANCED | PEEK_ENHANCED => {
                let key =
                    if matches!(function, READ | READ_ENHANCED) { self.read_key() } else { self.peek_key() };
                let key = key.map(|key| if function < READ_ENHANCED { key.compatible() } else { key });
                registers.zero = key.is_none();
                registers.ax = key.map_or(registers.ax, |key| pair(key.scan, key.character));
            }
            SHIFT_STATE => registers.set_al(self.shift_state() as u8),
            TYPEMATIC if registers.al() == SET_RATE => {
                let [delay, rate] = registers.bx.to_be_bytes();
                self.bus.write_port(KEYBOARD_DATA, SET_TYPEMATIC);
                self.bus.write_port(KEYBOARD_DATA, (delay & 3) << 5 | rate & 0x1F);
            }
            STORE => {
                let [scan, character] = registers.cx.to_be_bytes();
                registers.set_al(u8::from(!self.store_key(KeyCode { scan, character })));
            }
            SHIFT_STATE_ENHANCED => registers.ax = self.shift_state(),
            // Programs call further numbers to detect resident programs, so those are not reported as unknown.
            _ => {}
        }
        CallStatus::Done
    }
}
