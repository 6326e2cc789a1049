//! What outlasts a visit: entries' own files, and the scores that have been cleared away.
//!
//! It all lies in a folder on the built-in programs' drive, whose name keeps it from being seen there.

use super::exhibit::Exhibit;
use super::shelf::locate;
use crate::Error;
use crate::bios::DateTime;
use crate::os::folder::{Folder, local_time};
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

/// Files by their paths from the program's folder.
type Files = BTreeMap<String, Vec<u8>>;

pub struct Store {
    /// The built-in programs' drive.
    drive: PathBuf,
}

/// The files of one entry, while it runs.
pub struct Loan {
    place: PathBuf,
    patterns: Vec<String>,
    /// The program's folder on its machine.
    folder: String,
    at_start: Files,
}

fn read_matching(drive: &mut Drives, top: &str, patterns: &[String]) -> Result<Files, Error> {
    let mut files = Files::new();
    for (folder, pattern) in patterns.iter().map(|pattern| split(pattern)) {
        for entry in drive.list(&join(top, folder)).unwrap_or_default() {
            let path = join(folder, &entry.name);
            if entry.kind != Kind::Folder
                && wildcard::matches_whole_name(pattern, &entry.name)
                && drive.is_stored(&join(top, &path))?
            {
                files.insert(path.to_uppercase(), drive.read(&join(top, &path))?);
            }
        }
    }
    Ok(files)
}

fn write_all(drive: &mut Drives, top: &str, files: &Files) -> Result<(), Error> {
    for (path, bytes) in files {
        for (end, _) in path.match_indices('\\') {
            let folder = join(top, &path[..end]);
            if drive.kind(&folder)?.is_none() {
                drive.make_folder(&folder)?;
            }
        }
        drive.write(&join(top, path), bytes)?;
    }
    Ok(())
}

fn open(place: &Path) -> Result<Drives, Error> {
    Ok(Drives::new(Box::new(Folder::open(place).map_err(|cause| Error::file(place.display(), &cause))?)))
}

pub fn day_of(moment: DateTime) -> String {
    format!("{:04}-{:02}-{:02}", moment.year, moment.month, moment.day)
}

impl Store {
    pub fn of(options: &Options) -> Self {
        Self {
            drive: options
                .drive
                .clone()
                .filter(|drive| !is_zip(drive))
                .or_else(data_folder)
                .unwrap_or_default(),
        }
    }

    pub fn usage_log(&self) -> PathBuf {
        self.drive.join(FOLDER).join(USAGE_LOG)
    }

    /// Puts the files that earlier visitors have left on the entry's machine, whose current folder is `folder`.
    pub fn lend(&self, exhibit: &Exhibit, drives: &mut Drives, folder: &str) -> Result<Loan, Error> {
        let place = self.drive.join(FOLDER).join(KEPT).join(exhibit.name.replace(['/', ':'], "_"));
        let patterns = exhibit.keep.clone();
        if !patterns.is_empty() && place.exists() {
            let kept = read_matching(&mut open(&place)?, "\\", &patterns)?;
            write_all(drives, folder, &kept)?;
        }
        let at_start = read_matching(drives, folder, &patterns)?;
        Ok(Loan { place, patterns, folder: folder.into(), at_start })
    }

    /// Moves the scores aside: all of them when a day has `ended`, and otherwise those that are older than today.
    pub fn clear(&self, score_files: &[String], ended: Option<&str>) -> Result<(), Error> {
        let own = score_files.iter().filter_map(|name| locate(&self.drive, name));
        let kept = self.drive.join(FOLDER).join(KEPT);
        for path in own.chain(kept.exists().then_some(kept)) {
            let name = path.file_name().unwrap_or_default().as_ref();
            self.set_aside(&path, name, ended).map_err(|cause| Error::file(path.display(), &cause))?;
        }
        Ok(())
    }

    fn set_aside(&self, path: &Path, name: &Path, ended: Option<&str>) -> io::Result<()> {
        let metadata = path.symlink_metadata()?;
        if metadata.is_dir() {
            for entry in fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()? {
                self.set_aside(&entry.path(), &name.join(entry.file_name()), ended)?;
            }
            return Ok(());
        }
        let written = day_of(local_time(metadata.modified()?));
        if ended.is_none() && written == day_of(local_time(SystemTime::now())) {
            return Ok(());
        }
        // With --date, one day comes again and again.
        let (day, cleared) = (ended.unwrap_or(&written), self.drive.join(FOLDER).join(CLEARED));
        let days = std::iter::once(day.to_owned()).chain((2..).map(|count| format!("{day}-{count}")));
        let aside =
            days.map(|day| cleared.join(day).join(name)).find(|aside| !aside.exists()).unwrap_or_default();
        fs::create_dir_all(aside.parent().unwrap_or(&aside))?;
        fs::rename(path, aside)
    }
}

impl Loan {
    /// Stores what the visitor has changed, and returns the names of files that have gained a refused word.
    pub fn take_back(&self, drives: &mut Drives, rules: &NameRules) -> Result<Vec<String>, Error> {
        let mut files = read_matching(drives, &self.folder, &self.patterns)?;
        // A program that is cut short may have emptied its file, and not yet have written it again.
        files.retain(|path, bytes| !bytes.is_empty() && self.at_start.get(path) != Some(bytes));
        let is_rude = |path: &String, bytes: &mut Vec<u8>| {
            rules.count_refused(bytes) > self.at_start.get(path).map_or(0, |old| rules.count_refused(old))
        };
        let refused = files.extract_if(.., is_rude).map(|(path, _)| path).collect();
        if !files.is_empty() {
            fs::create_dir_all(&self.place).map_err(|cause| Error::file(self.place.display(), &cause))?;
            write_all(&mut open(&self.place)?, "\\", &files)?;
        }
        Ok(refused)
    }
}
