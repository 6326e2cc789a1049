//! Extended memory, XMS 3.0: blocks from the pool, and the high memory area.

use crate::bios::Registers;
use crate::dos::pool::{ADDRESSES, Pool};
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer, Register::*};
use crate::hardware::devices::{PORT_A, PORT_A_A20};
use crate::hardware::memory::ADDRESS_SPACE;
use serde::{Deserialize, Serialize};

const KB: u32 = 1_024;
/// How much of the pool a 286 can have in use.
const BYTES_OF_286: u32 = 4_096 * KB;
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
const QUERY_FREE_32: u8 = 0x88;
const ALLOCATE_32: u8 = 0x89;
const HANDLE_INFORMATION_32: u8 = 0x8E;
const RESIZE_32: u8 = 0x8F;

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
    /// In the pool. An empty block has none.
    #[serde(default)]
    address: Option<u32>,
    /// A state of release 9d4b7c5 has no pool, and holds the contents here, up to the last byte written.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "serde_bytes")]
    bytes: Vec<u8>,
    locks: u8,
}

impl Block {
    fn length(&self) -> u32 {
        u32::from(self.kb) * KB
    }

    fn resize(&mut self, kb: u32, pool: &mut Pool, bus: &mut Bus) -> Result<(), XmsError> {
        let kb = u16::try_from(kb).map_err(|_| XmsError::OutOfMemory)?;
        self.address = match (self.address, u32::from(kb) * KB) {
            (None, 0) => None,
            (Some(address), 0) => {
                pool.free(address);
                None
            }
            (None, length) => Some(pool.allocate(length, KB).ok_or(XmsError::OutOfMemory)?),
            (Some(address), length) => {
                Some(pool.resize(address, length, KB, bus).ok_or(XmsError::OutOfMemory)?)
            }
        };
        self.kb = kb;
        Ok(())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Xms {
    /// Handle 1 is the first.
    blocks: [Option<Block>; HANDLES],
    is_high_area_taken: bool,
    is_a20_open: bool,
    local_a20_openings: u16,
}

/// One call, and what it works on.
struct Call<'a> {
    registers: &'a mut Registers,
    cpu: &'a mut Cpu,
    bus: &'a mut Bus,
    pool: &'a mut Pool,
    /// The bytes that it has copied.
    moved: u32,
}

impl Call<'_> {
    /// The size of the largest free block and of all of them, in KB.
    fn free_kb(&self) -> (u32, u32) {
        let most = if self.cpu.is_486() { u32::MAX } else { BYTES_OF_286 };
        let total = self.pool.free_bytes().min(most.saturating_sub(self.pool.used_bytes()));
        (self.pool.largest_free(KB).min(total) / KB, total / KB)
    }

    fn resize(&mut self, block: &mut Block, kb: u32) -> Result<(), XmsError> {
        let (address, length) = (block.address, block.length());
        if kb > u32::from(block.kb) + self.free_kb().1 {
            return Err(XmsError::OutOfMemory);
        }
        block.resize(kb, self.pool, self.bus)?;
        let Some(start) = block.address else { return Ok(()) };
        if !self.cpu.is_486() {
            // A 286 cannot reach its blocks but through XMS. They start as zeros, and take no time to resize.
            let new = start + length.min(block.length())..start + block.length();
            self.bus.memory.clear_extended(new.start as usize..new.end as usize);
        } else if block.address != address {
            self.moved = length;
        }
        Ok(())
    }
}

impl Xms {
    pub fn is_valid(&self) -> bool {
        let blocks = || self.blocks.iter().flatten();
        blocks().map(Block::length).sum::<u32>() <= ADDRESSES.len() as u32
            && blocks().all(|block| {
                block.bytes.len() <= block.length() as usize
                    && block.address.is_none_or(|address| ADDRESSES.contains(&address))
            })
    }

    /// Moves the blocks of a state that has no pool into one.
    pub fn upgrade(&mut self, pool: &mut Pool, bus: &mut Bus) {
        for block in self.blocks.iter_mut().flatten().filter(|block| block.address.is_none()) {
            block.address = pool.allocate(block.length(), KB);
            let bytes = std::mem::take(&mut block.bytes);
            match block.address {
                Some(address) => bus.poke_bytes(address, &bytes),
                None => block.kb = 0,
            }
        }
    }

    /// Returns the cycles that the work has taken.
    pub fn call(&mut self, registers: &mut Registers, cpu: &mut Cpu, bus: &mut Bus, pool: &mut Pool) -> u64 {
        let mut call = Call { registers, cpu, bus, pool, moved: 0 };
        let result = self.dispatch(&mut call);
        call.registers.ax = result.unwrap_or(0);
        if let Err(error) = result {
            call.registers.bx = call.registers.bx & 0xFF00 | error as u16;
        }
        2 * u64::from(call.moved)
    }

    /// Returns AX, which is usually 1. No size here needs more than 16 bits, so a 32-bit function only has to
    /// clear the upper half of a register.
    fn dispatch(&mut self, call: &mut Call) -> Result<u16, XmsError> {
        let function = call.registers.ah();
        match function {
            VERSION => {
                call.registers.bx = 0x0300;
                call.registers.dx = 1;
                return Ok(0x0300);
            }
            REQUEST_HIGH_AREA if self.is_high_area_taken => return Err(XmsError::HighAreaInUse),
            RELEASE_HIGH_AREA if !self.is_high_area_taken => return Err(XmsError::HighAreaNotAllocated),
            REQUEST_HIGH_AREA | RELEASE_HIGH_AREA => self.is_high_area_taken = function == REQUEST_HIGH_AREA,
            ENABLE_A20..=LOCAL_DISABLE_A20 => self.switch_a20(function, call.bus),
            QUERY_A20 => {
                call.registers.bx &= 0xFF00;
                return Ok(call.bus.memory.is_a20_open().into());
            }
            QUERY_FREE_32.. if !call.cpu.is_486() => return Err(XmsError::NotImplemented),
            QUERY_FREE | QUERY_FREE_32 => return query_free(call),
            ALLOCATE | ALLOCATE_32 => {
                let kb = std::mem::take(&mut call.registers.dx);
                let kb = if function == ALLOCATE { kb.into() } else { call.cpu.dword(Dx) };
                call.registers.dx = self.allocate(kb, call)?;
            }
            MOVE => self.copy(call)?,
            FREE | LOCK..=RESIZE | HANDLE_INFORMATION_32 | RESIZE_32 => self.change_block(call)?,
            REQUEST_UPPER_BLOCK => {
                call.registers.dx = 0;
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

    fn allocate(&mut self, kb: u32, call: &mut Call) -> Result<u16, XmsError> {
        let index = self.blocks.iter().position(Option::is_none).ok_or(XmsError::OutOfHandles)?;
        let mut block = Block { kb: 0, address: None, bytes: Vec::new(), locks: 0 };
        call.resize(&mut block, kb)?;
        self.blocks[index] = Some(block);
        Ok(index as u16 + 1)
    }

    fn block(&mut self, handle: u16) -> Option<&mut Block> {
        self.blocks.get_mut(usize::from(handle.checked_sub(1)?))?.as_mut()
    }

    fn change_block(&mut self, call: &mut Call) -> Result<(), XmsError> {
        let handle = call.registers.dx;
        let free_handles = self.blocks.iter().filter(|block| block.is_none()).count() as u8;
        let block = self.block(handle).ok_or(XmsError::InvalidHandle)?;
        match call.registers.ah() {
            LOCK => {
                block.locks = block.locks.checked_add(1).ok_or(XmsError::TooManyLocks)?;
                let address = block.address.unwrap_or(ADDRESSES.start);
                call.registers.dx = (address >> 16) as u16;
                call.registers.bx = address as u16;
            }
            UNLOCK => block.locks = block.locks.checked_sub(1).ok_or(XmsError::NotLocked)?,
            HANDLE_INFORMATION => {
                call.registers.bx = u16::from_be_bytes([block.locks, free_handles]);
                call.registers.dx = block.kb;
            }
            HANDLE_INFORMATION_32 => {
                call.registers.bx = u16::from_be_bytes([block.locks, call.registers.bx as u8]);
                call.registers.cx = free_handles.into();
                call.registers.dx = block.kb;
                call.cpu.set_dword(Dx, 0);
            }
            _ if block.locks > 0 => return Err(XmsError::Locked),
            RESIZE => call.resize(block, call.registers.bx.into())?,
            RESIZE_32 => call.resize(block, call.cpu.dword(Bx))?,
            _ => {
                call.resize(block, 0)?;
                self.blocks[usize::from(handle) - 1] = None;
            }
        }
        Ok(())
    }

    /// The address of a move's source or target. With handle 0 the offset is a far pointer.
    fn move_operand(
        &mut self,
        bus: &Bus,
        at: FarPointer,
        length: u32,
        errors: [XmsError; 2],
    ) -> Result<u32, XmsError> {
        let (handle, offset) = (bus.peek_word(at.linear()), at.plus(2).linear());
        let (base, start, size) = if handle == 0 {
            (0, bus.peek_pointer(offset).linear(), ADDRESS_SPACE as u32)
        } else {
            let block = self.block(handle).ok_or(errors[0])?;
            (block.address.unwrap_or(0), bus.peek_long(offset), block.length())
        };
        match size.checked_sub(start) {
            None => Err(errors[1]),
            Some(room) if length > room => Err(XmsError::InvalidLength),
            Some(_) => Ok(base + start),
        }
    }

    fn copy(&mut self, call: &mut Call) -> Result<(), XmsError> {
        let request = FarPointer::new(call.registers.ds, call.registers.si);
        let length = call.bus.peek_long(request.linear());
        let source = self.move_operand(call.bus, request.plus(4), length, SOURCE_ERRORS)?;
        let target = self.move_operand(call.bus, request.plus(10), length, TARGET_ERRORS)?;
        if !length.is_multiple_of(2) {
            return Err(XmsError::InvalidLength);
        }
        let bytes = call.bus.peek_bytes(source, length as usize);
        call.bus.poke_bytes(target, &bytes);
        call.moved = length;
        Ok(())
    }
}

fn query_free(call: &mut Call) -> Result<u16, XmsError> {
    let (largest, total) = call.free_kb();
    if call.registers.ah() == QUERY_FREE_32 {
        let last_address = ADDRESSES.end - 1;
        for (register, value) in [(Ax, largest), (Cx, last_address), (Dx, total)] {
            call.cpu.set_dword(register, value);
        }
        call.registers.cx = last_address as u16;
    }
    call.registers.dx = total as u16;
    call.registers.bx &= 0xFF00;
    if total == 0 { Err(XmsError::OutOfMemory) } else { Ok(largest as u16) }
}
