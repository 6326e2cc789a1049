//! Stores each entry's kept files between visits, and archives the scores that are cleared.
//!
//! They are in a folder on the built-in programs' drive. The `.b800-` in its name hides it from programs.

use super::exhibit::Exhibit;
use super::scan::{locate, open_drive};
use crate::Error;
use crate::bios::DateTime;
use crate::os::folder::local_time;
use crate::os::library::{FolderStore, ReadOnlyStore, is_archive, origin_of, package_of};
use crate::os::paths::data_folder;
use crate::pc::NameRules;
use crate::session::Options;
use crate::session::library::{AsideMode, Library, Origin, Package};
use crate::vfs::{Drives, Kind, Location, Memory, join, split, split_drive, wildcard};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;
use std::{fs, io};

const FOLDER: &str = ".b800-kiosk";
const PACKAGES: &str = ".b800-kiosk/packages";
const KEPT: &str = "kept";
const CLEARED: &str = "cleared";
const USAGE_LOG: &str = "usage.csv";

/// File contents, by path relative to the program's folder.
type Files = BTreeMap<String, Vec<u8>>;

pub struct Store {
    /// The built-in programs' drive.
    drive: PathBuf,
    /// For `--check`: a copy of an exhibition that is only checked must not become a package of its own.
    pub is_read_only: bool,
}

/// The kept files of the entry that is running.
pub struct KeptFiles {
    /// `None` if the entry keeps nothing.
    package: Option<Package>,
    host_folder: PathBuf,
    patterns: Vec<String>,
    /// The program's folder on its machine.
    folder: String,
    at_start: Files,
    /// What the host had at the start, and then what this visit has given it.
    saved: Files,
    /// The drives' count of changes at the last save.
    change_count: u64,
}

/// A file that is being written counts as it was when it was last closed.
fn read_matching(drives: &mut Drives, top: &str, patterns: &[String]) -> Result<Files, Error> {
    let mut files = Files::new();
    for (folder, pattern) in patterns.iter().map(|pattern| split(pattern)) {
        for entry in drives.list(&join(top, folder)).unwrap_or_default() {
            let path = join(folder, &entry.name);
            if entry.kind != Kind::Folder
                && wildcard::matches_whole_name(pattern, &entry.name)
                && drives.is_stored(&join(top, &path))?
                && let Some(bytes) = drives.read_as_closed(&join(top, &path))?
            {
                files.insert(path.to_uppercase(), bytes);
            }
        }
    }
    Ok(files)
}

fn read_from_host(folder: &Path, patterns: &[String]) -> Result<Files, Error> {
    if patterns.is_empty() || !folder.exists() {
        return Ok(Files::new());
    }
    read_matching(&mut open_drive(folder)?, "\\", patterns)
}

fn write_all(drives: &mut Drives, top: &str, files: &Files) -> Result<(), Error> {
    for (path, bytes) in files {
        for (end, _) in path.match_indices('\\') {
            let folder = join(top, &path[..end]);
            if drives.kind(&folder)?.is_none() {
                drives.make_folder(&folder)?;
            }
        }
        drives.write(&join(top, path), bytes)?;
    }
    Ok(())
}

pub fn day_of(moment: DateTime) -> String {
    format!("{:04}-{:02}-{:02}", moment.year, moment.month, moment.day)
}

impl Store {
    pub fn of(options: &Options) -> Self {
        let drive = options.drive.clone().filter(|drive| !is_archive(drive)).or_else(data_folder);
        Self { drive: drive.unwrap_or_default(), is_read_only: false }
    }

    pub fn usage_log(&self) -> PathBuf {
        self.drive.join(FOLDER).join(USAGE_LOG)
    }

    /// The library knows a zip or folder even after it has been renamed or updated. A loose program is known by its name.
    fn package(&self, exhibit: &Exhibit) -> Result<Package, Error> {
        let store = FolderStore(self.drive.clone());
        let library = Library::within(
            if self.is_read_only { Rc::new(ReadOnlyStore(store)) } else { Rc::new(store) },
            PACKAGES,
        );
        let name = exhibit.name.replace(['/', ':'], "_");
        match exhibit.options.drive.as_deref().filter(|_| !exhibit.is_loose) {
            Some(source) => package_of(
                &library,
                source,
                &Origin { folder_name: Some(name), is_authoritative: true, ..origin_of(source) },
            ),
            None => library.package(&name).map_err(|cause| Error::file(&exhibit.name, &cause)),
        }
    }

    /// Copies the files that earlier visitors left into `folder` on the entry's machine. `all` are the kiosk's entries.
    pub fn restore(
        &self,
        exhibit: &Exhibit,
        all: &[Exhibit],
        drives: &mut Drives,
        folder: &str,
    ) -> Result<KeptFiles, Error> {
        let patterns = exhibit.keep.clone();
        let package = (!patterns.is_empty()).then(|| self.package(exhibit)).transpose()?;
        let top = self.drive.join(FOLDER).join(KEPT).join(package.as_ref().map_or("", Package::name));
        let inner = split_drive(folder).1.split('\\').filter(|name| !name.is_empty());
        let host_folder = inner.fold(top.clone(), |path, name| path.join(name.to_uppercase()));
        let stored = read_from_host(&host_folder, &patterns)?;
        // Release 9d4b7c5 kept all files at the top, even those of a program in a subfolder.
        let is_at_top = |other: &Exhibit| {
            other.name == exhibit.name && matches!(other.options.cd.as_deref(), Some("C:\\" | "A:\\"))
        };
        if !all.iter().any(is_at_top) {
            write_all(drives, folder, &read_from_host(&top, &patterns)?)?;
        }
        write_all(drives, folder, &stored)?;
        drives.watched = patterns.iter().map(|pattern| split(pattern).1.into()).collect();
        let at_start = read_matching(drives, folder, &patterns)?;
        Ok(KeptFiles {
            package,
            host_folder,
            patterns,
            folder: folder.into(),
            at_start,
            saved: stored,
            change_count: drives.change_count(),
        })
    }

    /// Moves scores to the archive: all of them if a day has `ended`, and otherwise those written before today.
    pub fn clear(&self, score_files: &[String], ended: Option<&str>) -> Result<(), Error> {
        let own = score_files.iter().filter_map(|name| locate(&self.drive, name));
        let kept = self.drive.join(FOLDER).join(KEPT);
        for path in own.chain(kept.exists().then_some(kept)) {
            let name = path.file_name().unwrap_or_default().as_ref();
            self.archive(&path, name, ended).map_err(|cause| Error::file(path.display(), &cause))?;
        }
        Ok(())
    }

    fn archive(&self, path: &Path, name: &Path, ended: Option<&str>) -> io::Result<()> {
        let metadata = path.symlink_metadata()?;
        if metadata.is_dir() {
            for entry in fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()? {
                self.archive(&entry.path(), &name.join(entry.file_name()), ended)?;
            }
            return Ok(());
        }
        let written = day_of(local_time(metadata.modified()?));
        if ended.is_none() && written == day_of(local_time(SystemTime::now())) {
            return Ok(());
        }
        // With `--date` the same day can end more than once, so a number is added to the folder's name.
        let (day, cleared) = (ended.unwrap_or(&written), self.drive.join(FOLDER).join(CLEARED));
        let days = std::iter::once(day.to_owned()).chain((2..).map(|count| format!("{day}-{count}")));
        let target =
            days.map(|day| cleared.join(day).join(name)).find(|target| !target.exists()).unwrap_or_default();
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        fs::rename(path, target)
    }
}

impl KeptFiles {
    pub fn may_have_changed(&self, drives: &Drives) -> bool {
        self.package.is_some() && drives.change_count() != self.change_count
    }

    /// Stores the changed files. Skips those that have gained a refused word, and returns their names.
    pub fn save(&mut self, drives: &mut Drives, rules: &NameRules) -> Result<Vec<String>, Error> {
        self.change_count = drives.change_count();
        let mut files = read_matching(drives, &self.folder, &self.patterns)?;
        // An interrupted program may have truncated a file without rewriting it, so empty files are skipped.
        files.retain(|path, bytes| {
            !bytes.is_empty() && self.saved.get(path).or(self.at_start.get(path)) != Some(bytes)
        });
        let has_refused_word = |path: &String, bytes: &mut Vec<u8>| {
            rules.count_refused(bytes) > self.at_start.get(path).map_or(0, |old| rules.count_refused(old))
        };
        let refused = files.extract_if(.., has_refused_word).map(|(path, _)| path).collect();
        if let Some(package) = self.package.as_ref().filter(|_| !files.is_empty()) {
            self.store(package, &files)?;
            self.saved.append(&mut files);
        }
        Ok(refused)
    }

    /// Another kiosk may have stored a file during the visit. That version is set aside.
    fn store(&self, package: &Package, files: &Files) -> Result<(), Error> {
        let failed = |cause| Error::file(self.host_folder.display(), &cause);
        fs::create_dir_all(&self.host_folder).map_err(failed)?;
        let mut host = open_drive(&self.host_folder)?;
        let _lock = host.lock("\\").ok();
        let (mut others, mut locations) = (Memory::default(), Vec::new());
        for (path, bytes) in read_matching(&mut host, "\\", &self.patterns)? {
            if files.get(&path).is_some_and(|new| *new != bytes) && self.saved.get(&path) != Some(&bytes) {
                let location = Location::of(&path.replace('\\', "/"));
                others.insert(&location.parts, Some(bytes));
                locations.push(location);
            }
        }
        if !locations.is_empty() {
            package.set_aside(&locations, AsideMode::CopyFrom(&mut others)).map_err(failed)?;
        }
        write_all(&mut host, "\\", files)
    }
}
