//! Limits what all calls together add to a service's drives, across threads and processes.
//!
//! A ledger file holds the total. Each call takes room from it in steps, and returns what it has not used.

use crate::checksum::checksum;
use crate::os::folder::version_clock;
use crate::os::paths::data_folder;
use crate::session::Options;
use crate::vfs::{BYTES_PER_NAME, Location, Mounts, SharedQuota};
use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

const LIMIT: u64 = 256 << 20;
const STEP: u64 = 256 << 10;
const FOLDER: &str = ".b800-ledgers";
const HEADING: &str = "b800 ledger 1";

/// The same file for every process that serves this drive C:.
pub fn ledger_of(options: &Options) -> PathBuf {
    let drive = options.drive.as_ref().and_then(|drive| drive.canonicalize().ok()).unwrap_or_default();
    let name = format!("{:08x}.txt", checksum(drive.as_os_str().as_encoded_bytes()));
    let folder =
        data_folder().map(|folder| folder.join(FOLDER)).filter(|folder| fs::create_dir_all(folder).is_ok());
    folder
        .map_or_else(|| std::env::temp_dir().join(format!("b800-ledger-{name}")), |folder| folder.join(&name))
}

pub struct Allowance {
    ledger: File,
    /// Room that this call has taken and not used.
    reserve: Cell<u64>,
}

impl Allowance {
    pub fn open(ledger: &std::path::Path) -> io::Result<Self> {
        let ledger = File::options().read(true).write(true).create(true).truncate(false).open(ledger)?;
        Ok(Self { ledger, reserve: Cell::new(0) })
    }

    /// `change` gets the bytes added so far and when the count began, and returns the new count.
    fn update(&self, change: impl FnOnce(u64, u64) -> u64) -> io::Result<()> {
        let (mut file, mut text) = (&self.ledger, String::new());
        file.lock()?;
        let updated = file.rewind().and_then(|()| file.read_to_string(&mut text)).and_then(|_| {
            let mut numbers = text.lines().skip(1).map_while(|line| line.parse().ok());
            let (added, since) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or_else(version_clock));
            let text = format!("{HEADING}\n{:020}\n{since:020}\n", change(added, since));
            file.rewind()?;
            file.write_all(text.as_bytes())
        });
        file.unlock().and(updated)
    }

    /// Once half the room is used, it checks the count against the drives, from which the sysop may have deleted
    /// files. Returns whether the room has run out.
    pub fn recount(&self, mount: impl FnOnce() -> Option<Mounts>) -> io::Result<bool> {
        let mut is_full = false;
        self.update(|mut added, since| {
            if added > LIMIT / 2 {
                added =
                    added.min(mount().and_then(|mounts| changed_bytes(mounts, since).ok()).unwrap_or(added));
            }
            is_full = added + STEP > LIMIT;
            added
        })?;
        Ok(is_full)
    }
}

/// The size of all folders, and of the files that have changed since then.
fn changed_bytes(mounts: Mounts, since: u64) -> io::Result<u64> {
    // A file's time comes from a coarser clock than `since` does.
    const CLOCK_STEP: u64 = 2_000_000_000;
    let mut bytes = 0;
    for mut storage in mounts.storages.into_values() {
        for parts in storage.walk(&Location::default())?.into_keys() {
            bytes += match storage.version(&Location::at(&parts))? {
                Some(version) if version.changed.saturating_add(CLOCK_STEP) < since => 0,
                version => BYTES_PER_NAME + version.map_or(0, |version| version.size),
            };
        }
    }
    Ok(bytes)
}

impl SharedQuota for Allowance {
    /// If the ledger cannot be written, the run's own quota still holds.
    fn reserve(&self, bytes: u64) -> u64 {
        let lacking = bytes.saturating_sub(self.reserve.get());
        if lacking > 0 {
            let mut taken = lacking;
            self.update(|added, _| {
                taken = lacking.max(STEP).min(LIMIT.saturating_sub(added));
                added + taken
            })
            .ok();
            self.reserve.set(self.reserve.get() + taken);
        }
        bytes.min(self.reserve.get())
    }

    fn note_size(&self, old: u64, new: u64) {
        let reserve = (self.reserve.get() + old).saturating_sub(new);
        let surplus = if reserve > 2 * STEP { reserve - STEP } else { 0 };
        self.reserve.set(reserve - surplus);
        if surplus > 0 {
            self.update(|added, _| added.saturating_sub(surplus)).ok();
        }
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        self.update(|added, _| added.saturating_sub(self.reserve.get())).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::os::folder::Folder;
    use crate::vfs::testing::*;
    use crate::vfs::{DRIVE_C, Drives, Storage};
    use std::rc::Rc;

    #[test]
    fn the_stored_ledger_has_room_for_a_thousand_bytes() {
        let ledger = tempfile::NamedTempFile::new().unwrap();
        fs::write(&ledger, include_bytes!("../../../../tests/formats/ledger-1.txt")).unwrap();
        assert_eq!(Allowance::open(ledger.path()).unwrap().reserve(2_000), 1_000);
    }

    #[test]
    fn calls_share_one_limit_and_get_back_what_is_deleted() {
        let (folder, ledger) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
        let storage = || Box::new(Folder::open(folder.path()).unwrap()) as Box<dyn Storage>;
        let call = || {
            let (mut drives, allowance) = (Drives::new(storage()), Allowance::open(ledger.path()).unwrap());
            allowance
                .recount(|| Some(Mounts { storages: [(DRIVE_C, storage())].into(), start: None }))
                .unwrap();
            drives.share_quota(&(Rc::new(allowance) as Rc<dyn SharedQuota>));
            drives
        };
        let fits = |drives: &mut Drives, name: &str| {
            let file = drives.dos().create(&path(name), PLAIN, 0, false, NOW).unwrap();
            let fits = drives.dos().set_size(file, 100 << 20, NOW).is_ok();
            drives.dos().close(file).unwrap();
            fits
        };
        // Two of 100 MB fit in 256 MB, whether the calls overlap or not.
        let (mut first, mut second, mut third) = (call(), call(), call());
        assert_eq!(
            [fits(&mut first, "A"), fits(&mut second, "B"), fits(&mut third, "C")],
            [true, true, false]
        );
        drop((first, second, third));
        assert!(!fits(&mut call(), "C"));
        call().dos().remove_file(&path("A")).unwrap();
        assert!(fits(&mut call(), "C") && !fits(&mut call(), "D"));
        fs::remove_file(folder.path().join("B")).unwrap();
        assert!(fits(&mut call(), "D"));
    }
}
