//! The drives' part of a saved state.
//!
//! A drive that lives for one run gets its files back exactly. On one that the library keeps, nothing is removed,
//! and what is replaced is set aside. Files in a host folder are never replaced.

use super::contents::Contents;
use super::dos::{FileHandle, MAX_LOCKS, MAX_OPEN_FILES, OpenFiles};
use super::memory::Memory;
use super::storage::{Base, Changes, Selection, too_large};
use super::volume::{Volume, VolumeState};
use super::{DRIVE_COUNT, Disposition, Drives, FileId, Location, OpenFile, OpenMode, Sharing, Stamp};
use super::{dos_path, drive_letter, not_found};
use crate::Error;
use crate::text::mask_controls;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::rc::Rc;

/// No path on a drive has more names than this. Checking a path takes time in the square of its length.
const MAX_DEPTH: usize = 256;

/// Which files of a state are restored on a drive that the library keeps.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum RestoreScope {
    #[default]
    All,
    /// Those that would replace no kept file, as suits a state that every caller of a door starts from.
    Missing,
    /// Those, and the ones that the program has open. To continue one title must not undo what another has saved since.
    Needed,
    /// Those that this run has changed since [`Drives::mark_checkpoint`] gave this number.
    ChangedSince(u64),
}

#[derive(Serialize, Deserialize)]
pub struct SavedDrives {
    volumes: BTreeMap<u8, SavedVolume>,
    current_drive: u8,
    open_files: Vec<SavedFile>,
    last_file_id: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedVolume {
    #[serde(rename = "notes")]
    state: VolumeState,
    /// `None` for a host folder.
    changes: Option<Rc<Changes>>,
}

#[derive(Serialize, Deserialize)]
struct SavedFile {
    id: FileId,
    drive: u8,
    /// `None` if it has been deleted, or is built in.
    path: Option<Vec<String>>,
    mode: OpenMode,
    stamp: Stamp,
    unarchived: Option<u8>,
    locks: Vec<Range<u64>>,
    size: u64,
    /// The contents, for a file that has no path or is being written in a host folder.
    #[serde(with = "serde_bytes")]
    bytes: Option<Vec<u8>>,
    #[serde(default)]
    deleted_as: Option<FileId>,
}

/// Whether the path is safe to pass to a storage. A state is untrusted input.
fn stays_on_drive(parts: &[String]) -> bool {
    let separators = if cfg!(windows) { &['/', '\0', '\\', ':'][..] } else { &['/', '\0'] };
    let is_name = |name: &String| !matches!(name.as_str(), "" | "." | "..") && !name.contains(separators);
    parts.len() <= MAX_DEPTH && parts.iter().all(is_name)
}

impl SavedDrives {
    pub fn is_valid(&self) -> bool {
        let is_entry_path = |parts: &Vec<String>| !parts.is_empty() && stays_on_drive(parts);
        let changes = self.volumes.values().filter_map(|volume| volume.changes.as_deref());
        let mut changed = changes.flat_map(|changes| changes.entries.keys().chain(&changes.removed));
        let is_volume_valid = |(&drive, volume): (&u8, &SavedVolume)| {
            drive < DRIVE_COUNT && volume.state.paths().all(|parts| stays_on_drive(&parts))
        };
        let is_file_valid = |file: &SavedFile| {
            self.volumes.contains_key(&file.drive) && file.path.as_ref().is_none_or(is_entry_path)
        };
        changed.all(is_entry_path)
            && self.volumes.iter().all(is_volume_valid)
            && self.open_files.iter().all(is_file_valid)
            && self.volumes.contains_key(&self.current_drive)
            && self.last_file_id < u64::MAX / 2
            && self.open_files.len() <= MAX_OPEN_FILES
            && self.open_files.iter().map(|file| file.locks.len()).sum::<usize>() <= MAX_LOCKS
    }

    /// The current folder of the current drive.
    pub fn current_folder(&self) -> String {
        let volume = self.volumes.get(&self.current_drive);
        dos_path(self.current_drive, volume.map_or(&[], |volume| volume.state.current()))
    }

    /// What a drive's changes are relative to. `None` for a host folder.
    pub fn base(&self, drive: u8) -> Option<Base> {
        Some(self.volumes.get(&drive)?.changes.as_ref()?.base)
    }

    /// The total size of the files that it holds.
    pub fn file_bytes(&self) -> usize {
        let changes = self.volumes.values().filter_map(|volume| volume.changes.as_deref());
        let files =
            changes.flat_map(|changes| changes.entries.keys().filter_map(|path| changes.bytes_of(path)));
        files.chain(self.open_files.iter().filter_map(|file| file.bytes.as_deref())).map(<[u8]>::len).sum()
    }

    /// The size that each file had which is open for writing.
    pub fn written_sizes(&self) -> BTreeMap<FileId, u64> {
        self.open_files.iter().filter(|file| file.mode.writes()).map(|file| (file.id, file.size)).collect()
    }

    fn bytes_of<'a>(&'a self, file: &'a SavedFile) -> Option<&'a [u8]> {
        let among_changes = || self.volumes.get(&file.drive)?.changes.as_ref()?.bytes_of(file.path.as_ref()?);
        file.bytes.as_deref().or_else(among_changes)
    }
}

fn at_drive(drive: u8) -> impl Fn(io::Error) -> Error {
    move |cause| Error::file(format!("drive {}:", drive_letter(drive)), &cause)
}

fn save_file(
    id: FileId,
    opened: &mut FileHandle,
    volume: &mut Volume,
    room: &mut u64,
) -> io::Result<SavedFile> {
    let size = opened.file.size()?;
    let needs_bytes = |location| opened.mode.writes() && !volume.storage.is_restorable(location);
    let mut bytes = None;
    if opened.location.as_ref().is_none_or(needs_bytes) {
        *room = room.checked_sub(size).ok_or_else(|| too_large(*room))?;
        let mut whole = vec![0; size as usize];
        match &opened.location {
            Some(location) => whole = volume.storage.read_up_to(location, size)?,
            // A deleted file that is open only for writing can never be read again, so an error is harmless.
            None => drop(opened.file.read_at(0, &mut whole)),
        }
        bytes = Some(whole);
    }
    let FileHandle { drive, mode, stamp, unarchived, deleted_as, .. } = *opened;
    let path = opened.location.as_ref().map(|location| location.parts.clone());
    Ok(SavedFile {
        id,
        drive,
        path,
        mode,
        stamp,
        unarchived,
        locks: opened.locks.clone(),
        size,
        bytes,
        deleted_as,
    })
}

/// Whether the file lives only for this run.
fn is_temporary(volume: &Volume, file: &Location) -> bool {
    volume.storage.is_restorable(file) && volume.storage.package().is_none()
}

/// Restores a file that was being written, beside the user's if that has changed. Returns its location.
fn restore_file(volume: &mut Volume, file: &Location, bytes: &[u8]) -> io::Result<Location> {
    let name = file.parts.last().map_or("", String::as_str);
    let mut place = file.clone();
    for number in 1.. {
        let is_there = volume.storage.kind(&place)?.is_some();
        if volume.storage.holds(&place, bytes).unwrap_or(false) {
            break;
        }
        if !is_there || is_temporary(volume, file) {
            volume.storage.write(&place, bytes)?;
            break;
        }
        place = file.parent().child(&format!("{name}.restored-{number}"));
    }
    Ok(place)
}

fn restore_changes(
    volume: &mut Volume,
    changes: &Changes,
    scope: RestoreScope,
    open_paths: &[&Vec<String>],
) -> io::Result<Option<String>> {
    match (scope, &mut volume.history) {
        (RestoreScope::Needed, Some(history)) => {
            history.note(&[]);
            let mut needed = BTreeSet::from_iter(open_paths.iter().copied());
            for parts in changes.entries.keys() {
                needed.extend(volume.storage.version(&Location::at(parts))?.is_none().then_some(parts));
            }
            let is_needed = |location: &Location| needed.contains(&location.parts);
            volume.storage.restore_changes(changes, Selection::Only(&is_needed))
        }
        (RestoreScope::ChangedSince(checkpoint), Some(history)) => {
            let has_changed = |location: &Location| history.has_changed(&location.parts, checkpoint);
            volume.storage.restore_changes(changes, Selection::Only(&has_changed))
        }
        (RestoreScope::Missing, _) => volume.storage.restore_changes(changes, Selection::Missing),
        (_, history) => {
            // Rewinding past this point has to undo it.
            if let Some(history) = history {
                history.note(&[]);
            }
            volume.storage.restore_changes(changes, Selection::All)
        }
    }
}

impl Drives {
    /// Whether all drives live only for this run, so that a state puts them back exactly.
    pub fn are_temporary(&self) -> bool {
        self.volumes.values().all(|volume| is_temporary(volume, &Location::default()))
    }

    /// Returns a number for [`RestoreScope::ChangedSince`].
    pub fn mark_checkpoint(&mut self) -> u64 {
        let mut number = 0;
        for history in self.volumes.values_mut().filter_map(|volume| volume.history.as_mut()) {
            history.checkpoint += 1;
            number = history.checkpoint;
        }
        number
    }

    /// Whether the state was saved with the zip that this drive is.
    pub fn has_same_zip(&self, saved: &SavedDrives, drive: u8) -> bool {
        let found = saved.base(drive).zip(self.volumes.get(&drive));
        found.is_some_and(|(base, volume)| matches!(base, Base::Zip(_)) && volume.storage.has_base(base))
    }

    /// Whether the state would add files to a kept drive that it was not saved with.
    pub fn would_change_other_package(&self, saved: &SavedDrives) -> bool {
        saved.volumes.iter().any(|(&drive, volume)| {
            let has_files = volume.changes.as_ref().is_some_and(|changes| !changes.entries.is_empty());
            has_files && self.package(drive).is_some() && !self.has_same_zip(saved, drive)
        })
    }

    /// A file that the saved run started with and did not write, but that is different on a kept drive here.
    /// It shows that the state comes from another package with the same program.
    pub fn differing_original(&mut self, saved: &SavedDrives) -> Option<String> {
        for (&drive, SavedVolume { state, changes }) in &saved.volumes {
            let Some(changes) = changes.as_ref().filter(|changes| changes.base == Base::Nothing) else {
                continue;
            };
            let Some(volume) = self.volumes.get_mut(&drive).filter(|volume| volume.history.is_some()) else {
                continue;
            };
            for parts in changes.entries.keys().filter(|parts| !state.has_written(parts)) {
                let (file, storage) = (Location::at(parts), &mut volume.storage);
                let is_original =
                    matches!((storage.kind(&file), storage.version(&file)), (Ok(Some(_)), Ok(None)));
                let differs = |bytes| is_original && !storage.holds(&file, bytes).unwrap_or(false);
                if changes.bytes_of(parts).is_some_and(differs) {
                    return Some(mask_controls(&dos_path(drive, parts)));
                }
            }
        }
        None
    }

    /// Fails if more than `room` bytes of files would be needed.
    pub fn save(&mut self, mut room: u64) -> Result<SavedDrives, Error> {
        let mut volumes = BTreeMap::new();
        for (&drive, volume) in &mut self.volumes {
            let changes = volume.changes(room).map_err(at_drive(drive))?;
            volumes.insert(drive, SavedVolume { state: volume.state(), changes });
        }
        let mut open_files = Vec::new();
        for (&id, opened) in &mut self.open_files.files {
            let Some(volume) = self.volumes.get_mut(&opened.drive) else { continue };
            open_files.push(save_file(id, opened, volume, &mut room).map_err(at_drive(opened.drive))?);
        }
        let (current_drive, last_file_id) = (self.current_drive, self.open_files.last_id);
        Ok(SavedDrives { volumes, current_drive, open_files, last_file_id })
    }

    /// Returns notices for the user. After a failure the drives have their files again, and may have further ones.
    pub fn restore(&mut self, saved: &SavedDrives, scope: RestoreScope) -> Result<Vec<String>, Error> {
        for &drive in saved.volumes.keys() {
            let is_zip = matches!(saved.base(drive), Some(Base::Zip(_)));
            if is_zip && self.package(drive).is_some() && !self.has_same_zip(saved, drive) {
                let other = match self.diskettes(drive) {
                    Some(_) => "other diskettes, or with these in another order",
                    None => "another zip file",
                };
                return Err(at_drive(drive)(io::Error::other(format!("the state was saved with {other}"))));
            }
        }
        // The cache does not have what other processes have written.
        for volume in self.volumes.values_mut() {
            volume.forget_changes();
        }
        let before = self.save(u64::MAX)?;
        self.apply_saved(saved, scope).inspect_err(|_| drop(self.apply_saved(&before, scope)))
    }

    fn apply_saved(&mut self, saved: &SavedDrives, scope: RestoreScope) -> Result<Vec<String>, Error> {
        self.open_files = OpenFiles { files: BTreeMap::new(), last_id: saved.last_file_id };
        let (mut notices, mut on_host) = (Vec::new(), Vec::new());
        for (&drive, SavedVolume { state, changes }) in &saved.volumes {
            let volume =
                self.volumes.entry(drive).or_insert_with(|| Volume::new(Box::new(Memory::default())));
            volume.restore_state(state);
            match changes {
                _ if !volume.storage.is_restorable(&Location::default()) => on_host.push(drive_letter(drive)),
                Some(changes) => {
                    let open_files = saved.open_files.iter().filter(|file| file.drive == drive);
                    let open_paths = Vec::from_iter(open_files.filter_map(|file| file.path.as_ref()));
                    notices.extend(
                        restore_changes(volume, changes, scope, &open_paths).map_err(at_drive(drive))?,
                    )
                }
                None => {}
            }
        }
        self.current_drive = saved.current_drive;
        self.enforces_quota = true;
        notices.extend(self.reopen(saved, scope)?);
        for letter in on_host {
            notices.push(format!("{letter}: is a host folder, so its files stay as they are now"));
        }
        Ok(notices)
    }

    /// Runs before any file is created in a host folder, in case the wrong folder is mounted.
    fn check_files_are_there(&mut self, saved: &SavedDrives) -> Result<(), Error> {
        let is_written = |file: &SavedFile| {
            let mut writers = saved.open_files.iter().filter(|other| other.mode.writes());
            writers.any(|writer| (writer.drive, &writer.path) == (file.drive, &file.path))
        };
        for file in saved.open_files.iter().filter(|file| !is_written(file)) {
            if let Some((volume, path)) = self.volumes.get_mut(&file.drive).zip(file.path.as_ref())
                && !matches!(volume.storage.kind(&Location::at(path)), Ok(Some(_)))
            {
                return Err(cannot_open(&dos_path(file.drive, path), &not_found()));
            }
        }
        Ok(())
    }

    fn reopen(&mut self, saved: &SavedDrives, scope: RestoreScope) -> Result<Vec<String>, Error> {
        self.check_files_are_there(saved)?;
        let is_shared_with_others = scope == RestoreScope::Missing;
        let mut reopening = Reopener { is_shared_with_others, ..Reopener::default() };
        // Writers are reopened first, so that readers of the same file can follow them to a restored copy.
        let mut files = Vec::from_iter(&saved.open_files);
        files.sort_by_key(|file| !file.mode.writes());
        for file in files {
            let Some(volume) = self.volumes.get_mut(&file.drive) else { continue };
            let bytes = saved.bytes_of(file);
            let opened = match &file.path {
                None => file.opened(Box::new(Contents::from(bytes.unwrap_or_default())), None),
                Some(path) => reopening
                    .open(volume, file, path, bytes)
                    .map_err(|cause| cannot_open(&dos_path(file.drive, path), &cause))?,
            };
            self.open_files.files.insert(file.id, opened);
        }
        Ok(Vec::from_iter(reopening.notices.iter().map(|notice| mask_controls(notice))))
    }
}

fn cannot_open(name: &str, cause: &io::Error) -> Error {
    Error::file(format!("it has {} open", mask_controls(name)), cause)
}

impl SavedFile {
    fn opened(&self, file: Box<dyn OpenFile>, location: Option<Location>) -> FileHandle {
        let Self { drive, mode, stamp, unarchived, deleted_as, .. } = *self;
        let locks = self.locks.clone();
        FileHandle { unarchived, locks, deleted_as, ..FileHandle::new(file, drive, location, mode, stamp) }
    }
}

#[derive(Default)]
struct Reopener {
    /// The new location of each file that is being written, by its saved path.
    places: BTreeMap<String, Location>,
    notices: Vec<String>,
    /// Whether other callers use the same files.
    is_shared_with_others: bool,
}

impl Reopener {
    fn open(
        &mut self,
        volume: &mut Volume,
        saved: &SavedFile,
        path: &[String],
        bytes: Option<&[u8]>,
    ) -> io::Result<FileHandle> {
        let name = dos_path(saved.drive, path);
        // Callers all use one file. A program that lets others write to its file expects it to change too.
        let location = Location::at(path);
        let stays = volume.storage.kind(&location)?.is_some()
            && (self.is_shared_with_others
                || (saved.mode.sharing == Sharing::DenyNone && volume.storage.is_in_use(&location)));
        if let Some(bytes) =
            bytes.filter(|_| saved.mode.writes() && !stays && !self.places.contains_key(&name))
        {
            let place = restore_file(volume, &location, bytes)?;
            if place.parts != path {
                let copy = dos_path(saved.drive, &place.parts);
                self.notices.push(format!("{name} has newer data, so the program writes to {copy}"));
            }
            self.places.insert(name.clone(), place);
        }
        let place = self.places.get(&name).cloned().unwrap_or(location);
        let mut file = volume.storage.open(&place, saved.mode, Disposition::Existing)?;
        for lock in &saved.locks {
            file.lock(lock.clone())?;
        }
        if file.size()? != saved.size && !(stays && saved.mode.writes()) {
            self.notices.push(format!("{name}, which the program is reading, has changed"));
        }
        Ok(saved.opened(file, Some(place)))
    }
}
