//! Files that b800 had to replace. Those of one occasion are a set: a numbered folder in the package's `aside/`.

use super::kept_files::{FILES, KeptFile, files_under};
use super::{Numbered, Package};
use crate::bios::DateTime;
use crate::text::mask_controls;
use crate::vfs::{Kind, Location, Storage};
use std::io;

pub const ASIDE: &str = "aside";
/// Beyond either limit, a package's oldest sets are deleted. The newest always stays.
pub const MAX_SETS: usize = 500;
pub const MAX_BYTES: u64 = 128 << 20;

pub enum Mode<'a> {
    /// Out of the overlay. A process that still has the file open goes on writing to it in the set.
    Move,
    CopyFrom(&'a mut dyn Storage),
}

pub struct AsideSet {
    /// The name of its folder.
    pub name: String,
    pub number: u64,
    pub date: DateTime,
    pub files: Vec<KeptFile>,
}

impl AsideSet {
    /// The first file's name, and how many more there are.
    pub fn summary(&self) -> String {
        let first = self.files.first().map(|file| file.parts.join("\\")).unwrap_or_default();
        let first = mask_controls(&first);
        if self.files.len() > 1 { format!("{first} and {} more", self.files.len() - 1) } else { first }
    }
}

fn read_set(storage: &mut dyn Storage, top: &Location, set: Numbered) -> io::Result<AsideSet> {
    let Numbered { name, number, date } = set;
    Ok(AsideSet { files: files_under(storage, &top.child(&name))?, name, number, date })
}

impl Package {
    /// The oldest comes first.
    pub fn aside_sets(&self) -> io::Result<Vec<AsideSet>> {
        let (mut storage, home) = self.open_for_listing()?;
        let (top, mut sets) = (home.child(ASIDE), Vec::new());
        for set in Numbered::list(&mut *storage, &top)? {
            sets.push(read_set(&mut *storage, &top, set)?);
        }
        sets.retain(|set| !set.files.is_empty());
        Ok(sets)
    }

    /// Makes a new set. `locations` are paths on the package's drive.
    pub fn set_aside(&self, locations: &[Location], mut mode: Mode) -> io::Result<AsideSet> {
        let _lock = self.store().lock()?;
        let (mut home, top) = (self.open()?, Location::of(ASIDE));
        let earlier = Numbered::list(&mut *home, &top)?;
        let name = Numbered::name_after(&earlier, self.store());
        let folder = top.child(&name);
        for location in locations {
            let target = folder.join(&location.parts);
            home.make_folders(&target.parent())?;
            match &mut mode {
                Mode::Move => home.rename_to_new(&Location::of(FILES).join(&location.parts), &target)?,
                Mode::CopyFrom(drive) => {
                    home.write(&target, &drive.read_up_to(location, u32::MAX.into())?)?;
                    home.set_stamp(&target, drive.details(location)?.stamp).ok();
                }
            }
        }
        home.sync(&folder);
        let set = Numbered::parse(name)
            .ok_or_else(|| io::Error::other("no number is left for files that are set aside"))?;
        let set = read_set(&mut *home, &top, set)?;
        // The new set is safe, so a failure only leaves more than the limit.
        prune(&mut *home, &earlier, &set).ok();
        Ok(set)
    }
}

/// Whether each file of an earlier set is in the new one too.
fn is_repeated(
    home: &mut dyn Storage,
    old: &Location,
    files: &[KeptFile],
    new: &Location,
) -> io::Result<bool> {
    for KeptFile { parts, size, .. } in files {
        if home.kind(&new.join(parts))? != Some(Kind::File { size: *size }) {
            return Ok(false);
        }
        let contents = home.read_up_to(&old.join(parts), *size)?;
        if !home.holds(&new.join(parts), &contents)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Deletes the sets that the new one repeats, and then the oldest. The files of a set belong together.
fn prune(home: &mut dyn Storage, earlier: &[Numbered], new: &AsideSet) -> io::Result<()> {
    let top = Location::of(ASIDE);
    let size_of = |files: &[KeptFile]| files.iter().map(|file| file.size).sum::<u64>();
    let (mut count, mut bytes) = (1, size_of(&new.files));
    for folder in earlier.iter().rev().map(|set| top.child(&set.name)) {
        let files = files_under(home, &folder)?;
        let is_repeated = is_repeated(home, &folder, &files, &top.child(&new.name))?;
        if !is_repeated {
            count += 1;
            bytes += size_of(&files);
        }
        let is_due = is_repeated || count > MAX_SETS || bytes > MAX_BYTES;
        if is_due && !files.iter().any(|file| home.is_in_use(&folder.join(&file.parts))) {
            home.remove_all(&folder)?;
        }
    }
    Ok(())
}
