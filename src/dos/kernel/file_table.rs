//! The copy of the system file table in memory, where programs read the name and state of an open file.
//!
//! DOS itself uses only its own table, so a change that a program makes here has no effect.

use super::Dos;
use super::layout::{self, CON_HEADER, FILE_TABLE, FILE_TABLE_ENTRIES};
use super::names::Device;
use super::streams::{OpenFile, Stream};
use crate::hardware::cpu::FarPointer;
use crate::vfs::{Access, FileId, ShortName};
use std::collections::BTreeMap;

const HEADER_SIZE: u16 = 6;
const ENTRY_SIZE: u16 = 0x3B;
// In an entry.
const USERS: u16 = 0x00;
const MODE: u16 = 0x02;
const INFORMATION: u16 = 0x05;
/// A device's header, or a drive's parameter block.
const DRIVER: u16 = 0x07;
const TIME: u16 = 0x0D;
const DATE: u16 = 0x0F;
const SIZE: u16 = 0x11;
const POSITION: u16 = 0x15;
const NAME: u16 = 0x20;
const OWNER: u16 = 0x31;
// In the information word.
const UNWRITTEN: u16 = 0x0040;
const DEVICE: u16 = 0x00C0;
const CONSOLE: u16 = 0x0013;

/// Later entries exist only in DOS's own table.
pub fn address_of(entry: u16) -> Option<FarPointer> {
    (entry < FILE_TABLE_ENTRIES).then(|| FILE_TABLE.plus(HEADER_SIZE + entry * ENTRY_SIZE))
}

impl Dos<'_> {
    /// Puts a file that has just been opened into both tables.
    pub(super) fn add_file(&mut self, entry: u8, file: OpenFile, name: ShortName) {
        if let Some(at) = address_of(entry.into()) {
            self.describe_file(at, &file, name);
        }
        self.kernel.files[usize::from(entry)] = Some(file);
    }

    fn describe_file(&mut self, at: FarPointer, file: &OpenFile, name: ShortName) {
        self.set_bytes(at, &[0; ENTRY_SIZE as usize]);
        let mode = match file.access {
            Access::Read => 0,
            Access::Write => 1,
            Access::ReadWrite => 2,
        };
        self.set_word(at.plus(MODE), mode);
        self.set_bytes(at.plus(POSITION), &file.position.to_le_bytes());
        self.set_bytes(at.plus(NAME), &name.0);
        self.set_word(at.plus(OWNER), self.psp());
        let Stream::File { id, drive } = file.stream else {
            let is_console = matches!(file.stream, Stream::Device(Device::Console));
            self.set_word(at.plus(INFORMATION), if is_console { DEVICE | CONSOLE } else { DEVICE });
            return self.set_far_pointer(at.plus(DRIVER), CON_HEADER);
        };
        self.set_word(at.plus(INFORMATION), UNWRITTEN | u16::from(drive));
        self.set_far_pointer(at.plus(DRIVER), layout::drive_block(drive));
        if let (Ok(stamp), Ok(size)) = (self.drives().stamp(id), self.drives().size(id)) {
            self.set_word(at.plus(TIME), stamp.time);
            self.set_word(at.plus(DATE), stamp.date);
            self.set_bytes(at.plus(SIZE), &size.to_le_bytes());
        }
    }

    pub(super) fn publish_users(&mut self, entry: u8) {
        let users = self.entry(entry).map_or(0, |file| file.users);
        if let Some(at) = address_of(entry.into()) {
            self.set_word(at.plus(USERS), users);
        }
    }

    /// Puts each file that stood at its former end at its present end, so that it is added to and not overwritten.
    pub fn follow_file_ends(&mut self, former_sizes: &BTreeMap<FileId, u64>) {
        for (entry, file) in (0..).zip(self.kernel.files.clone()) {
            if let Some(OpenFile { stream: Stream::File { id, .. }, position, .. }) = file
                && former_sizes.get(&id) == Some(&position.into())
                && let Ok(size) = self.drives().size(id)
                && let Some(file) = &mut self.kernel.files[usize::from(entry)]
            {
                file.position = size;
                if let Some(at) = address_of(entry) {
                    self.set_bytes(at.plus(SIZE), &size.to_le_bytes());
                    self.set_bytes(at.plus(POSITION), &size.to_le_bytes());
                }
            }
        }
    }

    /// After a read, a seek, or a write of this many bytes.
    pub(super) fn publish_position(&mut self, handle: u16, written: Option<usize>) {
        let Some(at) = self.entry_of(handle).ok().and_then(|entry| address_of(entry.into())) else { return };
        let Ok(&mut OpenFile { stream: Stream::File { drive, .. }, position, .. }) = self.file(handle) else {
            return;
        };
        self.set_bytes(at.plus(POSITION), &position.to_le_bytes());
        if let Some(count) = written {
            self.set_word(at.plus(INFORMATION), drive.into());
            if count == 0 || position > u32::from_le_bytes(self.bytes(at.plus(SIZE))) {
                self.set_bytes(at.plus(SIZE), &position.to_le_bytes());
            }
        }
    }
}
