//! Extended memory, as XMS 3.0 gives it to a 286: blocks that are copied to and from, and the 64 KB above 1 MB.

use crate::bios::{CallStatus, Registers};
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
const OPEN_A20: u8 = 0x03;
const CLOSE_A20: u8 = 0x04;
const OPEN_A20_LOCALLY: u8 = 0x05;
const CLOSE_A20_LOCALLY: u8 = 0x06;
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

/// The codes in BL.
#[derive(Clone, Copy)]
enum Refusal {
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

#[derive(Clone, Serialize, Deserialize)]
struct Block {
    kb: u16,
    /// As far as it has been written. The rest is zeros.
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

    pub fn call(&mut self, registers: &mut Registers, bus: &mut Bus) -> (CallStatus, u64) {
        let function = registers.ah();
        let length = if function == MOVE { bus.peek_long(linear(registers.ds, registers.si)) } else { 0 };
        let result = self.obey(function, registers, bus);
        registers.ax = result.unwrap_or(0);
        if let Err(refusal) = result {
            registers.bx = registers.bx & 0xFF00 | refusal as u16;
        }
        (CallStatus::Done, result.map_or(0, |_| 2 * u64::from(length)))
    }

    /// Returns AX, which is usually 1.
    fn obey(&mut self, function: u8, registers: &mut Registers, bus: &mut Bus) -> Result<u16, Refusal> {
        match function {
            VERSION => {
                (registers.bx, registers.dx) = (0x0300, 1);
                return Ok(0x0300);
            }
            REQUEST_HIGH_AREA if self.is_high_area_taken => return Err(Refusal::HighAreaInUse),
            RELEASE_HIGH_AREA if !self.is_high_area_taken => return Err(Refusal::HighAreaNotAllocated),
            REQUEST_HIGH_AREA | RELEASE_HIGH_AREA => self.is_high_area_taken = function == REQUEST_HIGH_AREA,
            OPEN_A20..=CLOSE_A20_LOCALLY => self.switch_a20(function, bus),
            QUERY_A20 => {
                registers.bx &= 0xFF00;
                return Ok(bus.memory.is_a20_open().into());
            }
            QUERY_FREE => {
                registers.dx = self.free_kb();
                registers.bx &= 0xFF00;
                return if registers.dx == 0 { Err(Refusal::OutOfMemory) } else { Ok(registers.dx) };
            }
            ALLOCATE => {
                let kb = std::mem::take(&mut registers.dx);
                registers.dx = self.allocate(kb)?;
            }
            MOVE => self.copy(FarPointer::new(registers.ds, registers.si), bus)?,
            FREE | LOCK..=RESIZE => self.change_block(function, registers)?,
            REQUEST_UPPER_BLOCK => {
                registers.dx = 0;
                return Err(Refusal::NoUpperBlocks);
            }
            _ => return Err(Refusal::NotImplemented),
        }
        Ok(1)
    }

    fn switch_a20(&mut self, function: u8, bus: &mut Bus) {
        match function {
            OPEN_A20 | CLOSE_A20 => self.is_a20_open = function == OPEN_A20,
            OPEN_A20_LOCALLY => self.local_a20_openings = self.local_a20_openings.saturating_add(1),
            _ => self.local_a20_openings = self.local_a20_openings.saturating_sub(1),
        }
        bus.write_port(PORT_A, u8::from(self.is_a20_open || self.local_a20_openings > 0) * PORT_A_A20);
    }

    fn free_kb(&self) -> u16 {
        TOTAL_KB - self.blocks.iter().flatten().map(|block| block.kb).sum::<u16>()
    }

    fn allocate(&mut self, kb: u16) -> Result<u16, Refusal> {
        if kb > self.free_kb() {
            return Err(Refusal::OutOfMemory);
        }
        let index = self.blocks.iter().position(Option::is_none).ok_or(Refusal::OutOfHandles)?;
        self.blocks[index] = Some(Block { kb, bytes: Vec::new(), locks: 0 });
        Ok(index as u16 + 1)
    }

    fn block(&mut self, handle: u16) -> Option<&mut Block> {
        self.blocks.get_mut(usize::from(handle.checked_sub(1)?))?.as_mut()
    }

    fn change_block(&mut self, function: u8, registers: &mut Registers) -> Result<(), Refusal> {
        let (handle, free_kb) = (registers.dx, self.free_kb());
        let free_handles = self.blocks.iter().filter(|block| block.is_none()).count() as u8;
        let kb_before: u16 = self
            .blocks
            .iter()
            .take(usize::from(handle).saturating_sub(1))
            .flatten()
            .map(|block| block.kb)
            .sum();
        let block = self.block(handle).ok_or(Refusal::InvalidHandle)?;
        match function {
            LOCK => {
                block.locks = block.locks.checked_add(1).ok_or(Refusal::TooManyLocks)?;
                // Real mode cannot reach this address, so nothing has to be there.
                let address = ADDRESS_SPACE as u32 + u32::from(kb_before) * 1_024;
                (registers.dx, registers.bx) = ((address >> 16) as u16, address as u16);
            }
            UNLOCK => block.locks = block.locks.checked_sub(1).ok_or(Refusal::NotLocked)?,
            HANDLE_INFORMATION => {
                (registers.bx, registers.dx) = (u16::from_be_bytes([block.locks, free_handles]), block.kb)
            }
            _ if block.locks > 0 => return Err(Refusal::Locked),
            RESIZE if registers.bx > block.kb + free_kb => return Err(Refusal::OutOfMemory),
            RESIZE => {
                block.kb = registers.bx;
                block.bytes.truncate(usize::from(block.kb) * 1_024);
            }
            _ => self.blocks[usize::from(handle) - 1] = None,
        }
        Ok(())
    }

    /// The offset of one side of a move. With handle 0 it is a far pointer, and the result is its address.
    fn side(
        &mut self,
        bus: &Bus,
        at: FarPointer,
        length: usize,
        refusals: [Refusal; 2],
    ) -> Result<(u16, usize), Refusal> {
        let (handle, offset) = (bus.peek_word(at.linear()), at.plus(2));
        let (start, size) = match handle {
            0 => (bus.peek_pointer(offset.linear()).linear() as usize, ADDRESS_SPACE),
            _ => (
                bus.peek_long(offset.linear()) as usize,
                usize::from(self.block(handle).ok_or(refusals[0])?.kb) * 1_024,
            ),
        };
        match size.checked_sub(start) {
            None => Err(refusals[1]),
            Some(room) if length > room => Err(Refusal::InvalidLength),
            Some(_) => Ok((handle, start)),
        }
    }

    fn copy(&mut self, request: FarPointer, bus: &mut Bus) -> Result<(), Refusal> {
        let length = bus.peek_long(request.linear()) as usize;
        let (source, from) = self.side(
            bus,
            request.plus(4),
            length,
            [Refusal::InvalidSourceHandle, Refusal::InvalidSourceOffset],
        )?;
        let (target, to) = self.side(
            bus,
            request.plus(10),
            length,
            [Refusal::InvalidTargetHandle, Refusal::InvalidTargetOffset],
        )?;
        if !length.is_multiple_of(2) {
            return Err(Refusal::InvalidLength);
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
