//! File control blocks, the file API of DOS 1: the functions on whole files.
//!
//! Programs copy FCBs, use them after closing them, and leave them open. So an FCB stores only a number for
//! its folder. The most recently used files are kept open, and any other is reopened on demand.

use crate::dos::kernel::names::{self, Device};
use crate::dos::kernel::{CallResult, Dos, labels};
use crate::hardware::cpu::{FarPointer, Reg8::Al, Register::*, Segment::*};
use crate::vfs::error::DosError;
use crate::vfs::{Access, DirEntry, DosPath, FileId, OpenMode, Sharing, ShortName, Stamp, attribute};

const NAME: u16 = 0x01;
pub const BLOCK: u16 = 0x0C;
pub const RECORD_SIZE: u16 = 0x0E;
pub const FILE_SIZE: u16 = 0x10;
pub const DATE: u16 = 0x14;
pub const TIME: u16 = 0x16;
const FOLDER: u16 = 0x18;
/// Not 0 once the file has been written to.
pub const WRITTEN: u16 = 0x1C;
/// A search stores its position in the fields that hold the sizes of an open file.
const POSITION: u16 = 0x0D;
const NEW_NAME: u16 = 0x11;
pub const DEFAULT_RECORD_SIZE: u16 = 128;

/// An extended FCB has this byte, five more and an attribute before the usual one.
const EXTENDED: u8 = 0xFF;
const PREFIX_LENGTH: u16 = 7;
const MAX_KEPT_OPEN: usize = 16;

#[derive(Clone, Copy)]
pub struct Fcb {
    pub at: FarPointer,
    /// The attribute byte, if this is an extended FCB.
    attributes: Option<u8>,
}

/// The file or device that an FCB refers to.
pub enum FcbTarget {
    File(FileId, u8),
    Device(Device),
}

impl Fcb {
    /// The FCB at DS:DX.
    pub fn at_ds_dx(dos: &Dos) -> Self {
        let at = dos.cpu.pointer(Ds, Dx);
        if dos.byte(at) != EXTENDED {
            return Self { at, attributes: None };
        }
        Self { at: at.plus(PREFIX_LENGTH), attributes: Some(dos.byte(at.plus(PREFIX_LENGTH - 1))) }
    }

    fn name_at(self, dos: &Dos, offset: u16) -> ShortName {
        names::pattern_of(dos.bytes(self.at.plus(offset)))
    }

    pub fn name(self, dos: &Dos) -> ShortName {
        self.name_at(dos, NAME)
    }

    fn current_folder(self, dos: &mut Dos) -> Result<DosPath, DosError> {
        let drive = dos.numbered_drive(dos.byte(self.at))?;
        dos.current_folder(drive)
    }

    /// The first file in the current folder that its name matches.
    pub fn first_match(self, dos: &mut Dos) -> Result<(DosPath, DirEntry), DosError> {
        let folder = self.current_folder(dos)?;
        let entry = dos.next_match(&folder, &self.name(dos), self.attributes.unwrap_or(0), None);
        Ok((folder, entry.map_err(|_| DosError::FileNotFound)?))
    }

    fn all_matches(self, dos: &mut Dos) -> Result<(DosPath, Vec<DirEntry>), DosError> {
        let (folder, first) = self.first_match(dos)?;
        let (pattern, attributes) = (self.name(dos), self.attributes.unwrap_or(0));
        let next = |last: &DirEntry| {
            dos.next_match(&folder, &pattern, attributes, Some(labels::position_of(last))).ok()
        };
        let entries = std::iter::successors(Some(first), next).collect();
        Ok((folder, entries))
    }

    /// The file of an FCB that has been opened.
    fn path(self, dos: &Dos) -> Result<DosPath, DosError> {
        let folder = dos.kernel.folders.get(u32::from_le_bytes(dos.bytes(self.at.plus(FOLDER))));
        Ok(folder.ok_or(DosError::InvalidHandle)?.child(self.name(dos)))
    }

    pub fn opened(self, dos: &mut Dos) -> Result<FcbTarget, DosError> {
        let path = self.path(dos)?;
        match Device::named(&path.name()) {
            Some(device) => Ok(FcbTarget::Device(device)),
            None => Ok(FcbTarget::File(dos.fcb_file(&path)?, path.drive)),
        }
    }

    fn take_written(self, dos: &mut Dos) -> bool {
        let is_written = dos.byte(self.at.plus(WRITTEN)) != 0;
        dos.set_byte(self.at.plus(WRITTEN), 0);
        is_written
    }

    fn fill_in(self, dos: &mut Dos, folder: &DosPath, entry: &DirEntry) {
        dos.set_byte(self.at, folder.drive + 1);
        dos.set_bytes(self.at.plus(NAME), &entry.name.0);
        dos.set_word(self.at.plus(BLOCK), 0);
        dos.set_word(self.at.plus(RECORD_SIZE), DEFAULT_RECORD_SIZE);
        dos.set_word(self.at.plus(DATE), entry.stamp.date);
        dos.set_word(self.at.plus(TIME), entry.stamp.time);
        dos.set_bytes(self.at.plus(FILE_SIZE), &entry.size.to_le_bytes());
        let number = dos.kernel.folders.number(folder);
        dos.set_bytes(self.at.plus(FOLDER), &number.to_le_bytes());
        self.take_written(dos);
        dos.cpu.set(Al, 0);
    }
}

const fn mode(access: Access) -> OpenMode {
    OpenMode { access, sharing: Sharing::Compatible }
}

impl Dos<'_> {
    fn keep_open(&mut self, path: &DosPath, id: FileId) -> FileId {
        if self.kernel.fcb_files.len() == MAX_KEPT_OPEN {
            let (_, oldest, _) = self.kernel.fcb_files.remove(0);
            self.drives().close(oldest).ok();
        }
        let owner = self.psp();
        self.kernel.fcb_files.push((path.clone(), id, owner));
        id
    }

    fn fcb_file(&mut self, path: &DosPath) -> Result<FileId, DosError> {
        let id = match self.kernel.fcb_files.iter().position(|(open, ..)| open == path) {
            Some(index) => self.kernel.fcb_files.remove(index).1,
            None => self
                .drives()
                .open(path, mode(Access::ReadWrite))
                .or_else(|_| self.drives().open(path, mode(Access::Read)))?,
        };
        Ok(self.keep_open(path, id))
    }

    /// Closes the files that `is_selected` picks by their path and their owner's PSP.
    pub(in crate::dos::kernel) fn close_fcb_files(&mut self, is_selected: impl Fn(&DosPath, u16) -> bool) {
        for (_, id, _) in self.kernel.fcb_files.extract_if(.., |(path, _, owner)| is_selected(path, *owner)) {
            self.peripherals.ask_drives(|drives| drives.dos().close(id)).ok();
        }
    }
}

pub fn open(dos: &mut Dos) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let (folder, entry) = fcb.first_match(dos)?;
    if Device::named(&entry.name).is_none() {
        dos.fcb_file(&folder.child(entry.name))?;
    }
    fcb.fill_in(dos, &folder, &entry);
    Ok(())
}

pub fn create(dos: &mut Dos) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let (folder, name, stamp) = (fcb.current_folder(dos)?, fcb.name(dos), dos.stamp());
    let (path, attributes) = (folder.child(name), fcb.attributes.unwrap_or(0));
    if labels::is_label(attributes) {
        dos.create_label(&path)?;
    } else if Device::named(&name).is_none() {
        dos.close_fcb_files(|open, _| *open == path);
        let id = dos.drives().create(&path, mode(Access::ReadWrite), attributes, false, stamp)?;
        dos.keep_open(&path, id);
    }
    fcb.fill_in(dos, &folder, &DirEntry { name, attributes, stamp, size: 0 });
    Ok(())
}

/// A file that was written gets the size and the date that the program has put in the FCB.
pub fn close(dos: &mut Dos) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let path = fcb.path(dos)?;
    let is_label = fcb.attributes.is_some_and(labels::is_label)
        && dos.label(path.drive).is_some_and(|label| label.name == path.name());
    if !is_label && let (FcbTarget::File(id, _), true) = (fcb.opened(dos)?, fcb.take_written(dos)) {
        let stamp = Stamp { date: dos.word(fcb.at.plus(DATE)), time: dos.word(fcb.at.plus(TIME)) };
        let size = u32::from_le_bytes(dos.bytes(fcb.at.plus(FILE_SIZE)));
        let own_stamp = dos.drives().stamp(id)?;
        if size < dos.drives().size(id)? {
            dos.drives().set_size(id, size, own_stamp)?;
        }
        if stamp != own_stamp {
            dos.drives().set_stamp(id, stamp)?;
        }
    }
    dos.close_fcb_files(|open, _| *open == path);
    dos.cpu.set(Al, 0);
    Ok(())
}

/// Puts an FCB for the file in the transfer area: its drive, and then its entry as a directory holds it.
fn report_found(dos: &mut Dos, fcb: Fcb, folder: &DosPath, entry: &DirEntry) {
    let position = dos.encode_position(folder, &labels::position_of(entry));
    dos.set_bytes(fcb.at.plus(POSITION), &position);
    let mut found = fcb.attributes.map_or(Vec::new(), |attributes| vec![EXTENDED, 0, 0, 0, 0, 0, attributes]);
    found.push(folder.drive + 1);
    found.extend(entry.name.0);
    found.push(entry.attributes);
    found.extend([0; 10]);
    // The first cluster number follows the date. These drives have no clusters, so it is 0.
    found.extend([entry.stamp.time, entry.stamp.date, 0].map(u16::to_le_bytes).as_flattened());
    found.extend(entry.size.to_le_bytes());
    dos.set_bytes(dos.transfer_address(), &found);
    dos.cpu.set(Al, 0);
}

pub fn find_first(dos: &mut Dos) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let (folder, entry) = fcb.first_match(dos).map_err(|_| DosError::NoMoreFiles)?;
    report_found(dos, fcb, &folder, &entry);
    Ok(())
}

pub fn find_next(dos: &mut Dos) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let (folder, last) = dos.decode_position(dos.bytes(fcb.at.plus(POSITION)))?;
    let entry = dos.next_match(&folder, &fcb.name(dos), fcb.attributes.unwrap_or(0), Some(last))?;
    report_found(dos, fcb, &folder, &entry);
    Ok(())
}

/// Succeeds if at least one file is deleted.
pub fn delete(dos: &mut Dos) -> CallResult {
    let (folder, entries) = Fcb::at_ds_dx(dos).all_matches(dos)?;
    let mut result = Err(DosError::AccessDenied);
    for entry in entries.iter().filter(|entry| entry.attributes & attribute::DIRECTORY == 0) {
        if labels::is_label(entry.attributes) {
            result = dos.set_label(folder.drive, None).or(result);
            continue;
        }
        let path = folder.child(entry.name);
        dos.close_fcb_files(|open, _| *open == path);
        result = result.or(dos.drives().remove_file(&path));
    }
    dos.cpu.set(Al, 0);
    Ok(result?)
}

/// A `?` in the new name keeps the old one's character.
pub fn rename(dos: &mut Dos) -> CallResult {
    let fcb = Fcb::at_ds_dx(dos);
    let (folder, entries) = fcb.all_matches(dos)?;
    let pattern = fcb.name_at(dos, NEW_NAME);
    for entry in entries.iter().filter(|entry| entry.name.0[0] != b'.') {
        let new = std::array::from_fn(|index| {
            if pattern.0[index] == b'?' { entry.name.0[index] } else { pattern.0[index] }
        });
        if labels::is_label(entry.attributes) {
            dos.set_label(folder.drive, Some(ShortName(new)))?;
            continue;
        }
        let path = folder.child(entry.name);
        dos.close_fcb_files(|open, _| *open == path);
        dos.drives().rename(&path, &folder.child(ShortName(new)))?;
    }
    dos.cpu.set(Al, 0);
    Ok(())
}

/// The bits of AL say what to skip, and which fields to leave as they are if the text lacks them.
pub fn parse_name(dos: &mut Dos) {
    const SKIP_SEPARATOR: u8 = 0x01;
    const KEEP_DRIVE: u8 = 0x02;
    const KEEP_STEM: u8 = 0x04;
    const KEEP_EXTENSION: u8 = 0x08;
    let (options, at) = (dos.cpu.get(Al), dos.cpu.pointer(Es, Di));
    let parsed = names::parse_for_fcb(&dos.path_text(dos.cpu.pointer(Ds, Si)), options & SKIP_SEPARATOR != 0);
    if parsed.drive.is_some() || options & KEEP_DRIVE == 0 {
        dos.set_byte(at, parsed.drive.unwrap_or(0));
    }
    if parsed.stem.is_some() || options & KEEP_STEM == 0 {
        dos.set_bytes(at.plus(NAME), &parsed.stem.unwrap_or([b' '; 8]));
    }
    if parsed.extension.is_some() || options & KEEP_EXTENSION == 0 {
        dos.set_bytes(at.plus(NAME + 8), &parsed.extension.unwrap_or([b' '; 3]));
    }
    dos.set_bytes(at.plus(BLOCK), &[0; 4]);
    dos.cpu[Si] = dos.cpu[Si].wrapping_add(parsed.length as u16);
    let is_bad_drive = parsed.drive.is_some_and(|drive| drive == 0 || dos.numbered_drive(drive).is_err());
    let has_wildcards =
        parsed.stem.iter().flatten().chain(parsed.extension.iter().flatten()).any(|&byte| byte == b'?');
    dos.cpu.set(Al, if is_bad_drive { 0xFF } else { has_wildcards.into() });
}
