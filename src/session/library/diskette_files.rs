//! Brings the files of diskettes from one package to another, where they may have other numbers.

use super::manifest::{KnownDiskette, MAX_DISKETTES};
use super::{Bundle, Manifest, Package};
use crate::vfs::DISKETTES_FOLDER;
use crate::vfs::diskette::{number_in, renumbered};
use std::collections::BTreeMap;
use std::io;

/// The diskette that a path of an overlay is on.
fn diskette_of(parts: &[String]) -> Option<usize> {
    number_in(parts.get(1).filter(|_| parts[0] == DISKETTES_FOLDER)?)
}

fn on_diskette(parts: &[String], number: usize) -> Vec<String> {
    [&parts[..1], &[renumbered(&parts[1], number)], &parts[2..]].concat()
}

fn is_same(one: &KnownDiskette, other: &KnownDiskette) -> bool {
    one.checksums.iter().any(|checksum| other.checksums.contains(checksum))
}

/// The number in `to` of each diskette of `from` that has equal sectors, or else most of its file names, there.
fn counterparts(from: &Manifest, to: &Manifest) -> BTreeMap<usize, usize> {
    let is_only_pair = from.diskettes.len() == 1 && to.diskettes.len() == 1;
    let new_files = Vec::from_iter((1..=to.diskettes.len()).map(|number| to.files_on(number)));
    let mut pairs = Vec::new();
    for (old_number, old) in (1..).zip(&from.diskettes) {
        let old_files = from.files_on(old_number);
        for ((new_number, new), new_files) in (1..).zip(&to.diskettes).zip(&new_files) {
            let shared = new_files.keys().filter(|path| old_files.contains_key(*path)).count();
            if is_same(old, new) || 2 * shared > old_files.len() || is_only_pair {
                pairs.push(((is_same(old, new), shared, old.name == new.name), old_number, new_number));
            }
        }
    }
    pairs.sort_by_key(|&(likeness, ..)| std::cmp::Reverse(likeness));
    let mut numbers = BTreeMap::new();
    for (_, old, new) in pairs {
        if !numbers.values().any(|&taken| taken == new) {
            numbers.entry(old).or_insert(new);
        }
    }
    numbers
}

impl Package {
    pub(super) fn export_diskette(&self, number: usize) -> io::Result<Bundle> {
        Ok(self.export(None)?.moved(|parts, _| (diskette_of(parts)? == number).then(|| parts.into())))
    }

    /// Takes what [`Self::export_diskette`] has given.
    pub(super) fn import_diskette(&mut self, bundle: Bundle, number: usize) -> io::Result<()> {
        self.import(&bundle.moved(|parts, _| Some(on_diskette(parts, number))), None).map(drop)
    }

    /// The bundle with this package's numbers, if both have diskettes. A changed one that the package lacks is added
    /// to it, so that its files are there when its image is given.
    pub(super) fn with_own_numbers(&mut self, bundle: &Bundle) -> io::Result<Option<Bundle>> {
        let from = bundle.manifest.as_ref().filter(|from| !from.diskettes.is_empty());
        let Some(from) = from.filter(|_| !self.manifest.diskettes.is_empty()) else { return Ok(None) };
        let _lock = self.store().lock()?;
        *self = self.library.package(self.name())?;
        let mut numbers = counterparts(from, &self.manifest);
        self.update(|manifest| {
            for (old, known) in (1..).zip(&from.diskettes) {
                let is_changed = || bundle.paths().any(|parts| diskette_of(parts) == Some(old));
                if !numbers.contains_key(&old) && manifest.diskettes.len() < MAX_DISKETTES && is_changed() {
                    manifest.diskettes.push(known.clone());
                    manifest.add_files_on(manifest.diskettes.len(), from.files_on(old));
                    numbers.insert(old, manifest.diskettes.len());
                }
            }
        })?;
        Ok(Some(bundle.clone().moved(|parts, is_removal| {
            let Some(old) = diskette_of(parts) else { return Some(parts.into()) };
            let new = *numbers.get(&old)?;
            // Another edition needs its own sectors, and may need a file that this one has deleted.
            let is_sectors = parts[1].contains('.');
            let fits = is_same(&from.diskettes[old - 1], &self.manifest.diskettes[new - 1]);
            (fits || !(is_sectors || is_removal)).then(|| on_diskette(parts, new))
        })))
    }
}
