//! A package's overlay: `files/`, with every created or changed file, and `removed.txt`.
//!
//! The latter has a version heading, then a line for each name in the package that was deleted or renamed.

use super::Package;
use super::aside::Mode;
use super::kept_files::FILES;
use crate::vfs::diskette::Numbering;
use crate::vfs::{
    Access, Base, DISKETTES_FOLDER, Disposition, Keeper, Layered, Location, OpenMode, Removals, Sharing,
    Storage, Version, missing_as_none,
};
use crate::{Error, text};
use std::io;

pub const REMOVED: &str = "removed.txt";
pub const HARD_DISK_FOLDER: &str = "C";
const HEADING: &str = "b800 zip layer 1";

/// A name stands between slashes, so that spaces at its ends are part of it.
pub fn parse_removals(name: &str, bytes: &[u8]) -> Result<Removals, Error> {
    let mut removed = Removals::new();
    for (index, (number, line)) in text::numbered_lines(&text::decode(bytes)).enumerate() {
        if line == HEADING {
            continue;
        }
        if index == 0 {
            return Err(Error::at(name, number, format!("expected {HEADING:?}")));
        }
        let path = line.strip_prefix('/').and_then(|line| line.strip_suffix('/'));
        let path =
            path.ok_or_else(|| Error::at(name, number, "expected a name between slashes, such as /A.TXT/"))?;
        removed.insert(path.split('/').map(String::from).collect());
    }
    Ok(removed)
}

fn removal_line(parts: &[String]) -> String {
    format!("/{}/\n", parts.join("/"))
}

pub fn format_removals(removed: &Removals) -> Vec<u8> {
    let lines = String::from_iter(removed.iter().map(|parts| removal_line(parts)));
    format!("{HEADING}\n{lines}").into()
}

impl Package {
    /// The drive that is `base` with all that programs have changed on it.
    pub fn drive(&self, base: Box<dyn Storage>) -> io::Result<Layered> {
        match self.manifest.set_of(base.as_base()) {
            Some(given) => {
                self.drive_in(DISKETTES_FOLDER, Numbering::new(given, self.manifest.diskettes.len()), base)
            }
            None => self.drive_in("", Numbering::default(), base),
        }
    }

    /// The drive C: that is kept with a set of diskettes.
    pub fn hard_disk(&self, base: Box<dyn Storage>) -> io::Result<Layered> {
        self.drive_in(HARD_DISK_FOLDER, Numbering::default(), base)
    }

    fn drive_in(&self, folder: &str, numbering: Numbering, base: Box<dyn Storage>) -> io::Result<Layered> {
        let folder = Location::of(folder);
        let files = numbering.apply_to(self.store().open(&self.home.child(FILES).join(&folder.parts))?);
        let keeper = LayerKeeper {
            package: self.clone(),
            home: self.open()?,
            folder,
            numbering,
            opened_at: self.store().clock(),
            removals_read: None,
        };
        Layered::kept(base, files, Box::new(keeper))
    }

    pub(super) fn read_removals(&self, home: &mut dyn Storage) -> io::Result<Removals> {
        let bytes = missing_as_none(home.read(&Location::of(REMOVED)))?.unwrap_or_default();
        parse_removals(&self.store().describe(&self.home.child(REMOVED)), &bytes).map_err(io::Error::other)
    }

    pub(super) fn change_removals(&self, change: &dyn Fn(&mut Removals)) -> io::Result<()> {
        let _lock = self.store().lock()?;
        let mut home = self.open()?;
        let before = self.read_removals(&mut *home)?;
        let mut removed = before.clone();
        change(&mut removed);
        if removed == before {
            Ok(())
        } else {
            home.write(&Location::of(REMOVED), &format_removals(&removed))
        }
    }
}

struct LayerKeeper {
    package: Package,
    home: Box<dyn Storage>,
    /// Where the drive's changes are in the overlay.
    folder: Location,
    numbering: Numbering,
    opened_at: u64,
    /// The version of `removed.txt` that the drive has.
    removals_read: Option<Version>,
}

impl LayerKeeper {
    fn in_overlay(&self, parts: &[String]) -> Location {
        self.folder.join(&self.numbering.stored(&Location::at(parts)).parts)
    }
}

impl Keeper for LayerKeeper {
    fn package(&self) -> String {
        self.package.name().into()
    }

    fn is_own(&self, base: Base) -> bool {
        let manifest = &self.package.manifest;
        if self.folder.parts == [DISKETTES_FOLDER] {
            return manifest.set_of(base).is_some_and(|given| self.numbering.agrees_with(given));
        }
        matches!(base, Base::Zip(fingerprint) if manifest.fingerprints.contains(&fingerprint))
    }

    fn changed_removals(&mut self) -> io::Result<Option<Removals>> {
        if self.home.version(&Location::of(REMOVED))? == self.removals_read {
            return Ok(None);
        }
        // The lock keeps out a line that is half written.
        let _lock = self.package.store().lock()?;
        let version = self.home.version(&Location::of(REMOVED))?;
        let removed = self.package.read_removals(&mut *self.home)?;
        self.removals_read = version;
        let own = removed.iter().filter_map(|parts| parts.strip_prefix(&self.folder.parts[..]));
        Ok(Some(own.filter_map(|parts| self.numbering.shown(parts)).collect()))
    }

    /// Appends, since to rewrite the list for each of many removals would be slow.
    fn add_removal(&mut self, parts: &[String]) -> io::Result<()> {
        let (list, _lock) = (Location::of(REMOVED), self.package.store().lock()?);
        let (before, parts) = (self.home.version(&list)?, &self.in_overlay(parts).parts);
        if before.is_none_or(|version| version.size == 0) {
            self.home.put(&list, &format_removals(&Removals::from([parts.to_vec()])))?;
        } else {
            let mode = OpenMode { access: Access::ReadWrite, sharing: Sharing::DenyNone };
            let mut file = self.home.open(&list, mode, Disposition::Existing)?;
            let (size, mut last) = (file.size()?, [0]);
            file.read_at(size.saturating_sub(1), &mut last)?;
            let line = format!("{}{}", if last == *b"\n" { "" } else { "\n" }, removal_line(parts));
            if file.write_at(size, line.as_bytes())? < line.len() {
                file.set_size(size)?;
                return Err(io::ErrorKind::StorageFull.into());
            }
        }
        if before == self.removals_read {
            self.removals_read = self.home.version(&list)?;
        }
        Ok(())
    }

    fn drop_removals(&mut self, dropped: &Removals) -> io::Result<()> {
        let dropped = Removals::from_iter(dropped.iter().map(|parts| self.in_overlay(parts).parts));
        self.package.change_removals(&|removed| removed.retain(|parts| !dropped.contains(parts)))
    }

    fn set_aside(&mut self, locations: &[Location]) -> io::Result<String> {
        let locations = Vec::from_iter(locations.iter().map(|location| self.in_overlay(&location.parts)));
        let set = self.package.set_aside(&locations, Mode::Move)?;
        Ok(format!("Set aside: {}. See {}.", set.summary(), self.package.store().viewer()))
    }

    fn copy_aside(&mut self, file: &Location) -> io::Result<()> {
        let mut files = self.package.open_files()?;
        self.package.set_aside(&[self.in_overlay(&file.parts)], Mode::CopyFrom(&mut *files)).map(drop)
    }

    fn is_recent(&self, version: Version) -> bool {
        version.changed > self.opened_at
    }
}
