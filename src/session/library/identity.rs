//! Finds the package that a zip, a folder or some loose files are, or makes a new one.
//!
//! Renaming, moving and adding a note keep the package. Any other difference makes another one.

use super::notes::{is_note, is_program, may_be_note};
use super::{FolderId, Library, Manifest, Package, plain_name};
use crate::checksum::checksum;
use crate::vfs::wildcard::stem;
use crate::vfs::{Archive, Inventory, Kind, Location, Storage};
use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

pub const MAX_LOCATIONS: usize = 8;
const MAX_NOTES_TRIED: usize = 64;
const MAX_NOTES_COMBINED: usize = 8;
/// A folder is known by this many of its files, of at most this size.
const SAMPLED_FILES: usize = 64;
const LARGEST_SAMPLED: u64 = 1 << 20;

/// Where a package has come from.
#[derive(Clone, Default)]
pub struct Origin {
    /// Its file or folder name.
    pub name: String,
    /// Its host path, or its key in the browser.
    pub location: String,
    /// Whether the location alone decides, as a link does: its owner puts new editions there.
    pub is_authoritative: bool,
    pub link: String,
    pub folder_id: FolderId,
    /// What to call its folder if it is new, in place of a name with a checksum.
    pub folder_name: Option<String>,
    /// Where each diskette image has come from, if they are files of their own.
    pub images: Vec<Origin>,
}

fn letters(name: &str) -> String {
    stem(name).chars().filter(|glyph| glyph.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

impl Manifest {
    pub(super) fn was_at(&self, origin: &Origin) -> bool {
        self.locations.contains(&origin.location)
    }

    /// Whether `now` is this package with other notes. Where it is, or what it is called, settles doubtful cases.
    pub(super) fn differs_only_in_notes(&self, now: &Inventory, origin: &Origin, has_moved: bool) -> bool {
        let now = BTreeMap::from_iter(now.0.iter().map(|(path, checksum)| (path, checksum)));
        let mut essential = self.files.iter().filter(|(path, _)| !is_note(path)).peekable();
        let is_same_file = stem(&self.name).eq_ignore_ascii_case(stem(&origin.name)) || has_moved;
        let may_be_added =
            |path: &str| is_note(path) || self.was_at(origin) || (is_same_file && may_be_note(path));
        essential.peek().is_some()
            && essential.all(|(path, checksum)| now.get(path) == Some(&checksum))
            && now.keys().all(|path| self.files.contains_key(*path) || may_be_added(path))
    }

    /// For a package without a manifest, of which only the fingerprint is known.
    fn is_without_a_note(&self, now: &Inventory, origin: &Origin) -> bool {
        let has_name = plain_name(stem(&origin.name)).starts_with(&plain_name(&self.name));
        let paths = now.0.iter().map(|(path, _)| path.as_str());
        let notes = Vec::from_iter(paths.filter(|path| is_note(path) || (has_name && may_be_note(path))));
        let is_without = |is_left_out: &dyn Fn(&str) -> bool| {
            self.fingerprints.contains(&now.fingerprint_without(is_left_out))
        };
        let combined = if has_name && notes.len() <= MAX_NOTES_COMBINED { notes.len() } else { 0 };
        let is_chosen =
            |choice: u32, path: &str| (0..combined).any(|bit| choice >> bit & 1 == 1 && notes[bit] == path);
        is_without(&is_note)
            || notes.iter().take(MAX_NOTES_TRIED).any(|note| is_without(&|path| path == *note))
            || (1..1 << combined).any(|choice| is_without(&|path| is_chosen(choice, path)))
    }

    /// How much this looks like an earlier edition of `now`. 0 means not at all.
    fn likeness(&self, now: &Inventory, origin: &Origin) -> u8 {
        let essential = Vec::from_iter(now.0.iter().map(|(path, _)| path).filter(|path| !may_be_note(path)));
        let shared = essential.iter().filter(|path| self.files.contains_key(**path)).count();
        let has_name = !letters(&origin.name).is_empty() && letters(&self.name) == letters(&origin.name);
        4 * u8::from(self.was_at(origin))
            + 2 * u8::from(has_name)
            + u8::from(shared > 1 && 2 * shared > essential.len())
    }

    pub(super) fn note_origin(&mut self, origin: &Origin) {
        self.name.clone_from(&origin.name);
        self.link.clone_from(&origin.link);
        self.folder_id = origin.folder_id;
        self.locations.retain(|location| *location != origin.location);
        self.locations.push(origin.location.clone());
        self.locations.drain(..self.locations.len().saturating_sub(MAX_LOCATIONS));
    }
}

fn sample_of(folder: &mut dyn Storage) -> io::Result<BTreeMap<String, u32>> {
    let (mut sample, mut folders) = (BTreeMap::new(), vec![Location::default()]);
    for index in 0..SAMPLED_FILES {
        let Some(parent) = folders.get(index).cloned() else { break };
        let mut entries = folder.list(&parent).unwrap_or_default();
        entries.sort_by(|one, other| {
            (!is_program(&one.name), &one.name).cmp(&(!is_program(&other.name), &other.name))
        });
        for entry in entries.iter().filter(|entry| !is_note(&entry.name)) {
            let location = parent.child(&entry.name);
            if entry.kind == Kind::Folder {
                folders.push(location);
            } else if entry.kind.size() <= LARGEST_SAMPLED && sample.len() < SAMPLED_FILES {
                sample
                    .extend(folder.read(&location).map(|bytes| (location.parts.join("/"), checksum(&bytes))));
            }
        }
    }
    Ok(sample)
}

impl Library {
    pub(super) fn has_moved(&self, manifest: &Manifest) -> bool {
        manifest.locations.last().is_some_and(|location| self.store.has_gone(location))
    }

    /// A package that is not stored yet. It takes over a folder of its name that has no manifest.
    pub(super) fn new_package(&self, root: &str, known: &[Package], origin: &Origin, number: u32) -> Package {
        let name = origin.folder_name.clone();
        let mut names = name.into_iter().chain((0..).map(|count| {
            let count = if count == 0 { String::new() } else { format!("-{count}") };
            format!("{:.40}{count}-{number:08x}", plain_name(stem(&origin.name)))
        }));
        let is_taken = |name: &str| {
            known
                .iter()
                .any(|package| package.name().eq_ignore_ascii_case(name) && !package.manifest.is_missing())
        };
        let home = Location::of(root).child(&names.find(|name| !is_taken(name)).unwrap_or_default());
        Package { library: self.clone(), home, manifest: Manifest::default() }
    }

    /// The packages that a zip may be. Usually a folder's name shows which, and no other manifest has to be read.
    fn candidates(&self, fingerprint: u32, origin: &Origin) -> io::Result<Vec<Package>> {
        let names = self.store.open(&Location::of(self.zips))?.names(&Location::default())?;
        let name = names.iter().filter(|name| name.ends_with(&format!("-{fingerprint:08x}"))).min();
        match name.filter(|_| !origin.is_authoritative).map(|name| self.package(name)).transpose()? {
            Some(package) if package.manifest.fingerprints.contains(&fingerprint) => Ok(vec![package]),
            _ => self.packages(),
        }
    }

    /// The package of a zip or of loose files, and which of the `views` of its files the overlay belongs to.
    /// A zip with one top folder has two views. The usual one comes first.
    pub fn identify(&self, views: &[Inventory], origin: &Origin) -> io::Result<(Package, usize)> {
        let _lock = self.store.lock()?;
        let fingerprints = Vec::from_iter(views.iter().map(Inventory::fingerprint));
        let known = self.candidates(fingerprints[0], origin)?;
        let linked = known.iter().find(|package| origin.is_authoritative && package.manifest.was_at(origin));
        let find = |is_it: &dyn Fn(&Manifest, usize) -> bool| {
            let mut candidates = linked.map_or(&known[..], std::slice::from_ref).iter();
            candidates.find_map(|package| {
                Some((package, (0..views.len()).find(|&view| is_it(&package.manifest, view))?))
            })
        };
        let has_other_notes = |manifest: &Manifest, view: usize| {
            if manifest.files.is_empty() {
                return manifest.is_without_a_note(&views[view], origin);
            }
            manifest.differs_only_in_notes(&views[view], origin, self.has_moved(manifest))
        };
        let found = find(&|manifest, view| view == 0 && manifest.fingerprints.contains(&fingerprints[0]))
            .or_else(|| find(&|manifest, view| manifest.fingerprints.contains(&fingerprints[view])))
            .or_else(|| find(&has_other_notes));
        let shared_paths = |view: &usize| {
            views[*view]
                .0
                .iter()
                .filter(|(path, _)| linked.is_some_and(|own| own.manifest.files.contains_key(path)))
                .count()
        };
        let view =
            found.map(|(_, view)| view).or((0..views.len()).rev().max_by_key(shared_paths)).unwrap_or(0);
        let (mut package, earlier) = match found.map(|(package, _)| package).or(linked) {
            Some(package) => (package.clone(), package.manifest.earlier.clone()),
            None => {
                let package = self.new_package(self.zips, &known, origin, fingerprints[0]);
                (package, earlier_edition(&known, &views[0], origin))
            }
        };
        package.update(|manifest| {
            if found.is_none() {
                // States of a linked package's earlier editions do not fit this one.
                manifest.fingerprints.clear();
            }
            let is_first = found.is_none() || manifest.files.is_empty();
            if is_first {
                manifest.files.clear();
            }
            manifest
                .files
                .extend(views[view].0.iter().filter(|(path, _)| is_first || !may_be_note(path)).cloned());
            if !manifest.fingerprints.contains(&fingerprints[view]) {
                manifest.fingerprints.push(fingerprints[view]);
            }
            manifest.earlier = earlier;
            manifest.note_origin(origin);
        })?;
        Ok((package, view))
    }

    /// Also makes the zip's root the one that the package's overlay belongs to.
    pub fn identify_zip(&self, zip: &mut Archive<impl Read + Seek>, origin: &Origin) -> io::Result<Package> {
        if !zip.diskettes().is_empty() {
            return self.identify_set(zip.diskettes(), &zip.inventory(false), origin);
        }
        let is_top_folder_root = zip.is_top_folder_root();
        let mut views = vec![zip.inventory(is_top_folder_root)];
        if zip.has_top_folder() {
            views.push(zip.inventory(!is_top_folder_root));
        }
        let (package, view) = self.identify(&views, origin)?;
        if view > 0 {
            zip.set_root(!is_top_folder_root)?;
        }
        Ok(package)
    }

    /// The package of a host folder. Programs change its files, so it is known mainly by what the host says.
    pub fn identify_folder(&self, folder: &mut dyn Storage, origin: &Origin) -> io::Result<Package> {
        let sample = sample_of(folder)?;
        let _lock = self.store.lock()?;
        let known = self.packages_in(self.folders)?;
        let id = origin.folder_id;
        let find =
            |is_it: &mut dyn FnMut(&Manifest) -> bool| known.iter().find(|package| is_it(&package.manifest));
        let is_here = |manifest: &Manifest| manifest.locations.last() == Some(&origin.location);
        let found = find(&mut |manifest| {
            manifest.folder_id == id && id.created != 0 && (id.inode != 0 || self.has_moved(manifest))
        })
        .or_else(|| find(&mut |manifest| is_here(manifest) && manifest.folder_id.created == id.created))
        .or_else(|| {
            find(&mut |manifest| {
                let mut is_same = |(path, sum): (&String, &u32)| {
                    // A folder that is restored from a copy may have later saves.
                    let may_differ = is_here(manifest) && !is_program(path);
                    folder.read(&Location::of(path)).is_ok_and(|bytes| may_differ || checksum(&bytes) == *sum)
                };
                let is_free = is_here(manifest) || self.has_moved(manifest);
                is_free && !manifest.files.is_empty() && manifest.files.iter().all(&mut is_same)
            })
        });
        let number = checksum(origin.location.as_bytes());
        let mut package =
            found.cloned().unwrap_or_else(|| self.new_package(self.folders, &known, origin, number));
        package.update(|manifest| {
            manifest.fingerprints.clear();
            manifest.files = sample;
            manifest.note_origin(origin);
        })?;
        Ok(package)
    }

    /// The package that has one of the manifest's fingerprints, or was at its last location. If there is none, it
    /// is made, so that its files can be stored before its zip has been seen.
    pub fn adopt(&self, manifest: &Manifest) -> io::Result<Package> {
        let _lock = self.store.lock()?;
        let known = self.packages()?;
        let location = manifest.locations.last();
        let is_it = |known: &Manifest| match location {
            Some(location) => known.locations.contains(location),
            None => known.shares_edition(manifest),
        };
        if let Some(package) = known.iter().find(|package| is_it(&package.manifest)) {
            return Ok(package.clone());
        }
        let number = manifest.fingerprints.first().copied();
        let number = number.unwrap_or_else(|| checksum(location.map_or("", String::as_str).as_bytes()));
        let origin = Origin { name: manifest.name.clone(), ..Origin::default() };
        let mut package = self.new_package(self.zips, &known, &origin, number);
        package.update(|new| new.clone_from(manifest))?;
        Ok(package)
    }
}

/// The name of the package that is most like this one, and has files to carry over.
pub(super) fn earlier_edition(known: &[Package], now: &Inventory, origin: &Origin) -> Option<String> {
    let alike = known.iter().map(|package| (package.manifest.likeness(now, origin), package));
    let has_files = |package: &Package| package.kept_files().is_ok_and(|files| !files.is_empty());
    let alike = alike.filter(|(likeness, package)| *likeness > 0 && has_files(package));
    alike.max_by_key(|(likeness, _)| *likeness).map(|(_, package)| package.name().into())
}
