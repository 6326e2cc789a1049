//! Extended memory, XMS 3.0 on a 286: extended memory blocks and the high memory area.

use crate::bios::Registers;
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;
use crate::hardware::devices::{PORT_A, PORT_A_A20};
use crate::hardware::memory::{ADDRESS_SPACE, linear};
use serde::{Deserialize, Serialize};

const TOTAL_KB: u16 = 4_096;
const HANDLES: usize = 32;

const VERSION: u8 = 0x00;
const REQUEST_HIGH_AREA: u8 = 0x01;
const RELEASE_HIGH_AREA: u8 = 0x02;
const ENABLE_A20: u8 = 0x03;
const DISABLE_A20: u8 = 0x04;
const LOCAL_ENABLE_A20: u8 = 0x05;
const LOCAL_DISABLE_A20: u8 = 0x06;
const QUERY_A20: u8 = 0x07;
const QUERY_FREE: u8 = 0x08;
const ALLOCATE: u8 = 0x09;
const FREE: u8 = 0x0A;
const MOVE: u8 = 0x0B;
const LOCK: u8 = 0x0C;
const UNLOCK: u8 = 0x0D;
const HANDLE_INFORMATION: u8 = 0x0E;
const RESIZE: u8 = 0x0F;
const REQUEST_UPPER_BLOCK: u8 = 0x10;

/// The error codes, returned in BL.
#[derive(Clone, Copy)]
enum XmsError {
    NotImplemented = 0x80,
    HighAreaInUse = 0x91,
    HighAreaNotAllocated = 0x93,
    OutOfMemory = 0xA0,
    OutOfHandles,
    InvalidHandle,
    InvalidSourceHandle,
    InvalidSourceOffset,
    InvalidTargetHandle,
    InvalidTargetOffset,
    InvalidLength,
    NotLocked = 0xAA,
    Locked,
    TooManyLocks,
    NoUpperBlocks = 0xB1,
}

/// For a bad handle and a bad offset in a move.
const SOURCE_ERRORS: [XmsError; 2] = [XmsError::InvalidSourceHandle, XmsError::InvalidSourceOffset];
const TARGET_ERRORS: [XmsError; 2] = [XmsError::InvalidTargetHandle, XmsError::InvalidTargetOffset];

#[derive(Clone, Serialize, Deserialize)]
struct Block {
    kb: u16,
    /// The block's bytes up to the last one written. The rest reads as zeros.
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    locks: u8,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Xms {
    /// Handle 1 is the first.
    blocks: [Option<Block>; HANDLES],
    is_high_area_taken: bool,
    is_a20_open: bool,
    local_a20_openings: u16,
}

impl Xms {
    pub fn is_valid(&self) -> bool {
        self.blocks.iter().flatten().map(|block| u32::from(block.kb)).sum::<u32>() <= TOTAL_KB.into()
    }

    /// Returns the cycles that the work has taken.
    pub fn call(&mut self, registers: &mut Registers, bus: &mut Bus) -> u64 {
        let function = registers.ah();
        let length = if function == MOVE { bus.peek_long(linear(registers.ds, registers.si)) } else { 0 };
        let result = self.dispatch(function, registers, bus);
        registers.ax = result.unwrap_or(0);
        if let Err(error) = result {
            registers.bx = registers.bx & 0xFF00 | error as u16;
        }
        result.map_or(0, |_| 2 * u64::from(length))
    }

    /// Returns AX, which is usually 1.
    fn dispatch(&mut self, function: u8, registers: &mut Registers, bus: &mut Bus) -> Result<u16, XmsError> {
        match function {
            VERSION => {
                registers.bx = 0x0300;
                registers.dx = 1;
                return Ok(0x0300);
            }
            REQUEST_HIGH_AREA if self.is_high_area_taken => return Err(XmsError::HighAreaInUse),
            RELEASE_HIGH_AREA if !self.is_high_area_taken => return Err(XmsError::HighAreaNotAllocated),
            REQUEST_HIGH_AREA | RELEASE_HIGH_AREA => self.is_high_area_taken = function == REQUEST_HIGH_AREA,
            ENABLE_A20..=LOCAL_DISABLE_A20 => self.switch_a20(function, bus),
            QUERY_A20 => {
                registers.bx &= 0xFF00;
                return Ok(bus.memory.is_a20_open().into());
            }
            QUERY_FREE => {
                registers.dx = self.free_kb();
                registers.bx &= 0xFF00;
                return if registers.dx == 0 { Err(XmsError::OutOfMemory) } else { Ok(registers.dx) };
            }
            ALLOCATE => {
                let kb = std::mem::take(&mut registers.dx);
                registers.dx = self.allocate(kb)?;
            }
            MOVE => self.copy(FarPointer::new(registers.ds, registers.si), bus)?,
            FREE | LOCK..=RESIZE => self.change_block(function, registers)?,
            REQUEST_UPPER_BLOCK => {
                registers.dx = 0;
                return Err(XmsError::NoUpperBlocks);
            }
            _ => return Err(XmsError::NotImplemented),
        }
        Ok(1)
    }

    fn switch_a20(&mut self, function: u8, bus: &mut Bus) {
        match function {
            ENABLE_A20 | DISABLE_A20 => self.is_a20_open = function == ENABLE_A20,
            LOCAL_ENABLE_A20 => self.local_a20_openings = self.local_a20_openings.saturating_add(1),
            _ => self.local_a20_openings = self.local_a20_openings.saturating_sub(1),
        }
        bus.write_port(PORT_A, u8::from(self.is_a20_open || self.local_a20_openings > 0) * PORT_A_A20);
    }

    fn free_kb(&self) -> u16 {
        TOTAL_KB - self.blocks.iter().flatten().map(|block| block.kb).sum::<u16>()
    }

    fn allocate(&mut self, kb: u16) -> Result<u16, XmsError> {
        if kb > self.free_kb() {
            return Err(XmsError::OutOfMemory);
        }
        let index = self.blocks.iter().position(Option::is_none).ok_or(XmsError::OutOfHandles)?;
        self.blocks[index] = Some(Block { kb, bytes: Vec::new(), locks: 0 });
        Ok(index as u16 + 1)
    }

    fn block(&mut self, handle: u16) -> Option<&mut Block> {
        self.blocks.get_mut(usize::from(handle.checked_sub(1)?))?.as_mut()
    }

    fn change_block(&mut self, function: u8, registers: &mut Registers) -> Result<(), XmsError> {
        let (handle, free_kb) = (registers.dx, self.free_kb());
        let free_handles = self.blocks.iter().filter(|block| block.is_none()).count() as u8;
        let earlier_blocks = self.blocks.iter().take(usize::from(handle).saturating_sub(1));
        let kb_before: u16 = earlier_blocks.flatten().map(|block| block.kb).sum();
        let block = self.block(handle).ok_or(XmsError::InvalidHandle)?;
        match function {
            LOCK => {
                block.locks = block.locks.checked_add(1).ok_or(XmsError::TooManyLocks)?;
                // Real mode cannot reach this address, so nothing has to be there.
                let address = ADDRESS_SPACE as u32 + u32::from(kb_before) * 1_024;
                registers.dx = (address >> 16) as u16;
                registers.bx = address as u16;
            }
            UNLOCK => block.locks = block.locks.checked_sub(1).ok_or(XmsError::NotLocked)?,
            HANDLE_INFORMATION => {
                registers.bx = u16::from_be_bytes([block.locks, free_handles]);
                registers.dx = block.kb;
            }
            _ if block.locks > 0 => return Err(XmsError::Locked),
            RESIZE if registers.bx > block.kb + free_kb => return Err(XmsError::OutOfMemory),
            RESIZE => {
                block.kb = registers.bx;
                block.bytes.truncate(usize::from(block.kb) * 1_024);
            }
            _ => self.blocks[usize::from(handle) - 1] = None,
        }
        Ok(())
    }

    /// The handle and offset of a move's source or target. With handle 0 the offset is a linear address.
    fn move_operand(
        &mut self,
        bus: &Bus,
        at: FarPointer,
        length: usize,
        errors: [XmsError; 2],
    ) -> Result<(u16, usize), XmsError> {
        let (handle, offset) = (bus.peek_word(at.linear()), at.plus(2));
        let (start, size) = if handle == 0 {
            (bus.peek_pointer(offset.linear()).linear() as usize, ADDRESS_SPACE)
        } else {
            let kb = self.block(handle).ok_or(errors[0])?.kb;
            (bus.peek_long(offset.linear()) as usize, usize::from(kb) * 1_024)
        };
        match size.checked_sub(start) {
            None => Err(errors[1]),
            Some(room) if length > room => Err(XmsError::InvalidLength),
            Some(_) => Ok((handle, start)),
        }
    }

    fn copy(&mut self, request: FarPointer, bus: &mut Bus) -> Result<(), XmsError> {
        let length = bus.peek_long(request.linear()) as usize;
        let (source, from) = self.move_operand(bus, request.plus(4), length, SOURCE_ERRORS)?;
        let (target, to) = self.move_operand(bus, request.plus(10), length, TARGET_ERRORS)?;
        if !length.is_multiple_of(2) {
            return Err(XmsError::InvalidLength);
        }
        let mut bytes = match self.block(source) {
            Some(block) => block.bytes.iter().skip(from).take(length).copied().collect(),
            None => bus.peek_bytes(from as u32, length),
        };
        bytes.resize(length, 0);
        match self.block(target) {
            Some(block) => {
                block.bytes.resize(block.bytes.len().max(to + length), 0);
                block.bytes[to..to + length].copy_from_slice(&bytes);
            }
            None => bus.poke_bytes(to as u32, &bytes),
        }
        Ok(())
    }
}
