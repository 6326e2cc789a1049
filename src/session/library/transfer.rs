//! Takes a package's files out of the library, and brings them in: from a download, a set, or an earlier edition.

use super::aside::{ASIDE, Mode};
use super::kept_files::files_under;
use super::layer::{REMOVED, format_removals, parse_removals};
use super::notes::is_program;
use super::{AsideSet, Manifest, Package};
use crate::Error;
use crate::vfs::{Archive, Changes, Details, Kind, Location, Removals, SavedBody, Stamp, Storage, same_name};
use std::io::{self, Cursor, Write};
use zip::write::SimpleFileOptions;

/// In a bundle's zip, this folder holds `package.json` and `removed.txt`.
const DESCRIPTION: &str = ".b800-package";
/// An offer to carry files over is made at this many starts.
const OFFERS: u32 = 3;

/// Files on their way from one library to another.
#[derive(Default)]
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
            let bytes = storage.read_up_to(&top.join(&file.parts), file.size)?;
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
        bundle.folders.retain(|parts| parts[0] != DESCRIPTION);
        for (parts, bytes, _) in bundle.files.extract_if(.., |(parts, ..)| parts[0] == DESCRIPTION) {
            if parts.last().is_some_and(|name| name == REMOVED) {
                bundle.removed = parse_removals(REMOVED, &bytes).map_err(io::Error::other)?;
            } else {
                let unreadable = || io::Error::other("its package.json is damaged, or needs a newer b800");
                let Manifest { name, fingerprints, files, .. } =
                    Manifest::parse(&bytes).ok_or_else(unreadable)?;
                bundle.manifest = Some(Manifest::of_edition(name, fingerprints, files));
            }
        }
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
}

/// The location, with each name that exists in the letter case that it has.
fn with_existing_case(storage: &mut dyn Storage, parts: &[String]) -> io::Result<Location> {
    let mut location = Location::default();
    for name in parts {
        let is_new = storage.kind(&location.child(name))?.is_none();
        let names = if is_new { storage.names(&location).unwrap_or_default() } else { Vec::new() };
        location = location.child(names.iter().find(|known| same_name(known, name)).unwrap_or(name));
    }
    Ok(location)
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
        // Host paths are left out.
        let Manifest { name, fingerprints, files, .. } = self.manifest.clone();
        Ok(Bundle { manifest: Some(Manifest::of_edition(name, fingerprints, files)), ..bundle })
    }

    pub fn export_set(&self, set: &AsideSet) -> io::Result<Bundle> {
        Bundle::of(&mut *self.open()?, &Location::of(ASIDE).child(&set.name))
    }

    /// Fails if the bundle says that it belongs to a package with none of this one's programs.
    pub fn check_fits(&self, bundle: &Bundle) -> io::Result<()> {
        let Some(other) = &bundle.manifest else { return Ok(()) };
        let programs = |manifest: &Manifest| {
            let paths = manifest.files.keys().filter(|path| is_program(path));
            Vec::from_iter(paths.map(|path| crate::vfs::split(path).1.to_uppercase()))
        };
        let (own, others) = (programs(&self.manifest), programs(other));
        if own.is_empty() || others.is_empty() || own.iter().any(|name| others.contains(name)) {
            return Ok(());
        }
        Err(io::Error::other(format!("these are the files of {:?}, which is another program", other.name)))
    }

    /// Adds the files to the overlay, or to `folder` if the package is that. Those that they replace are set aside.
    pub fn import(&self, bundle: &Bundle, folder: Option<&mut dyn Storage>) -> io::Result<Option<AsideSet>> {
        let (is_folder, mut overlay) = (folder.is_some(), None);
        let target = match folder {
            Some(folder) => folder,
            None => &mut **overlay.insert(self.open_files()?),
        };
        for parts in &bundle.folders {
            let folder = with_existing_case(target, parts)?;
            let named = |cause| io::Error::other(Error::file(format!("{:?}", parts.join("/")), &cause));
            target.make_folders(&folder).map_err(named)?;
        }
        let (mut replaced, mut written) = (Vec::new(), Vec::new());
        for (parts, bytes, details) in &bundle.files {
            let file = with_existing_case(target, parts)?;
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
        if !is_folder {
            self.change_removals(&|removed| removed.extend(bundle.removed.iter().cloned()))?;
        }
        Ok(set)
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

    /// Copies the files of an earlier edition, which keeps its own. Its programs would hide the new ones, and so
    /// are left out. Returns the number of files, and what they have replaced.
    pub fn carry_over(&mut self, earlier: &Package) -> io::Result<(usize, Option<AsideSet>)> {
        let mut bundle = Bundle::of(&mut *earlier.open_files()?, &Location::default())?;
        let own = &self.manifest.files;
        let is_own_program = |path: &str| is_program(path) && own.keys().any(|own| same_name(own, path));
        bundle.files.retain(|(parts, ..)| !is_own_program(&parts.join("/")));
        let set = self.import(&bundle, None)?;
        let _lock = self.store().lock()?;
        self.update(|manifest| manifest.earlier = None)?;
        Ok((bundle.files.len(), set))
    }
}
