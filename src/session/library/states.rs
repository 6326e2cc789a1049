//! Each title's states. A slot holds its last few, so that one which was replaced by mistake is still there.

use super::aside::{AsideSet, Mode};
use super::{Numbered, Package, STATE_ENDING, STATES, plain_name};
use crate::Error;
use crate::bios::DateTime;
use crate::checksum::checksum;
use crate::machine::state::{LARGEST_STATE, STATE, State};
use crate::vfs::{Base, Kind, Location, Storage, has_archive_name, split_drive};
use std::io;

pub const STATES_PER_TITLE: usize = 5;
pub const SLOTS: u8 = 6;
/// Stands for `\` in the name of a title's folder. DOS allows it in no name.
const SEPARATOR: &str = "+";
const LARGEST_COPIED: u64 = 2 << 20;
const MOST_COPIED: usize = 64;
const LONGEST_TITLE: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    /// The hotkey's.
    Quick,
    /// From 1 to [`SLOTS`].
    Numbered(u8),
    /// Where a program was left, or before it went far back.
    Continue,
}

impl Slot {
    fn all() -> impl Iterator<Item = Self> {
        [Self::Continue, Self::Quick].into_iter().chain((1..=SLOTS).map(Self::Numbered))
    }

    fn folder_in(self, title: &Location) -> Location {
        match self {
            Self::Quick => title.clone(),
            Self::Numbered(number) => title.child(&format!("slot-{number}")),
            Self::Continue => title.child("continue"),
        }
    }

    fn capacity(self) -> usize {
        match self {
            Self::Quick | Self::Continue => STATES_PER_TITLE,
            Self::Numbered(_) => 2,
        }
    }
}

#[derive(Clone)]
pub struct KeptState {
    pub slot: Slot,
    /// The title's folder.
    folder: String,
    /// In the folder of all states.
    pub location: Location,
    pub date: DateTime,
    pub size: u64,
}

impl KeptState {
    /// The program's path in its package.
    pub fn title(&self) -> String {
        self.folder.replace(SEPARATOR, "\\")
    }

    pub fn file_name(&self) -> &str {
        self.location.parts.last().map_or("", String::as_str)
    }

    pub fn is_of(&self, program: &str) -> bool {
        self.folder == title_folder(program)
    }
}

/// The folder for a program's states. A checksum keeps apart the paths that are not plain.
pub(super) fn title_folder(program: &str) -> String {
    let path = split_drive(program).1.trim_start_matches('\\').to_uppercase();
    let plain = Vec::from_iter(path.split('\\').map(plain_name)).join(SEPARATOR);
    let is_plain = plain == path.replace('\\', SEPARATOR) && plain.contains('.') && !plain.ends_with('.');
    if is_plain && plain.len() <= LONGEST_TITLE {
        return plain;
    }
    let start = plain.chars().count().saturating_sub(LONGEST_TITLE);
    format!("{:08x}~{}~", checksum(path.as_bytes()), String::from_iter(plain.chars().skip(start)))
}

/// A title's states are numbered across its slots. The oldest comes first.
fn in_all_slots(storage: &mut dyn Storage, title: &Location) -> io::Result<Vec<(Slot, Numbered)>> {
    let mut found = Vec::new();
    if storage.kind(title)? == Some(Kind::Folder) {
        for slot in Slot::all() {
            found.extend(
                Numbered::list(storage, &slot.folder_in(title))?.into_iter().map(|state| (slot, state)),
            );
        }
    }
    found.sort_by_key(|(_, state)| state.number);
    Ok(found)
}

impl Package {
    fn open_states(&self) -> io::Result<Box<dyn Storage>> {
        self.store().open(&Location::of(STATES))
    }

    pub fn save_state(&self, program: &str, slot: Slot, bytes: &[u8]) -> io::Result<KeptState> {
        let _lock = self.store().lock()?;
        let (mut storage, title) =
            (self.open_states()?, Location::of(self.name()).child(&title_folder(program)));
        let (slots, mut earlier): (Vec<_>, Vec<_>) = in_all_slots(&mut *storage, &title)?.into_iter().unzip();
        let folder = slot.folder_in(&title);
        let file = folder.child(&(Numbered::name_after(&earlier, self.store()) + STATE_ENDING));
        let mut slots = slots.into_iter();
        earlier.retain(|_| slots.next() == Some(slot));
        storage.put(&file, bytes)?;
        for old in earlier.iter().rev().skip(slot.capacity() - 1) {
            let old = folder.child(&old.name);
            // One that cannot be parsed may be a later release's. A browser has not loaded the old ones.
            let is_foreign = storage.read(&old).is_ok_and(|bytes| STATE.check_whole(&bytes).is_err());
            if !is_foreign {
                storage.remove(&old).ok();
            }
        }
        Ok(KeptState {
            slot,
            folder: title_folder(program),
            location: file,
            date: self.store().now(),
            size: bytes.len() as u64,
        })
    }

    /// Fails if a store that loads in the background does not have the states' contents yet.
    pub fn check_states_are_loaded(&self) -> io::Result<()> {
        self.store().open(&Location::of(STATES).child(self.name())).map(drop)
    }

    /// A program that goes on from `state` may overwrite the files in this folder of a host drive that have changed
    /// since, so the small ones are copied.
    pub fn copy_newer_aside(
        &self,
        drive: &mut dyn Storage,
        folder: &Location,
        state: &KeptState,
    ) -> io::Result<Option<AsideSet>> {
        let Some(saved) = self.open_states()?.version(&state.location)? else { return Ok(None) };
        let mut newer = Vec::new();
        for name in drive.names(folder)?.iter().filter(|name| !has_archive_name(name.as_ref())) {
            let file = folder.child(name);
            let version = drive.version(&file).ok().flatten();
            if version
                .is_some_and(|version| version.changed > saved.changed && version.size <= LARGEST_COPIED)
            {
                newer.push(file);
            }
        }
        newer.truncate(MOST_COPIED);
        if newer.is_empty() { Ok(None) } else { self.set_aside(&newer, Mode::CopyFrom(drive)).map(Some) }
    }

    /// Where a person finds a state.
    pub fn describe_state(&self, location: &Location) -> String {
        self.store().describe(&Location::of(STATES).join(&location.parts))
    }

    pub fn read_state(&self, state: &KeptState) -> io::Result<Vec<u8>> {
        let (folder, file) = state.location.parts.split_at(1);
        self.store().open(&Location::of(STATES).join(folder))?.read_up_to(&Location::at(file), LARGEST_STATE)
    }

    pub fn decode_state(&self, state: &KeptState) -> Result<State<'static>, Error> {
        let place = self.describe_state(&state.location);
        let bytes = self.read_state(state).map_err(|cause| Error::file(&place, &cause))?;
        State::decode(&bytes).map_err(|error| error.context(place))
    }

    /// Within a title, the oldest comes first.
    pub fn states(&self) -> io::Result<Vec<KeptState>> {
        let mut storage = self.open_states()?;
        let mut states = self.unfiled_states(&mut *storage)?;
        let home = Location::of(self.name());
        if storage.kind(&home)? != Some(Kind::Folder) {
            return Ok(states);
        }
        for folder in storage.names(&home)? {
            for (slot, Numbered { name, date, .. }) in in_all_slots(&mut *storage, &home.child(&folder))? {
                let location = slot.folder_in(&home.child(&folder)).child(&name);
                if let Some(Kind::File { size }) =
                    storage.kind(&location)?.filter(|_| name.ends_with(STATE_ENDING))
                {
                    states.push(KeptState { slot, folder: folder.clone(), location, date, size });
                }
            }
        }
        Ok(states)
    }

    /// Release 9d4b7c5 kept one state for each file name, in a folder for each host path. They stay where they are,
    /// and their contents show whose they are.
    fn unfiled_states(&self, storage: &mut dyn Storage) -> io::Result<Vec<KeptState>> {
        let mut states = Vec::new();
        for folder in storage.names(&Location::default())?.iter().map(|name| Location::default().child(name))
        {
            for name in
                storage.names(&folder).unwrap_or_default().iter().filter(|name| name.ends_with(STATE_ENDING))
            {
                let location = folder.child(name);
                let Ok(bytes) = storage.read_up_to(&location, LARGEST_STATE) else { continue };
                let Some(state) = State::decode(&bytes).ok().filter(|state| self.is_source_of(state)) else {
                    continue;
                };
                let date = storage.details(&location)?.stamp.moment().unwrap_or_default();
                let (folder, size) = (title_folder(&state.program()), bytes.len() as u64);
                states.push(KeptState { slot: Slot::Quick, folder, location, date, size });
            }
        }
        states.sort_by_key(|state| state.date.to_string());
        Ok(states)
    }

    fn is_source_of(&self, state: &State) -> bool {
        let drive = state.program_drive();
        match state.drives.base(drive) {
            Some(Base::Zip(fingerprint)) => self.manifest.fingerprints.contains(&fingerprint),
            _ => state.sources.get(&drive).is_some_and(|source| self.manifest.locations.contains(source)),
        }
    }
}
