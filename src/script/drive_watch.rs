//! Notes what a run learns of a drive as it was at the start, so that a recording can lay it out again.

use crate::vfs::{
    Changes, Details, Disposition, Entry, Kind, Location, Lock, OpenFile, OpenMode, Storage, move_keys,
};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::rc::Rc;

pub enum Finding {
    /// Only that it is there, and its size.
    Seen(Kind),
    Read(Vec<u8>),
    Details(Details),
}

/// With the drive and the path that each is about.
pub type Findings = Rc<RefCell<Vec<(u8, Vec<String>, Finding)>>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Kind,
    Contents,
    Details,
}

pub struct DriveWatch {
    drive: u8,
    storage: Box<dyn Storage>,
    /// What has been noted, or was changed by the run itself, which the replay will do again.
    settled: BTreeSet<(Vec<String>, Fact)>,
    /// Where that which has been renamed was at the start. `None` for what the run has made or removed.
    origins: BTreeMap<Vec<String>, Option<Vec<String>>>,
    findings: Findings,
}

impl DriveWatch {
    pub fn new(drive: u8, storage: Box<dyn Storage>, findings: Findings) -> Self {
        Self { drive, storage, settled: BTreeSet::new(), origins: BTreeMap::new(), findings }
    }

    fn origin(&self, location: &Location) -> Option<Vec<String>> {
        for depth in (1..=location.parts.len()).rev() {
            let (start, rest) = location.parts.split_at(depth);
            if let Some(origin) = self.origins.get(start) {
                return origin.as_ref().map(|origin| [origin, rest].concat());
            }
        }
        Some(location.parts.clone()).filter(|parts| !parts.is_empty())
    }

    /// `find` is called only if the fact is new.
    fn learn(
        &mut self,
        location: &Location,
        fact: Fact,
        find: impl FnOnce(&mut dyn Storage) -> Option<Finding>,
    ) {
        if let Some(origin) = self.origin(location)
            && self.settled.insert((origin.clone(), fact))
            && let Some(finding) = find(&mut *self.storage)
        {
            self.findings.borrow_mut().push((self.drive, origin, finding));
        }
    }

    /// Does `act`, after which nothing of what `location` held before can be learnt.
    fn replace<T>(
        &mut self,
        location: &Location,
        act: impl FnOnce(&mut dyn Storage) -> io::Result<T>,
    ) -> io::Result<T> {
        let is_new = matches!(self.kind(location), Ok(None));
        let done = act(&mut *self.storage)?;
        if is_new {
            self.origins.insert(location.parts.clone(), None);
        }
        self.learn(location, Fact::Contents, |_| None);
        Ok(done)
    }

    fn move_with(
        &mut self,
        from: &Location,
        to: &Location,
        act: impl FnOnce(&mut dyn Storage) -> io::Result<()>,
    ) -> io::Result<()> {
        self.kind(from).ok();
        self.kind(to).ok();
        let origin = self.origin(from);
        act(&mut *self.storage)?;
        move_keys(&mut self.origins, &from.parts, &to.parts);
        self.origins.insert(from.parts.clone(), None);
        self.origins.insert(to.parts.clone(), origin);
        Ok(())
    }
}

impl Storage for DriveWatch {
    fn host_path(&self, location: &Location) -> Option<String> {
        self.storage.host_path(location)
    }

    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        let kind = self.storage.kind(location)?;
        if let Some(kind) = kind {
            self.learn(location, Fact::Kind, |_| Some(Finding::Seen(kind)));
        }
        Ok(kind)
    }

    /// Short names follow from the names of a whole folder, which the drive gets from here.
    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let mut entries = self.storage.list(folder)?;
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        for entry in &entries {
            self.learn(&folder.child(&entry.name), Fact::Kind, |_| Some(Finding::Seen(entry.kind)));
        }
        Ok(entries)
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        self.kind(location)?;
        let details = self.storage.details(location)?;
        self.learn(location, Fact::Details, |_| Some(Finding::Details(details)));
        Ok(details)
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        self.kind(file)?;
        let bytes = self.storage.read(file)?;
        self.learn(file, Fact::Contents, |_| Some(Finding::Read(bytes.clone())));
        Ok(bytes)
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        if how != Disposition::Existing {
            return self.replace(file, |storage| storage.open(file, mode, how));
        }
        self.kind(file)?;
        self.learn(file, Fact::Contents, |storage| storage.read(file).ok().map(Finding::Read));
        self.storage.open(file, mode, how)
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        self.replace(file, |storage| storage.write(file, bytes))
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        self.replace(folder, |storage| storage.make_folder(folder))
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.move_with(from, to, |storage| storage.rename(from, to))
    }

    fn rename_to_new(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.move_with(from, to, |storage| storage.rename_to_new(from, to))
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        // A folder goes only if it is empty.
        if self.kind(location)? == Some(Kind::Folder) {
            self.list(location).ok();
        }
        self.storage.remove(location)?;
        self.origins.insert(location.parts.clone(), None);
        Ok(())
    }

    fn set_attributes(&mut self, location: &Location, attributes: u8) -> io::Result<()> {
        self.details(location)?;
        self.storage.set_attributes(location, attributes)
    }

    fn is_restorable(&self, location: &Location) -> bool {
        self.storage.is_restorable(location)
    }

    fn changes(&mut self, room: u64) -> io::Result<Changes> {
        self.storage.changes(room)
    }

    /// Only at the start, where the replay does the same.
    fn restore_changes(&mut self, changes: &Changes) -> io::Result<()> {
        self.storage.restore_changes(changes)
    }

    fn is_shared(&mut self, file: &Location) -> bool {
        self.storage.is_shared(file)
    }

    fn sync(&mut self, location: &Location) {
        self.storage.sync(location);
    }

    fn generation(&mut self, folder: &Location) -> io::Result<u64> {
        self.storage.generation(folder)
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        self.storage.lock(folder)
    }
}

#[cfg(test)]
mod tests {
    use crate::machine::Config;
    use crate::script::{Files, Recording, Script};
    use crate::vfs::testing::*;
    use crate::vfs::{Details, Drives, Memory, Mounts, Storage, attribute};
    use std::collections::BTreeMap;
    use std::io;
    use std::path::Path;

    struct NoFiles;

    impl Files for NoFiles {
        fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    fn mounts(layout: BTreeMap<u8, Memory>) -> Mounts {
        let boxed = |(drive, memory)| (drive, Box::new(memory) as Box<dyn Storage>);
        Mounts { storages: layout.into_iter().map(boxed).collect(), start: None }
    }

    /// All that a binary learns while it changes its drives.
    fn run(mounts: Mounts) -> String {
        let drive = &mut Drives::default();
        drive.attach(mounts).unwrap();
        drive.dos().rename(&path("OLD"), &path("NEW")).unwrap();
        let file = open(drive, "NEW\\SCORES", PLAIN).unwrap();
        drive.dos().write_at(file, 1, b"!", NOW).unwrap();
        create(drive, "LOG", b"fresh");
        let read =
            ["NEW\\SCORES", "NEW\\DATA", "LOG", "D:\\LONGNA~2"].map(|name| contents(drive, name).unwrap());
        let entries = ["", "NEW", "D:", "E:"].map(|folder| drive.dos().entries(&path(folder)).unwrap());
        format!("{read:?} {entries:?}")
    }

    #[test]
    fn a_replay_learns_the_same_of_its_drives() {
        let mut layout = BTreeMap::from([(4, Memory::default())]);
        for (drive, name, bytes) in [
            (2, "OLD/scores", "high"),
            (2, "OLD/data", "\0\r\n\x1A"),
            (2, "log", "stale"),
            (2, "D:/odd", ""),
            (3, "long name 1", "unread"),
            (3, "long name 2", "two"),
        ] {
            let (memory, parts) =
                (layout.entry(drive).or_default(), Vec::from_iter(name.split('/').map(String::from)));
            memory.insert(&parts, Some(bytes.into()));
            let attributes = if drive == 3 { attribute::READ_ONLY | attribute::HIDDEN } else { 0 };
            memory.set_details(&parts, Details { attributes, stamp: NOW }).unwrap();
        }
        let (mut recording, watched) = Recording::start(&Config::default(), &[], mounts(layout));
        let learnt = run(watched);
        recording.note_drive();
        let text = recording.take_text();
        let script = Script::parse(&text, "recording", Path::new(""), &NoFiles).unwrap();
        assert_eq!(run(mounts(script.launch.layout)), learnt);
        assert!(["stale", "unread", "fresh"].iter().all(|word| !text.contains(word)), "{text}");
    }
}
