//! Stores each entry's kept files between visits, and archives the scores that are cleared.
//!
//! They are in a folder on the built-in programs' drive. The `.b800-` in its name hides it from programs.

use super::exhibit::Exhibit;
use super::scan::{locate, open_drive};
use crate::Error;
use crate::bios::DateTime;
use crate::os::folder::local_time;
use crate::os::paths::data_folder;
use crate::os::zip_drive::is_zip;
use crate::pc::NameRules;
use crate::session::Options;
use crate::vfs::{Drives, Kind, join, split, wildcard};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

const FOLDER: &str = ".b800-kiosk";
const KEPT: &str = "kept";
const CLEARED: &str = "cleared";
const USAGE_LOG: &str = "usage.csv";

/// File contents, by path relative to the program's folder.
type Files = BTreeMap<String, Vec<u8>>;

pub struct Store {
    /// The built-in programs' drive.
    drive: PathBuf,
}

/// The kept files of the entry that is running.
pub struct KeptFiles {
    host_folder: PathBuf,
    patterns: Vec<String>,
    /// The program's folder on its machine.
    folder: String,
    at_start: Files,
}

fn read_matching(drives: &mut Drives, top: &str, patterns: &[String]) -> Result<Files, Error> {
    let mut files = Files::new();
    for (folder, pattern) in patterns.iter().map(|pattern| split(pattern)) {
        for entry in drives.list(&join(top, folder)).unwrap_or_default() {
            let path = join(folder, &entry.name);
            if entry.kind != Kind::Folder
                && wildcard::matches_whole_name(pattern, &entry.name)
                && drives.is_stored(&join(top, &path))?
            {
                files.insert(path.to_uppercase(), drives.read(&join(top, &path))?);
            }
        }
    }
    Ok(files)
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
        let drive = options.drive.clone().filter(|drive| !is_zip(drive)).or_else(data_folder);
        Self { drive: drive.unwrap_or_default() }
    }

    pub fn usage_log(&self) -> PathBuf {
        self.drive.join(FOLDER).join(USAGE_LOG)
    }

    /// Copies the files that earlier visitors left into `folder` on the entry's machine.
    pub fn restore(&self, exhibit: &Exhibit, drives: &mut Drives, folder: &str) -> Result<KeptFiles, Error> {
        let host_folder = self.drive.join(FOLDER).join(KEPT).join(exhibit.name.replace(['/', ':'], "_"));
        let patterns = exhibit.keep.clone();
        if !patterns.is_empty() && host_folder.exists() {
            let kept = read_matching(&mut open_drive(&host_folder)?, "\\", &patterns)?;
            write_all(drives, folder, &kept)?;
        }
        let at_start = read_matching(drives, folder, &patterns)?;
        Ok(KeptFiles { host_folder, patterns, folder: folder.into(), at_start })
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
    /// Stores the changed files. Skips those that have gained a refused word, and returns their names.
    pub fn save(&self, drives: &mut Drives, rules: &NameRules) -> Result<Vec<String>, Error> {
        let mut files = read_matching(drives, &self.folder, &self.patterns)?;
        // An interrupted program may have truncated a file without rewriting it, so empty files are skipped.
        files.retain(|path, bytes| !bytes.is_empty() && self.at_start.get(path) != Some(bytes));
        let has_refused_word = |path: &String, bytes: &mut Vec<u8>| {
            rules.count_refused(bytes) > self.at_start.get(path).map_or(0, |old| rules.count_refused(old))
        };
        let refused = files.extract_if(.., has_refused_word).map(|(path, _)| path).collect();
        if !files.is_empty() {
            let folder = &self.host_folder;
            fs::create_dir_all(folder).map_err(|cause| Error::file(folder.display(), &cause))?;
            write_all(&mut open_drive(folder)?, "\\", &files)?;
        }
        Ok(refused)
    }
}
