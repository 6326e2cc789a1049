//! Find first and find next. A search resumes from the last name found, so it survives changes to the folder.

use crate::dos::kernel::process::shell_stub::shell_stub;
use crate::dos::kernel::{CallResult, Dos};
use crate::dos::kernel::{labels, names};
use crate::hardware::cpu::{Reg8::Cl, Register::*, Segment::Ds};
use crate::vfs::attribute::{DIRECTORY, HIDDEN, READ_ONLY, SYSTEM, VOLUME_LABEL};
use crate::vfs::error::DosError;
use crate::vfs::{DirEntry, DosPath, ShortName, Stamp};
use std::ops::Bound;

const DEVICE_ATTRIBUTE: u8 = 0x40;
/// A search takes emulated time for at most this many entries.
const MOST_ENTRIES_CHARGED: usize = 1_000;
const DOTS: [ShortName; 2] = [ShortName(*b".          "), ShortName(*b"..         ")];
/// Where a search resumes: the numbers of the folder and of the last name found, four bytes each.
pub type SearchPosition = [u8; 8];

// Offsets in the disk transfer area. The first 21 bytes are reserved for DOS.
const PATTERN: u16 = 0x01;
const WANTED: u16 = 0x0C;
const POSITION: u16 = 0x0D;
const FOUND: u16 = 0x15;

/// Hidden files, system files and folders are found only by a search that asks for them.
fn is_wanted(entry: &DirEntry, attributes: u8) -> bool {
    let special = HIDDEN | SYSTEM | DIRECTORY;
    entry.attributes & special & !attributes == 0 && attributes != VOLUME_LABEL
}

impl Dos<'_> {
    /// The entry of a file or folder, or of the shell.
    pub(super) fn look_up(&mut self, path: &DosPath) -> Result<DirEntry, DosError> {
        match self.drives().entry(path) {
            Err(_) if self.is_own_shell(path) => {
                let size = shell_stub().len() as u32;
                Ok(DirEntry { name: path.name(), attributes: READ_ONLY, stamp: Stamp::default(), size })
            }
            entry => entry,
        }
    }

    /// The first entry in `folder` after the name `last` that matches. `.` and `..` come before all others.
    pub(super) fn next_match(
        &mut self,
        folder: &DosPath,
        pattern: &ShortName,
        attributes: u8,
        last: Option<ShortName>,
    ) -> Result<DirEntry, DosError> {
        if let Some(label) = self.matching_label(folder, pattern, attributes).filter(|_| last.is_none()) {
            return Ok(label);
        }
        let is_match = |entry: &DirEntry| pattern.matches(&entry.name) && is_wanted(entry, attributes);
        if !pattern.has_wildcards() && !DOTS.contains(pattern) {
            let path = folder.child(*pattern);
            let found = match self.look_up(&path) {
                _ if last.is_some() => None,
                _ if self.device_at(&path)?.is_some() => {
                    let mut name = *pattern;
                    name.0[names::EXTENSION].fill(b' ');
                    return Ok(DirEntry { name, attributes: DEVICE_ATTRIBUTE, stamp: self.stamp(), size: 0 });
                }
                Err(DosError::FileNotFound) => None,
                entry => Some(entry?),
            };
            return found.filter(is_match).ok_or(DosError::NoMoreFiles);
        }
        let last_dot = DOTS.iter().position(|dot| Some(*dot) == last);
        if !folder.names.is_empty() && (last.is_none() || last_dot.is_some()) {
            self.peripherals.ask_drives(|drives| drives.dos().entries(folder).map(drop))?;
            let own = self.drives().entry(folder)?;
            let dots = DOTS.map(|name| DirEntry { name, attributes: DIRECTORY, ..own });
            if let Some(dot) = dots.into_iter().skip(last_dot.map_or(0, |index| index + 1)).find(is_match) {
                return Ok(dot);
            }
        }
        let start = last.filter(|_| last_dot.is_none()).map_or(Bound::Unbounded, Bound::Excluded);
        let (charged, found) = self.peripherals.ask_drives(|drives| {
            drives.dos().entries(folder).map(|entries| {
                let mut remaining = entries.range((start, Bound::Unbounded)).map(|(_, entry)| *entry);
                (remaining.clone().take(MOST_ENTRIES_CHARGED).count(), remaining.find(is_match))
            })
        })?;
        self.spend(20 * charged as u64);
        found.ok_or(DosError::NoMoreFiles)
    }

    pub(super) fn encode_position(&mut self, folder: &DosPath, last: &ShortName) -> SearchPosition {
        let numbers = [self.kernel.folders.number(folder), self.kernel.found_names.number(last)];
        bytemuck::cast(numbers.map(u32::to_le_bytes))
    }

    pub(super) fn decode_position(&self, position: SearchPosition) -> Result<(DosPath, ShortName), DosError> {
        let [folder, last] = bytemuck::cast::<_, [[u8; 4]; 2]>(position).map(u32::from_le_bytes);
        let noted = self.kernel.folders.get(folder).cloned().zip(self.kernel.found_names.get(last).copied());
        noted.ok_or(DosError::NoMoreFiles)
    }

    fn report_found(&mut self, folder: &DosPath, entry: &DirEntry) {
        let (area, position) =
            (self.transfer_address(), self.encode_position(folder, &labels::position_of(entry)));
        self.set_bytes(area.plus(POSITION), &position);
        let (time, date) = (entry.stamp.time.to_le_bytes(), entry.stamp.date.to_le_bytes());
        let found = [&[entry.attributes][..], &time, &date, &entry.size.to_le_bytes(), &entry.name.dotted()];
        self.set_text(area.plus(FOUND), &found.concat());
        self.cpu[Ax] = 0;
    }
}

pub fn find_first(dos: &mut Dos) -> CallResult {
    let (area, attributes) = (dos.transfer_address(), dos.cpu.get(Cl));
    let path = dos.resolve(&dos.path_text(dos.cpu.pointer(Ds, Dx))).map_err(|error| match error {
        DosError::FileNotFound => DosError::NoMoreFiles,
        _ => error,
    })?;
    let (folder, pattern) = (path.parent(), path.name());
    dos.set_byte(area, path.drive + 1);
    dos.set_bytes(area.plus(PATTERN), &pattern.0);
    dos.set_byte(area.plus(WANTED), attributes);
    dos.set_bytes(area.plus(POSITION), &SearchPosition::default());
    let entry = dos.next_match(&folder, &pattern, attributes, None)?;
    dos.report_found(&folder, &entry);
    Ok(())
}

pub fn find_next(dos: &mut Dos) -> CallResult {
    let area = dos.transfer_address();
    let (folder, last) = dos.decode_position(dos.bytes(area.plus(POSITION)))?;
    let (pattern, attributes) = (ShortName(dos.bytes(area.plus(PATTERN))), dos.byte(area.plus(WANTED)));
    let entry =
        dos.next_match(&folder, &pattern, attributes, Some(last)).map_err(|_| DosError::NoMoreFiles)?;
    dos.report_found(&folder, &entry);
    Ok(())
}
