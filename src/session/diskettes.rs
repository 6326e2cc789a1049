//! Diskettes in a session: finding a set, the drives that it brings, and swapping.

use super::package::programs;
use super::{Host, Options, Session};
use crate::Error;
use crate::machine::Input;
use crate::vfs::diskette::DRIVE_A;
use crate::vfs::{
    Archive, DRIVE_C, Drives, Layered, Location, Memory, Mounts, drive_letter, has_archive_name,
    has_image_name, set_order,
};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What to open for A:, if `package` is an image, or an archive or folder of images with no program.
pub fn find_set(host: &dyn Host, package: &Path) -> Option<Vec<PathBuf>> {
    let mut storage = host.open_folder(package).ok()?;
    if storage.diskette_count() > 0 {
        return Some(vec![package.into()]);
    }
    let mut names = storage.names(&Location::default()).ok()?;
    names.retain(|name| has_image_name(name.as_ref()) && !name.starts_with('.'));
    if names.is_empty()
        || has_archive_name(package)
        || !programs(&mut Drives::new(storage), "C:\\").is_empty()
    {
        return None;
    }
    names.sort_by_cached_key(|name| set_order(name));
    let images = Vec::from_iter(names.iter().map(|name| package.join(name)));
    images.first().is_some_and(|first| host.open_folder(first).is_ok()).then_some(images)
}

/// Mounts A:, and the empty C: that is kept with it.
pub(super) fn mount(options: &Options, host: &dyn Host, mounts: &mut Mounts) -> Result<(), Error> {
    let set = host.open_diskettes(&options.diskettes, options.persistence)?;
    if options.has_diskettes_c() {
        let blank = Box::new(Archive::blank(set.as_base()));
        let hard_disk = match set.package() {
            Some(name) => host.library()?.package(&name).and_then(|package| package.hard_disk(blank)),
            None => Ok(Layered::new(blank, Box::new(Memory::default()))),
        };
        let hard_disk = hard_disk.map_err(|cause| Error::file("the library", &cause))?;
        mounts.storages.insert(DRIVE_C, Box::new(hard_disk));
    }
    mounts.storages.insert(DRIVE_A, set);
    Ok(())
}

/// Equal images are one diskette until they are in two drives at once. Returns whether the library has made two of
/// one, so that the drives must be opened again.
pub(super) fn separate_copies(options: &Options, host: &dyn Host, mounts: &Mounts) -> Result<bool, Error> {
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for (drive, path) in options.drives() {
        let set = mounts.storages.get(&drive).filter(|storage| storage.diskette_count() > 0);
        let Some(package) = set.and_then(|set| set.package()) else { continue };
        let paths = if drive == DRIVE_A && !options.diskettes.is_empty() {
            &options.diskettes
        } else {
            &vec![path.into()]
        };
        let location =
            |path: &PathBuf| host.real_path(path).as_ref().unwrap_or(path).to_string_lossy().into();
        packages.entry(package).or_default().push(paths.iter().map(location).collect());
    }
    let mut has_copies = false;
    for (name, drives) in packages.iter().filter(|(_, drives)| drives.len() > 1) {
        let separated = host.library()?.package(name).and_then(|package| package.separate_copies(drives));
        has_copies |= separated.map_err(|cause| Error::file("the library", &cause))?;
    }
    Ok(has_copies)
}

impl Session {
    /// Inserts the next diskette of the set, and returns a sentence that says which it is.
    pub fn swap_diskette(&mut self) -> Result<String, Error> {
        let found = self.machine.drives().diskette_set();
        self.insert_diskette(found.map_or(1, |(_, set)| set.next()))
    }

    pub(super) fn insert_diskette(&mut self, number: u8) -> Result<String, Error> {
        let found = self.machine.drives().diskette_set();
        let Some((drive, set)) = found else { return Ok("There is no other diskette".into()) };
        self.input(Input::Diskette(number))?;
        Ok(format!("Diskette {number} of {} is in {}:", set.count, drive_letter(drive)))
    }
}
