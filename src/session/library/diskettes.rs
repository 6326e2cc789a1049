//! Finds the package of a set of diskettes, and the number that each has in it.
//!
//! A diskette is known as a zip is, and a blank one by its image's place. A set belongs to a package that has all of
//! its diskettes, or none but those. Blank ones do not count for that.

use super::identity::{MAX_LOCATIONS, earlier_edition};
use super::layer::HARD_DISK_FOLDER;
use super::manifest::{KnownDiskette, MAX_DISKETTES};
use super::notes::may_be_note;
use super::{Library, Manifest, Origin, Package};
use crate::vfs::diskette::folder_name;
use crate::vfs::{Base, DISKETTES_FOLDER, Diskette, Inventory, split};
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

/// Why an image is taken for a known diskette, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    /// This counts only within a package that other diskettes have decided on.
    BlankOfSameName,
    Edition,
    Elsewhere,
    InPlace,
    SameFile,
}

/// A diskette of the set.
struct Given<'a> {
    diskette: &'a Diskette,
    origin: Origin,
}

fn path_prefix(number: usize) -> String {
    format!("{DISKETTES_FOLDER}/{}/", folder_name(number))
}

impl Manifest {
    /// The numbers of the diskettes in the set that `base` is.
    pub(super) fn set_of(&self, base: Base) -> Option<&[usize]> {
        let Base::Zip(fingerprint) = base else { return None };
        self.sets.get(&fingerprint).map(Vec::as_slice)
    }

    /// The part of [`Self::files`] that is on one diskette, with the paths there.
    pub(super) fn files_on(&self, number: usize) -> BTreeMap<String, u32> {
        let prefix = path_prefix(number);
        let files = self.files.range(prefix.clone()..);
        files.map_while(|(path, &checksum)| Some((path.strip_prefix(&prefix)?.into(), checksum))).collect()
    }

    pub(super) fn add_files_on(&mut self, number: usize, files: impl IntoIterator<Item = (String, u32)>) {
        self.files.extend(files.into_iter().map(|(path, checksum)| (path_prefix(number) + &path, checksum)));
    }

    fn note_diskette(&mut self, number: usize, Given { diskette, origin }: &Given) {
        let known = &mut self.diskettes[number - 1];
        let is_first = known.checksums.is_empty() || known.is_blank;
        known.name.clone_from(&origin.name);
        known.file_id = origin.folder_id;
        known.is_blank = is_first && diskette.is_blank();
        if !known.checksums.contains(&diskette.checksum) {
            known.checksums.push(diskette.checksum);
        }
        if !known.locations.contains(&origin.location) {
            let kept = if known.is_blank { 0 } else { MAX_LOCATIONS - 1 };
            known.locations.truncate(kept);
            known.locations.push(origin.location.clone());
        }
        self.add_files_on(
            number,
            diskette.files.0.iter().filter(|(path, _)| is_first || !may_be_note(path)).cloned(),
        );
    }

    /// The diskette that a link's new edition replaces. States of the earlier edition do not fit it.
    fn clear_replaced(&mut self, position: usize, given: &Given, taken: &[Option<usize>]) -> Option<usize> {
        let free = (1..).zip(&self.diskettes).filter(|(number, _)| !taken.contains(&Some(*number)));
        let number =
            free.max_by_key(|(number, known)| (known.name == given.origin.name, *number == position))?.0;
        self.diskettes[number - 1] = KnownDiskette::default();
        self.files.retain(|path, _| !path.starts_with(&path_prefix(number)));
        self.fingerprints.clear();
        self.sets.clear();
        Some(number)
    }

    /// Gives a number to each diskette that has none yet, and returns them all.
    fn note_set(&mut self, set: &[Given], mut numbers: Vec<Option<usize>>, is_linked: bool) -> Vec<usize> {
        for (index, given) in set.iter().enumerate() {
            if numbers[index].is_none() && is_linked && !given.diskette.is_blank() {
                numbers[index] = self.clear_replaced(index + 1, given, &numbers);
            }
            let number = *numbers[index].get_or_insert_with(|| {
                self.diskettes.push(KnownDiskette::default());
                self.diskettes.len()
            });
            self.note_diskette(number, given);
        }
        numbers.into_iter().flatten().collect()
    }
}

impl Library {
    fn compare(
        &self,
        manifest: &Manifest,
        number: usize,
        Given { diskette, origin }: &Given,
    ) -> Option<Match> {
        let known =
            manifest.diskettes.get(number - 1).filter(|known| !known.copies.contains(&origin.location))?;
        let is_in_place = known.locations.contains(&origin.location);
        let has_moved = || known.locations.last().is_some_and(|location| self.store.has_gone(location));
        if !known.checksums.contains(&diskette.checksum) {
            let mut as_zip = Manifest::named(known.name.clone());
            as_zip.locations.clone_from(&known.locations);
            as_zip.files = manifest.files_on(number);
            let is_edition = (is_in_place && known.is_blank)
                || ((is_in_place || !diskette.may_boot)
                    && as_zip.differs_only_in_notes(&diskette.files, origin, has_moved()));
            return is_edition.then_some(Match::Edition);
        }
        if origin.folder_id.created != 0 && known.file_id == origin.folder_id && !known.locations.is_empty() {
            Some(Match::SameFile)
        } else if is_in_place {
            Some(Match::InPlace)
        } else if !diskette.is_blank() {
            Some(Match::Elsewhere)
        } else {
            (known.name == origin.name)
                .then(|| if has_moved() { Match::Elsewhere } else { Match::BlankOfSameName })
        }
    }

    /// For each diskette of the set, its number in the package and the reason. No two get the same number.
    fn assign(&self, manifest: &Manifest, set: &[Given]) -> Vec<Option<(usize, Match)>> {
        let mut pairs = Vec::new();
        for (index, given) in set.iter().enumerate() {
            for number in 1..=manifest.diskettes.len() {
                pairs.extend(self.compare(manifest, number, given).map(|reason| (reason, index, number)));
            }
        }
        pairs.sort_by_key(|&(reason, ..)| std::cmp::Reverse(reason));
        let mut found: Vec<Option<(usize, Match)>> = vec![None; set.len()];
        for (reason, index, number) in pairs {
            if found.iter().flatten().all(|&(taken, _)| taken != number) {
                found[index].get_or_insert((number, reason));
            }
        }
        found
    }

    /// `inventory` is that of the whole set.
    pub(super) fn identify_set(
        &self,
        diskettes: &[Diskette],
        inventory: &Inventory,
        origin: &Origin,
    ) -> io::Result<Package> {
        let set = Vec::from_iter(diskettes.iter().enumerate().map(|(index, diskette)| {
            let in_archive = || Origin {
                name: split(&diskette.path).1.into(),
                location: format!("{}/{}", origin.location, diskette.path),
                ..Origin::default()
            };
            Given { diskette, origin: origin.images.get(index).cloned().unwrap_or_else(in_archive) }
        }));
        let lock = self.store.lock()?;
        let known = self.packages()?;
        let candidates =
            known.iter().map(|package| Candidate { package, found: self.assign(&package.manifest, &set) });
        let candidates = Vec::from_iter(candidates);
        let fingerprint = inventory.fingerprint();
        let linked =
            candidates.iter().find(|one| origin.is_authoritative && one.package.manifest.was_at(origin));
        let fitting = candidates.iter().filter(|one| one.fits(&set, fingerprint));
        let chosen = linked.or_else(|| fitting.max_by_key(|one| one.rank(&set, origin)));

        // A diskette that was last used with another package brings its files from there.
        let (mut numbers, mut arrivals) = (Vec::new(), Vec::new());
        for index in 0..set.len() {
            let holders = candidates.iter().filter(|one| one.holds(index).is_some());
            let holder = holders.max_by_key(|one| one.found[index].map(|(_, reason)| reason));
            let own = chosen.and_then(|chosen| {
                let (number, reason) = chosen.found[index]?;
                let is_in_use = !chosen.package.manifest.diskettes[number - 1].locations.is_empty();
                (reason > Match::BlankOfSameName || holder.is_none() || !is_in_use).then_some(number)
            });
            numbers.push(own);
            if let Some(holder) = holder.filter(|_| chosen.is_none_or(|chosen| chosen.holds(index).is_none()))
            {
                arrivals.extend(holder.holds(index).map(|number| (index, holder.package, number)));
            }
        }
        let mut package = match chosen {
            Some(chosen) => chosen.package.clone(),
            None => self.new_package(self.zips, &known, origin, fingerprint),
        };
        // In a browser these fail until the packages are loaded, which must be before anything has changed.
        package.open()?;
        let bundles = arrivals.iter().map(|&(_, from, number)| from.export_diskette(number));
        let bundles = bundles.collect::<io::Result<Vec<_>>>()?;

        let is_new_edition = chosen.is_none() && !diskettes.iter().all(Diskette::is_blank);
        let left = arrivals.iter().find(|&&(index, from, _)| {
            numbers[index].is_none() && !diskettes[index].is_blank() && from.has_hard_disk_files()
        });
        let earlier = left.map(|(_, from, _)| from.name().into());
        let earlier =
            earlier.or_else(|| is_new_edition.then(|| earlier_edition(&known, inventory, origin))?);
        let mut order = Vec::new();
        package.update(|manifest| {
            order = manifest.note_set(&set, numbers, linked.is_some());
            manifest.sets.insert(fingerprint, order.clone());
            if !manifest.fingerprints.contains(&fingerprint) {
                manifest.fingerprints.push(fingerprint);
            }
            manifest.earlier = earlier.or(manifest.earlier.take());
            manifest.note_origin(origin);
        })?;
        for &(_, from, number) in &arrivals {
            self.package(from.name())?.update(|manifest| {
                if let Some(known) = manifest.diskettes.get_mut(number - 1) {
                    known.locations.clear();
                }
            })?;
        }
        drop(lock);
        for ((index, ..), bundle) in arrivals.into_iter().zip(bundles) {
            package.import_diskette(bundle, order[index])?;
        }
        Ok(package)
    }
}

/// A package, and what [`Library::assign`] has found in it.
struct Candidate<'a> {
    package: &'a Package,
    found: Vec<Option<(usize, Match)>>,
}

impl Candidate<'_> {
    fn number_of(&self, index: usize) -> Option<usize> {
        self.found[index].filter(|&(_, reason)| reason > Match::BlankOfSameName).map(|(number, _)| number)
    }

    /// The diskette's number, if its latest files are here.
    fn holds(&self, index: usize) -> Option<usize> {
        self.number_of(index)
            .filter(|number| !self.package.manifest.diskettes[number - 1].locations.is_empty())
    }

    fn fits(&self, set: &[Given], fingerprint: u32) -> bool {
        let Manifest { diskettes, fingerprints, .. } = &self.package.manifest;
        // Without its manifest, a package is known only by the fingerprint in its name.
        if diskettes.is_empty() {
            return fingerprints.contains(&fingerprint);
        }
        let numbers = Vec::from_iter((0..set.len()).map(|index| self.number_of(index)));
        let has_all =
            set.iter().zip(&numbers).all(|(given, number)| number.is_some() || given.diskette.is_blank());
        let has_no_other =
            (1..).zip(diskettes).all(|(number, known)| known.is_blank || numbers.contains(&Some(number)));
        let added = self.found.iter().filter(|found| found.is_none()).count();
        numbers.iter().any(Option::is_some)
            && (has_all || has_no_other)
            && diskettes.len() + added <= MAX_DISKETTES
    }

    /// Of the packages that fit, the highest is chosen.
    fn rank(&self, set: &[Given], origin: &Origin) -> impl Ord + use<> {
        let indexes = || 0..set.len();
        let shared =
            indexes().filter(|&index| self.number_of(index).is_some() && !set[index].diskette.is_blank());
        let in_place = self.found.iter().flatten().filter(|&&(_, reason)| reason >= Match::InPlace).count();
        let held = indexes().filter_map(|index| self.holds(index)).count();
        let is_installed = self.package.has_hard_disk_files();
        let was_started_here = is_installed && self.package.manifest.was_at(origin);
        (shared.count(), was_started_here, in_place, is_installed, held, self.number_of(0).is_some())
    }
}

impl Package {
    fn has_hard_disk_files(&self) -> bool {
        self.kept_files().is_ok_and(|files| files.iter().any(|file| file.parts[0] == HARD_DISK_FOLDER))
    }

    /// Where two drives have been given equal images from different places, the one that was first seen stays the
    /// diskette, and the other becomes a new one. `drives` has the locations of each. Returns whether that happened.
    pub fn separate_copies(&self, drives: &[Vec<String>]) -> io::Result<bool> {
        let drive_of = |location: &str| {
            drives
                .iter()
                .position(|sources| sources.iter().any(|source| Path::new(location).starts_with(source)))
        };
        let (_lock, mut has_copies) = (self.store().lock()?, false);
        self.library.package(self.name())?.update(|manifest| {
            for KnownDiskette { locations, copies, file_id, .. } in &mut manifest.diskettes {
                let first = locations.iter().find_map(|location| drive_of(location));
                let is_copy =
                    |location: &mut String| drive_of(location).is_some_and(|drive| Some(drive) != first);
                for copy in locations.extract_if(.., is_copy) {
                    copies.push(copy);
                    *file_id = Default::default();
                    has_copies = true;
                }
            }
        })?;
        Ok(has_copies)
    }
}
