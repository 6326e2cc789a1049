//! File control blocks: reading and writing records.

use super::fcb::{BLOCK, DATE, FILE_SIZE, Fcb, Opened, RECORD_SIZE, TIME, USUAL_RECORD_SIZE, WRITTEN};
use crate::dos::kernel::names::Device;
use crate::dos::kernel::{Call, Dos};
use crate::hardware::cpu::{Reg8::Al, Register::Cx};
use crate::text::before_end_of_file;

const RECORD: u16 = 0x20;
/// Only the random functions touch this, since programs that use none give an FCB just 33 bytes.
const RANDOM_RECORD: u16 = 0x21;
const RECORDS_PER_BLOCK: u32 = 128;
/// With records of this size or more, the random record has three bytes instead of four.
const LARGE_RECORD: u16 = 64;

// What AL says of a transfer.
const DONE: u8 = 0;
const NO_MORE: u8 = 1;
const SEGMENT_TOO_SMALL: u8 = 2;
const LAST_IS_SHORT: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Read,
    Write,
}

impl Fcb {
    fn record_size(self, dos: &mut Dos) -> u16 {
        if dos.word(self.at.plus(RECORD_SIZE)) == 0 {
            dos.set_word(self.at.plus(RECORD_SIZE), USUAL_RECORD_SIZE);
        }
        dos.word(self.at.plus(RECORD_SIZE))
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

    /// Moves up to `count` records from `first` on, and returns how many. AL says why there were no more.
    fn transfer(self, dos: &mut Dos, way: Way, first: u32, count: u16) -> Call<u32> {
        let size = usize::from(self.record_size(dos));
        let fitting = usize::from(count).min((0x1_0000 - usize::from(dos.transfer_address().offset)) / size);
        let position = first.wrapping_mul(size as u32);
        let moved = match way {
            _ if fitting == 0 && count > 0 => 0,
            Way::Read => self.read(dos, position, fitting * size, size)?,
            Way::Write => self.write(dos, position, fitting * size)?,
        };
        let status = match way {
            Way::Read if !moved.is_multiple_of(size) => LAST_IS_SHORT,
            _ if moved < fitting * size => NO_MORE,
            _ if fitting < count.into() => SEGMENT_TOO_SMALL,
            _ => DONE,
        };
        dos.cpu.set(Al, status);
        Ok(if way == Way::Read { moved.div_ceil(size) } else { moved / size } as u32)
    }

    /// A last record that is short is filled up with zeros.
    fn read(self, dos: &mut Dos, position: u32, length: usize, record_size: usize) -> Call<usize> {
        let mut bytes = match self.opened(dos)? {
            Opened::File(id, drive) => dos.read_file(id, drive, position, length)?,
            Opened::Device(Device::Console) => dos.read_cooked(length)?,
            Opened::Device(_) => Vec::new(),
        };
        let read = bytes.len();
        bytes.resize(read.next_multiple_of(record_size), 0);
        dos.set_bytes(dos.transfer_address(), &bytes);
        Ok(read)
    }

    fn write(self, dos: &mut Dos, position: u32, length: usize) -> Call<usize> {
        let bytes = dos.bus.peek_bytes(dos.transfer_address().linear(), length);
        let (id, drive) = match self.opened(dos)? {
            Opened::File(id, drive) => (id, drive),
            Opened::Device(device) => {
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

fn next(dos: &mut Dos, way: Way) -> Call {
    let fcb = Fcb::given(dos);
    let record = fcb.next_record(dos);
    let moved = fcb.transfer(dos, way, record, 1)?;
    fcb.set_next_record(dos, record + moved);
    Ok(())
}

fn random(dos: &mut Dos, way: Way) -> Call {
    let fcb = Fcb::given(dos);
    let record = fcb.random_record(dos);
    fcb.set_next_record(dos, record);
    fcb.transfer(dos, way, record, 1).map(drop)
}

/// Writing no records sets the size of the file.
fn block(dos: &mut Dos, way: Way) -> Call {
    let fcb = Fcb::given(dos);
    let record = fcb.random_record(dos);
    let moved = fcb.transfer(dos, way, record, dos.cpu[Cx])?;
    dos.cpu[Cx] = moved as u16;
    fcb.set_next_record(dos, record.wrapping_add(moved));
    fcb.set_random_record(dos, record.wrapping_add(moved));
    Ok(())
}

pub fn read_next(dos: &mut Dos) -> Call {
    next(dos, Way::Read)
}

pub fn write_next(dos: &mut Dos) -> Call {
    next(dos, Way::Write)
}

pub fn read_random(dos: &mut Dos) -> Call {
    random(dos, Way::Read)
}

pub fn write_random(dos: &mut Dos) -> Call {
    random(dos, Way::Write)
}

pub fn read_block(dos: &mut Dos) -> Call {
    block(dos, Way::Read)
}

pub fn write_block(dos: &mut Dos) -> Call {
    block(dos, Way::Write)
}

pub fn set_random(dos: &mut Dos) -> Call {
    let fcb = Fcb::given(dos);
    fcb.set_random_record(dos, fcb.next_record(dos));
    Ok(())
}

/// In records, into the random record.
pub fn size(dos: &mut Dos) -> Call {
    let fcb = Fcb::given(dos);
    let (_, entry) = fcb.first_match(dos)?;
    let records = entry.size.div_ceil(fcb.record_size(dos).into());
    fcb.set_random_record(dos, records);
    dos.cpu.set(Al, DONE);
    Ok(())
}
