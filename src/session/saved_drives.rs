//! Which drives a state gets, and whether it belongs on them. A state may be a stranger's.

use super::package::programs;
use super::{Host, Persistence};
use crate::Error;
use crate::checksum::checksum;
use crate::machine::state::{Sources, State};
use crate::text::mask_controls;
use crate::vfs::{
    Base, DRIVE_C, DRIVE_COUNT, Drives, Memory, Mounts, Storage, drive_letter, has_archive_name, same_name,
    split,
};
use std::path::Path;
use twox_hash::XxHash3_128;

/// See [`State::source_id`].
pub fn source_id(host: &dyn Host, source: &str) -> Option<u64> {
    let id = host.folder_id(Path::new(source)).filter(|id| id.created != 0 || id.inode != 0)?;
    Some(XxHash3_128::oneshot([id.created.to_le_bytes(), id.inode.to_le_bytes()].as_flattened()) as u64)
}

/// Whether the state's program is on these drives.
fn has_program(drives: &mut Drives, state: &State, host: &dyn Host, sources: &Sources) -> bool {
    let (program, drive) = (state.program(), state.program_drive());
    if let Some(source) = sources.get(&drive).filter(|source| !has_archive_name(source.as_ref())) {
        let is_same_folder = match state.source_id {
            Some(id) => source_id(host, source) == Some(id),
            None => state.sources.get(&drive) == Some(source),
        };
        // A program may have changed its own file, or have been built again.
        if is_same_folder {
            return true;
        }
    }
    if drives.has_same_zip(&state.drives, drive) {
        return true;
    }
    match state.program_checksum {
        Some(sum) => drives.read(&program).is_ok_and(|bytes| checksum(&bytes) == sum),
        None => {
            let found = programs(drives, &format!("{}:\\", drive_letter(drive)));
            found.iter().any(|path| same_name(split(path).1, split(&program).1))
                || drives.kind(&program).is_ok_and(|kind| kind.is_some())
        }
    }
}

/// Refuses the state of another program, which would go on to write its files among this one's.
pub fn check(drives: &mut Drives, state: &State, host: &dyn Host, sources: &Sources) -> Result<(), Error> {
    let drive = state.program_drive();
    let is_users = sources.contains_key(&drive) || drives.would_change_other_package(&state.drives);
    if is_users && !has_program(drives, state, host, sources) {
        let program = mask_controls(&state.program());
        return Err(Error::new(format!("it was saved by {program}, and that program is not on this drive")));
    }
    match drives.differing_original(&state.drives) {
        Some(file) => Err(Error::new(format!("it was saved with another {file}"))),
        None => Ok(()),
    }
}

/// What the user has named, besides the state.
#[derive(Clone, Copy)]
pub struct Named {
    pub program: bool,
    pub drive_c: bool,
}

/// Checks the state against the drives that the user has named, and finds it the drives that the user has not.
/// Returns notices about those.
pub fn mount(
    named: Named,
    state: &State,
    host: &dyn Host,
    mounts: &mut Mounts,
    sources: &mut Sources,
) -> Result<Vec<String>, Error> {
    let mut drives = Drives::default();
    drives.attach(Mounts { storages: std::mem::take(&mut mounts.storages), start: None })?;
    let mut named_sources = sources.clone();
    named_sources.retain(|&drive, _| drive != DRIVE_C || named.drive_c);
    check(&mut drives, state, host, &named_sources)?;
    let fits_default =
        !named.drive_c && sources.contains_key(&DRIVE_C) && has_program(&mut drives, state, host, sources);
    mounts.storages = drives.into_storages();

    let mut notices = Vec::new();
    for (&drive, source) in &state.sources {
        let is_mounted = match drive {
            DRIVE_C => named.drive_c || fits_default || sources.get(&drive) == Some(source),
            _ => mounts.storages.contains_key(&drive),
        };
        if is_mounted || drive >= DRIVE_COUNT {
            continue;
        }
        let (letter, name) = (drive_letter(drive), mask_controls(source));
        sources.remove(&drive);
        let own = (!named.program && drive == state.program_drive()).then(|| open_own(state, host, source));
        if let Some(storage) = own.flatten() {
            notices.push(format!("{letter}: is {name}; changes are kept only if you name it"));
            mounts.storages.insert(drive, storage);
            sources.insert(drive, source.clone());
        } else {
            notices
                .push(format!("{letter}: was {name}, and is empty now; name it with --mount {letter}=PATH"));
            mounts.storages.insert(drive, Box::new(Memory::default()));
        }
    }
    Ok(notices)
}

/// The program's own folder or zip, for reading, if the state shows that whoever saved it could read it too.
fn open_own(state: &State, host: &dyn Host, source: &str) -> Option<Box<dyn Storage>> {
    let (path, drive) = (Path::new(source), state.program_drive());
    let is_own = state.source_id.is_some() && state.source_id == source_id(host, source);
    let zip = state.drives.base(drive).filter(|base| matches!(base, Base::Zip(_)));
    if !(is_own || zip.is_some()) || host.real_path(path).is_none() || !host.is_package(path) {
        return None;
    }
    let storage = host.open_drive(drive, Some(path), Persistence::Nothing).ok()?;
    (is_own || zip == Some(storage.as_base())).then_some(storage)
}
