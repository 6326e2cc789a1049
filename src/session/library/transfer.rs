//! Takes a package's files out of the library, and brings them in: from a download, a set, or an earlier edition.

use super::aside::{ASIDE, Mode};
use super::kept_files::files_under;
use super::layer::{HARD_DISK_FOLDER, REMOVED, format_removals, parse_removals};
use super::notes::is_program;
use super::{AsideSet, Manifest, Package};
use crate::Error;
use crate::checksum::checksum;
use crate::programs::launch::FileType;
use crate::vfs::{
    Archive, Changes, Details, Kind, Location, Memory, Removals, SavedBody, Stamp, Storage, same_name, split,
};
use std::io::{self, Cursor, Write};
use zip::write::SimpleFileOptions;

/// In a bundle's zip, this folder holds `package.json` and `removed.txt`.
const DESCRIPTION: &str = ".b800-package";
/// An offer to carry files over is made at this many starts.
const OFFERS: u32 = 3;
const MAX_PROGRAMS_COMPARED: usize = 16;

/// Files on their way from one library to another.
#[derive(Clone, Default)]
pub struct Bundle {
    files: Vec<(Vec<String>, Vec<u8>, Details)>,
    /// A program may need one that is empty.
    folders: Vec<Vec<String>>,
    removed: Removals,
    /// Whose files they are. A plain zip does not say.
    pub manifest: Option<Manifest>,
}

impl Bundle {
    /// Every file under `top`.
    pub fn of(storage: &mut dyn Storage, top: &Location) -> io::Result<Self> {
        let mut files = Vec::new();
        for file in files_under(storage, top)? {
            // A pipe or a device has no size, and cannot be read.
            let bytes = match storage.read_up_to(&top.join(&file.parts), file.size) {
                Err(_) if file.size == 0 => continue,
                bytes => bytes?,
            };
            files.push((file.parts, bytes, file.details));
        }
        let folders = storage.walk(top)?.into_iter().filter(|(_, kind)| *kind == Kind::Folder);
        let folders = folders.map(|(parts, _)| parts[top.parts.len()..].to_vec()).collect();
        Ok(Self { files, folders, ..Self::default() })
    }

    pub fn of_changes(changes: &Changes) -> Self {
        let mut bundle = Self { removed: changes.removed.clone(), ..Self::default() };
        for (parts, entry) in &changes.entries {
            match &entry.body {
                SavedBody::File(bytes) => bundle.files.push((parts.clone(), bytes.clone(), entry.details)),
                SavedBody::Folder => bundle.folders.push(parts.clone()),
                SavedBody::Unread(_) => {}
            }
        }
        bundle
    }

    /// Whether this is a zip that b800 has exported, and not a program's.
    pub fn is_export(bytes: &[u8]) -> bool {
        let manifest = format!("{DESCRIPTION}/{}", super::manifest::FILE);
        zip::ZipArchive::new(Cursor::new(bytes)).is_ok_and(|zip| zip.index_for_name(&manifest).is_some())
    }

    pub fn from_zip(bytes: &[u8]) -> io::Result<Self> {
        let mut zip = Archive::open(Cursor::new(bytes))?;
        zip.set_root(false)?;
        let mut bundle = Self::of(&mut zip, &Location::default())?;
        for (parts, bytes, _) in bundle.files.extract_if(.., |(parts, ..)| parts[0] == DESCRIPTION) {
            if parts.last().is_some_and(|name| name == REMOVED) {
                bundle.removed = parse_removals(REMOVED, &bytes).map_err(io::Error::other)?;
            } else {
                let unreadable = || io::Error::other("its package.json is damaged, or needs a newer b800");
                bundle.manifest = Some(Manifest::parse(&bytes).ok_or_else(unreadable)?.for_export());
            }
        }
        let is_public =
            |parts: &Vec<String>| !parts.iter().any(|name| name.to_lowercase().starts_with(".b800-"));
        bundle.files.retain(|(parts, ..)| is_public(parts));
        bundle.folders.retain(is_public);
        Ok(bundle)
    }

    pub fn to_zip(&self) -> io::Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        // On Windows, a backslash or a colon could lead out of the folder that the zip is unpacked in.
        let name_of = |parts: &[String]| parts.join("/").replace(['\\', ':'], "_");
        for parts in &self.folders {
            zip.add_directory(name_of(parts), SimpleFileOptions::default())?;
        }
        let mut add = |parts: &[String], bytes: &[u8], stamp: Stamp| {
            let time = zip::DateTime::try_from_msdos(stamp.date, stamp.time).unwrap_or_default();
            zip.start_file(name_of(parts), SimpleFileOptions::default().last_modified_time(time))?;
            zip.write_all(bytes)
        };
        for (parts, bytes, details) in &self.files {
            add(parts, bytes, details.stamp)?;
        }
        if let Some(manifest) = &self.manifest {
            let in_description = |name: &str| Location::of(DESCRIPTION).child(name).parts;
            add(&in_description(super::manifest::FILE), &manifest.to_bytes(), Stamp::default())?;
            add(&in_description(REMOVED), &format_removals(&self.removed), Stamp::default())?;
        }
        Ok(zip.finish()?.into_inner())
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Vec<String>> {
        self.files.iter().map(|(parts, ..)| parts).chain(&self.folders).chain(&self.removed)
    }

    /// Leaves out each path for which `target` gives `None`. Its second argument says whether the path is a removal.
    pub(super) fn moved(self, target: impl Fn(&[String], bool) -> Option<Vec<String>>) -> Self {
        let files = self.files.into_iter();
        Self {
            files: files
                .filter_map(|(parts, bytes, details)| Some((target(&parts, false)?, bytes, details)))
                .collect(),
            folders: self.folders.iter().filter_map(|parts| target(parts, false)).collect(),
            removed: self.removed.iter().filter_map(|parts| target(parts, true)).collect(),
            manifest: None,
        }
    }
}

/// The location, with each name in the letter case that it has in the storage or among the `originals`.
fn with_existing_case(
    storage: &mut dyn Storage,
    originals: &mut Memory,
    parts: &[String],
) -> io::Result<Location> {
    let mut location = Location::default();
    for name in parts {
        let mut names = Vec::new();
        if storage.kind(&location.child(name))?.or(originals.kind(&location.child(name))?).is_none() {
            names.extend(storage.names(&location).into_iter().chain(originals.names(&location)).flatten());
        }
        location = location.child(names.iter().find(|known| same_name(known, name)).unwrap_or(name));
    }
    Ok(location)
}

/// One edition's root may be the other's top folder. Returns the names to take off the front of `from`'s paths, and
/// those to put there, for their programs to be where `to`'s are.
fn shift_between(from: &Manifest, to: &Manifest) -> (Vec<String>, Vec<String>) {
    let programs = |manifest: &Manifest| {
        Vec::from_iter(
            manifest
                .files
                .keys()
                .filter(|path| FileType::of(path).is_some())
                .map(|path| Location::of(path).parts),
        )
    };
    let is_same = |one: &[String], other: &[String]| same_name(&one.join("/"), &other.join("/"));
    let (from, to) = (programs(from), programs(to));
    let pairs =
        || from.iter().take(MAX_PROGRAMS_COMPARED).flat_map(|from| to.iter().map(move |to| (from, to)));
    if pairs().any(|(from, to)| is_same(from, to)) {
        return Default::default();
    }
    let shift = pairs().find_map(|(from, to)| match (from.split_at_checked(1)?, to.split_at_checked(1)?) {
        ((top, rest), _) if is_same(rest, to) => Some((top.to_vec(), Vec::new())),
        (_, (top, rest)) if is_same(from, rest) => Some((Vec::new(), top.to_vec())),
        _ => None,
    });
    shift.unwrap_or_default()
}

impl Package {
    /// With `folder`, the package is that host folder, and the bundle has all its files.
    pub fn export(&self, folder: Option<&mut dyn Storage>) -> io::Result<Bundle> {
        let bundle = match folder {
            Some(folder) => Bundle::of(folder, &Location::default())?,
            None => Bundle {
                removed: self.read_removals(&mut *self.open()?)?,
                ..Bundle::of(&mut *self.open_files()?, &Location::default())?
            },
        };
        Ok(Bundle { manifest: Some(self.manifest.for_export()), ..bundle })
    }

    pub fn export_set(&self, set: &AsideSet) -> io::Result<Bundle> {
        Bundle::of(&mut *self.open()?, &Location::of(ASIDE).child(&set.name))
    }

    /// Fails if the bundle says that it belongs to a package with none of this one's programs.
    pub fn check_fits(&self, bundle: &Bundle) -> io::Result<()> {
        let Some(other) = &bundle.manifest else { return Ok(()) };
        let programs = |manifest: &Manifest| {
            let paths = manifest.files.keys().filter(|path| is_program(path));
            Vec::from_iter(paths.map(|path| split(path).1.to_uppercase()))
        };
        let (own, others) = (programs(&self.manifest), programs(other));
        if own.is_empty() || others.is_empty() || own.iter().any(|name| others.contains(name)) {
            return Ok(());
        }
        Err(io::Error::other(format!("these are the files of {:?}, which is another program", other.name)))
    }

    /// Adds the files to the overlay, or to `folder` if the package is that. Those that they replace are set aside.
    pub fn import(
        &mut self,
        bundle: &Bundle,
        folder: Option<&mut dyn Storage>,
    ) -> io::Result<Option<AsideSet>> {
        let renumbered = self.with_own_numbers(bundle)?;
        let bundle = renumbered.as_ref().unwrap_or(bundle);
        let (is_folder, mut overlay) = (folder.is_some(), None);
        let target = match folder {
            Some(folder) => folder,
            None => &mut **overlay.insert(self.open_files()?),
        };
        let (taken_off, put_on) =
            bundle.manifest.as_ref().map(|from| shift_between(from, &self.manifest)).unwrap_or_default();
        let shifted = |parts: &[String]| match parts.strip_prefix(&taken_off[..]) {
            Some(rest) => [&put_on, rest].concat(),
            None => parts.to_vec(),
        };
        let mut originals = Memory::default();
        for path in self.manifest.files.keys().filter(|_| !is_folder) {
            originals.insert(&Location::of(path).parts, Some(Vec::new()));
        }
        for parts in &bundle.folders {
            let folder = with_existing_case(target, &mut originals, &shifted(parts))?;
            let named = |cause| io::Error::other(Error::file(format!("{:?}", parts.join("/")), &cause));
            target.make_folders(&folder).map_err(named)?;
        }
        let (mut replaced, mut written) = (Vec::new(), Vec::new());
        for (parts, bytes, details) in &bundle.files {
            let file = with_existing_case(target, &mut originals, &shifted(parts))?;
            match target.kind(&file)? {
                Some(Kind::Folder) => {
                    return Err(io::Error::other(format!("{:?} is a folder here", parts.join("/"))));
                }
                Some(_) if target.holds(&file, bytes)? => continue,
                Some(_) if !replaced.contains(&file) => replaced.push(file.clone()),
                _ => {}
            }
            written.push((file, bytes, *details));
        }
        let mode = if is_folder { Mode::CopyFrom(target) } else { Mode::Move };
        let set = if replaced.is_empty() { None } else { Some(self.set_aside(&replaced, mode)?) };
        for (file, bytes, details) in written {
            target.put(&file, bytes)?;
            target.set_stamp(&file, details.stamp).ok();
            target.set_attributes(&file, details.attributes).ok();
        }
        // Another edition may need a file that this one has deleted.
        if !is_folder && bundle.manifest.as_ref().is_none_or(|from| from.shares_edition(&self.manifest)) {
            self.change_removals(&|removed| {
                removed.extend(bundle.removed.iter().map(|parts| shifted(parts)))
            })?;
        }
        Ok(set)
    }

    /// Like [`Self::import`], for files that are older than any that are kept. Those stay, and these are set aside.
    pub fn import_older(&mut self, mut bundle: Bundle) -> io::Result<()> {
        let (mut files, mut older, mut locations) = (self.open_files()?, Memory::default(), Vec::new());
        for (parts, bytes, details) in std::mem::take(&mut bundle.files) {
            let file = Location::at(&parts);
            if files.kind(&file)?.is_some() && !files.holds(&file, &bytes)? {
                older.insert(&parts, Some(bytes));
                locations.push(file);
            } else {
                bundle.files.push((parts, bytes, details));
            }
        }
        if !locations.is_empty() {
            self.set_aside(&locations, Mode::CopyFrom(&mut older))?;
        }
        self.import(&bundle, None).map(drop)
    }

    /// The package that seems to be an earlier edition, unless its files have been carried over.
    pub fn earlier_edition(&self) -> Option<Package> {
        let earlier = self.library.package(self.manifest.earlier.as_ref()?).ok()?;
        Some(earlier).filter(|earlier| earlier.kept_files().is_ok_and(|files| !files.is_empty()))
    }

    /// Like [`Self::earlier_edition`], but only for the first few starts. Call it once for each.
    pub fn take_offer(&mut self) -> Option<Package> {
        let earlier = self.earlier_edition().filter(|_| self.manifest.offers < OFFERS)?;
        let _lock = self.store().lock().ok()?;
        self.update(|manifest| manifest.offers += 1).ok();
        Some(earlier)
    }

    /// The offer, for a log.
    pub fn offer_notice(&self, earlier: &Package) -> String {
        let (earlier, own) =
            (&earlier.manifest.name, self.manifest.locations.last().unwrap_or(&self.manifest.name));
        format!(
            "an earlier edition, {earlier:?}, has saved games; to carry them over: b800 files {own:?} --carry-over"
        )
    }

    /// Copies the files of an earlier edition, which keeps its own. Its programs and unchanged files would hide the new
    /// ones, and so are left out. Returns the number of files, and what they have replaced.
    pub fn carry_over(&mut self, earlier: &Package) -> io::Result<(usize, Option<AsideSet>)> {
        let mut bundle = earlier.export(None)?;
        bundle.files.retain(|(parts, bytes, _)| {
            let path = parts.join("/");
            let is_same_name = |own: &String| same_name(split(own).1, split(&path).1);
            let is_installed = !earlier.manifest.diskettes.is_empty() && parts[0] == HARD_DISK_FOLDER;
            let is_own_program =
                !is_installed && is_program(&path) && self.manifest.files.keys().any(is_same_name);
            !is_own_program && earlier.manifest.files.get(&path) != Some(&checksum(bytes))
        });
        let set = self.import(&bundle, None)?;
        let _lock = self.store().lock()?;
        self.update(|manifest| manifest.earlier = None)?;
        Ok((bundle.files.len(), set))
    }
}
