//! File control blocks: reading and writing records.

use super::fcb::{BLOCK, DATE, DEFAULT_RECORD_SIZE, FILE_SIZE, Fcb, FcbTarget, RECORD_SIZE, TIME, WRITTEN};
use crate::dos::kernel::names::Device;
use crate::dos::kernel::{CallResult, Dos};
use crate::hardware::cpu::{Reg8::Al, Register::Cx};
use crate::text::before_end_of_file;

const RECORD: u16 = 0x20;
/// Only the random functions touch this, since programs that use none give an FCB just 33 bytes.
const RANDOM_RECORD: u16 = 0x21;
const RECORDS_PER_BLOCK: u32 = 128;
/// With records of this size or more, the random record has three bytes instead of four.
const LARGE_RECORD: u16 = 64;

// The status of a transfer, returned in AL.
const DONE: u8 = 0;
const NO_MORE: u8 = 1;
const SEGMENT_TOO_SMALL: u8 = 2;
const LAST_IS_SHORT: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Read,
    Write,
}

impl Fcb {
    fn record_size(self, dos: &mut Dos) -> u16 {
        let size = dos.word(self.at.plus(RECORD_SIZE));
        if size != 0 {
            return size;
        }
        // An FCB in ROM keeps its 0.
        dos.set_word(self.at.plus(RECORD_SIZE), DEFAULT_RECORD_SIZE);
        DEFAULT_RECORD_SIZE
    }

    fn next_record(self, dos: &Dos) -> u32 {
        u32::from(dos.word(self.at.plus(BLOCK))) * RECORDS_PER_BLOCK
            + u32::from(dos.byte(self.at.plus(RECORD)))
    }

    fn set_next_record(self, dos: &mut Dos, record: u32) {
        dos.set_word(self.at.plus(BLOCK), (record / RECORDS_PER_BLOCK) as u16);
        dos.set_byte(self.at.plus(RECORD), (record % RECORDS_PER_BLOCK) as u8);
    }

    fn random_length(self, dos: &mut Dos) -> usize {
        if self.record_size(dos) < LARGE_RECORD { 4 } else { 3 }
    }

    fn random_record(self, dos: &mut Dos) -> u32 {
        let mut bytes = dos.bytes(self.at.plus(RANDOM_RECORD));
        bytes[self.random_length(dos)..].fill(0);
        u32::from_le_bytes(bytes)
    }

    fn set_random_record(self, dos: &mut Dos, record: u32) {
        let length = self.random_length(dos);
        dos.set_bytes(self.at.plus(RANDOM_RECORD), &record.to_le_bytes()[..length]);
    }

    /// Transfers up to `count` records from `first` on, and returns how many. The status is left in AL.
    fn transfer(self, dos: &mut Dos, direction: Direction, first: u32, count: u16) -> CallResult<u32> {
        let size = usize::from(self.record_size(dos));
        let fitting = usize::from(count).min((0x1_0000 - usize::from(dos.transfer_address().offset)) / size);
        let position = first.wrapping_mul(size as u32);
        let moved = match direction {
            _ if fitting == 0 && count > 0 => 0,
            Direction::Read => self.read(dos, position, fitting * size, size)?,
            Direction::Write => self.write(dos, position, fitting * size)?,
        };
        let status = match direction {
            Direction::Read if !moved.is_multiple_of(size) => LAST_IS_SHORT,
            _ if moved < fitting * size => NO_MORE,
            _ if fitting < count.into() => SEGMENT_TOO_SMALL,
            _ => DONE,
        };
        dos.cpu.set(Al, status);
        Ok(if direction == Direction::Read { moved.div_ceil(size) } else { moved / size } as u32)
    }

    /// A partial last record is padded with zeros.
    fn read(self, dos: &mut Dos, position: u32, length: usize, record_size: usize) -> CallResult<usize> {
        let mut bytes = match self.opened(dos)? {
            FcbTarget::File(id, drive) => dos.read_file(id, drive, position, length)?,
            FcbTarget::Device(Device::Console) => dos.read_cooked(length)?,
            FcbTarget::Device(_) => Vec::new(),
        };
        let read = bytes.len();
        bytes.resize(read.next_multiple_of(record_size), 0);
        dos.set_bytes(dos.transfer_address(), &bytes);
        Ok(read)
    }

    fn write(self, dos: &mut Dos, position: u32, length: usize) -> CallResult<usize> {
        let bytes = dos.bus.peek_bytes(dos.transfer_address().linear(), length);
        let (id, drive) = match self.opened(dos)? {
            FcbTarget::File(id, drive) => (id, drive),
            FcbTarget::Device(device) => {
                return dos.write_device(device, before_end_of_file(&bytes)).map(|()| length);
            }
        };
        let written = dos.write_file(id, drive, position, &bytes)?;
        let (size, stamp) = (dos.drives().size(id)?, dos.drives().stamp(id)?);
        dos.set_bytes(self.at.plus(FILE_SIZE), &size.to_le_bytes());
        dos.set_word(self.at.plus(DATE), stamp.date);
        dos.set_word(self.at.plus(TIME), stamp.time);
        dos.set_byte(self.at.plus(WRITTEN), 1);
        Ok(written)
    }
}

pub fn sequential(dos: &mut Dos, direction: Direction) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let record = fcb.next_record(dos);
    let moved = fcb.transfer(dos, direction, record, 1)?;
    fcb.set_next_record(dos, record + moved);
    Ok(())
}

pub fn random(dos: &mut Dos, direction: Direction) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let record = fcb.random_record(dos);
    fcb.set_next_record(dos, record);
    fcb.transfer(dos, direction, record, 1).map(drop)
}

/// Writing no records sets the size of the file.
pub fn block(dos: &mut Dos, direction: Direction) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let record = fcb.random_record(dos);
    let moved = fcb.transfer(dos, direction, record, dos.cpu[Cx])?;
    dos.cpu[Cx] = moved as u16;
    fcb.set_next_record(dos, record.wrapping_add(moved));
    fcb.set_random_record(dos, record.wrapping_add(moved));
    Ok(())
}

pub fn set_random(dos: &mut Dos) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    fcb.set_random_record(dos, fcb.next_record(dos));
    Ok(())
}

/// Stores the file's size, in records, in the random record field.
pub fn size(dos: &mut Dos) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let (_, entry) = fcb.first_match(dos)?;
    let records = entry.size.div_ceil(fcb.record_size(dos).into());
    fcb.set_random_record(dos, records);
    dos.cpu.set(Al, DONE);
    Ok(())
}
