//! The functions for an operating system, which can lock them with a key. There are no alternate register sets.

use super::maps::{ALL_WINDOWS, saved_size};
use super::{ALTERNATE_REGISTERS, Ems, EmsError, HARDWARE, SYSTEM_FUNCTIONS, target};
use crate::bios::Registers;
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;
use crate::hardware::memory::PAGE_SIZE;
use serde::{Deserialize, Serialize};

// The subfunctions of ALTERNATE_REGISTERS.
const GET_SET: u8 = 0;
const SELECT_SET: u8 = 1;
const SAVE_AREA_SIZE: u8 = 2;
const ALLOCATE_SET: u8 = 3;
const FREE_SET: u8 = 4;
const ALLOCATE_DMA_SET: u8 = 5;
const ENABLE_DMA: u8 = 6;
const FREE_DMA_SET: u8 = 8;
// The subfunctions of SYSTEM_FUNCTIONS.
const DISABLE: u8 = 1;
const RETURN_KEY: u8 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SystemAccess {
    key: Option<(u16, u16)>,
    is_disabled: bool,
    /// Where the operating system keeps the map of register set 0.
    save_area: FarPointer,
}

impl Ems {
    pub(super) fn system_call(&mut self, registers: &mut Registers, bus: &mut Bus) -> Result<(), EmsError> {
        let (context_size, set) = (saved_size(ALL_WINDOWS.len() as u16).into(), registers.bx as u8);
        match (registers.ah(), registers.al()) {
            (SYSTEM_FUNCTIONS, function @ ..=RETURN_KEY) => self.switch_access(function, registers, bus)?,
            (HARDWARE | ALTERNATE_REGISTERS, _) if self.system.is_disabled => {
                return Err(EmsError::AccessDenied);
            }
            (HARDWARE, _) => {
                // A page in paragraphs, the alternate sets, a saved map in bytes, the DMA sets and their mode.
                let words = [(PAGE_SIZE / 16) as u16, 0, context_size, 0, 0];
                bus.poke_bytes(target(registers).linear(), words.map(u16::to_le_bytes).as_flattened());
            }
            (ALTERNATE_REGISTERS, GET_SET) => {
                let area = self.system.save_area;
                if area != FarPointer::default() {
                    self.save(&ALL_WINDOWS, area, bus);
                }
                *registers =
                    Registers { es: area.segment, di: area.offset, bx: registers.bx & 0xFF00, ..*registers };
            }
            (ALTERNATE_REGISTERS, SAVE_AREA_SIZE) => registers.dx = context_size,
            (ALTERNATE_REGISTERS, ALLOCATE_SET | ALLOCATE_DMA_SET) => registers.bx &= 0xFF00,
            (ALTERNATE_REGISTERS, ..=FREE_DMA_SET) if set != 0 => return Err(EmsError::NoAlternateSets),
            (ALTERNATE_REGISTERS, SELECT_SET) => {
                self.system.save_area = target(registers);
                if self.system.save_area != FarPointer::default() {
                    self.restore(self.system.save_area, bus)?;
                }
            }
            (ALTERNATE_REGISTERS, FREE_SET | ENABLE_DMA..=FREE_DMA_SET) => {}
            _ => return Err(EmsError::NoSuchSubfunction),
        }
        Ok(())
    }

    /// The first caller gets the key in BX and CX, and later ones must give it.
    fn switch_access(&mut self, function: u8, registers: &mut Registers, bus: &Bus) -> Result<(), EmsError> {
        match self.system.key {
            Some(key) if key == (registers.bx, registers.cx) => {}
            None if function != RETURN_KEY => {
                let clocks = bus.now().clocks();
                registers.bx = clocks as u16;
                registers.cx = (clocks >> 16) as u16;
            }
            _ => return Err(EmsError::AccessDenied),
        }
        self.system.key = (function != RETURN_KEY).then_some((registers.bx, registers.cx));
        self.system.is_disabled = function == DISABLE;
        Ok(())
    }
}
