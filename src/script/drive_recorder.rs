//! Records what a run reads of a drive's initial contents, so that a recording can recreate them.

use crate::vfs::{
    Base, Changes, Details, Disposition, Entry, Kind, Location, Lock, OpenFile, OpenMode, Selection, Storage,
    Version, move_keys,
};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::rc::Rc;

pub enum Observation {
    /// The run saw only that the entry exists, and its size.
    Seen(Kind),
    Read(Vec<u8>),
    Details(Details),
    /// The run has opened a file whose contents could not be recorded, for this reason.
    Unrecorded(io::Error),
}

/// Each observation, with its drive and path.
pub type Observations = Rc<RefCell<Vec<(u8, Vec<String>, Observation)>>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Property {
    Kind,
    Contents,
    Details,
}

pub struct DriveRecorder {
    drive: u8,
    storage: Box<dyn Storage>,
    /// What is already recorded, or was written by the run itself and so will be written again by the replay.
    recorded: BTreeSet<(Vec<String>, Property)>,
    /// The initial path of each renamed entry. `None` for entries that the run created or removed.
    origins: BTreeMap<Vec<String>, Option<Vec<String>>>,
    observations: Observations,
}

impl DriveRecorder {
    pub fn new(drive: u8, storage: Box<dyn Storage>, observations: Observations) -> Self {
        Self { drive, storage, recorded: BTreeSet::new(), origins: BTreeMap::new(), observations }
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

    /// `find` is called only if this property has not been recorded yet.
    fn observe(
        &mut self,
        location: &Location,
        property: Property,
        find: impl FnOnce(&mut dyn Storage) -> Option<Observation>,
    ) {
        if let Some(origin) = self.origin(location)
            && self.recorded.insert((origin.clone(), property))
            && let Some(observation) = find(&mut *self.storage)
        {
            self.observations.borrow_mut().push((self.drive, origin, observation));
        }
    }

    /// Runs `act`, which overwrites `location`. Later reads no longer show the initial contents.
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
        self.observe(location, Property::Contents, |_| None);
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

impl Storage for DriveRecorder {
    fn host_path(&self, location: &Location) -> Option<String> {
        self.storage.host_path(location)
    }

    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        let kind = self.storage.kind(location)?;
        if let Some(kind) = kind {
            self.observe(location, Property::Kind, |_| Some(Observation::Seen(kind)));
        }
        Ok(kind)
    }

    /// Every name is recorded, because 8.3 names depend on all the names in a folder.
    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let mut entries = self.storage.list(folder)?;
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        for entry in &entries {
            self.observe(&folder.child(&entry.name), Property::Kind, |_| Some(Observation::Seen(entry.kind)));
        }
        Ok(entries)
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        self.kind(location)?;
        let details = self.storage.details(location)?;
        self.observe(location, Property::Details, |_| Some(Observation::Details(details)));
        Ok(details)
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        self.kind(file)?;
        let bytes = self.storage.read(file)?;
        self.observe(file, Property::Contents, |_| Some(Observation::Read(bytes.clone())));
        Ok(bytes)
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        if how != Disposition::Existing {
            return self.replace(file, |storage| storage.open(file, mode, how));
        }
        self.kind(file)?;
        let is_new =
            self.origin(file).is_some_and(|origin| !self.recorded.contains(&(origin, Property::Contents)));
        let contents = is_new.then(|| self.storage.read(file));
        let opened = self.storage.open(file, mode, how)?;
        self.observe(file, Property::Contents, |_| {
            Some(contents?.map_or_else(Observation::Unrecorded, Observation::Read))
        });
        Ok(opened)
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
        // Removing a folder depends on whether it is empty, so its listing is recorded.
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

    /// This happens only at the start of a run, and the replay does the same.
    fn restore_changes(&mut self, changes: &Changes, selection: Selection) -> io::Result<Option<String>> {
        self.storage.restore_changes(changes, selection)
    }

    fn package(&self) -> Option<String> {
        self.storage.package()
    }

    fn has_base(&self, base: Base) -> bool {
        self.storage.has_base(base)
    }

    fn diskette_count(&self) -> u8 {
        self.storage.diskette_count()
    }

    fn root_alias(&self) -> Option<String> {
        self.storage.root_alias()
    }

    fn version(&mut self, file: &Location) -> io::Result<Option<Version>> {
        self.storage.version(file)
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

    /// Changes the drives as a binary would, and returns everything that it reads.
    fn run(mounts: Mounts) -> String {
        let drive = &mut Drives::default();
        drive.attach(mounts).unwrap();
        drive.dos().rename(&path("OLD"), &path("NEW")).unwrap();
        let file = open(drive, "NEW\\SCORES", PLAIN).unwrap();
        drive.dos().write_at(file, 1, b"!", NOW).unwrap();
        create(drive, "LOG", b"fresh");
        let read =
            ["NEW\\SCORES", "NEW\\DATA", "LOG", "D:\\LONGNA~2"].map(|name| contents(drive, name).unwrap());
        let entries =
            ["", "NEW", "D:", "E:"].map(|folder| drive.dos().entries(&path(folder)).unwrap().clone());
        format!("{read:?} {entries:?}")
    }

    #[test]
    fn a_replay_reads_the_same_from_its_drives() {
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
        let observed = run(watched);
        recording.add_drive_contents().unwrap();
        let text = recording.take_text();
        let script = Script::parse(&text, "recording", Path::new(""), &NoFiles).unwrap();
        assert_eq!(run(mounts(script.launch.layout)), observed);
        assert!(["stale", "unread", "fresh"].iter().all(|word| !text.contains(word)), "{text}");
    }
}
