//! A game's files, read whole and checked, so that the rules can patch them in memory.

use super::mail::{self, Message};
use super::names::{Names, PLANET_NAMES, RACE_FILE_SIZE};
use super::queue;
use super::records::{PLANETS, WORD, base, general, planet, position, ship, word};
use crate::Error;
use crate::vfs::journal::Change;
use crate::vfs::{Drives, join, same_name};
use std::ops::Range;

pub const PLANET_FILE: &str = "pdata.hst";
pub const BASE_FILE: &str = "bdata.hst";
pub const SHIP_FILE: &str = "ship.hst";
pub const POSITION_FILE: &str = "xyplan.hst";
pub const QUEUE_FILE: &str = "auxdata.hst";
pub const GENERAL_FILE: &str = "gen.hst";
pub const TURN_FILE: &str = "nextturn.hst";
pub const PLANET_NAME_FILE: &str = "planet.nm";
const RACE_NAME_FILE: &str = "race.nm";
/// An index and its texts. The first pair exists only during a host run.
const THIS_TURNS_MAIL: [&str; 2] = ["messpnt.tmp", "mess.tmp"];
const WAITING_MAIL: [&str; 2] = ["messpnt.ext", "mess.ext"];
#[rustfmt::skip]
pub const MODIFIED_FILES: &[&str] = &[
    PLANET_FILE, BASE_FILE, SHIP_FILE, POSITION_FILE, QUEUE_FILE,
    THIS_TURNS_MAIL[0], THIS_TURNS_MAIL[1], WAITING_MAIL[0], WAITING_MAIL[1],
];
/// In NEXTTURN.HST the turn's number follows its time stamp.
pub const TURN_NUMBER: usize = 18;

/// A game's folder, and how it spells its names.
pub struct GameFolder {
    pub path: String,
    names: Vec<String>,
}

impl GameFolder {
    pub fn open(drive: &mut Drives, path: &str) -> Result<Self, Error> {
        let names = drive.list(path)?.into_iter().map(|entry| entry.name).collect();
        Ok(Self { path: drive.for_joining(path), names })
    }

    /// If two names differ only in case, the lower-case one is used, as the game's host program does.
    fn find(&self, name: &str) -> Option<&String> {
        self.names.iter().filter(|known| same_name(known, name)).max()
    }

    /// The name as it is in the folder. A new one gets the case that the planet file has.
    pub fn file_name(&self, name: &str) -> String {
        let is_lower = self.find(PLANET_FILE).is_some_and(|planets| planets == PLANET_FILE);
        self.find(name).cloned().unwrap_or_else(|| if is_lower { name.into() } else { name.to_uppercase() })
    }

    fn read(&self, drive: &mut Drives, name: &str) -> Result<File, Error> {
        let name = self.file_name(name);
        let path = join(&self.path, &name);
        let old = drive.read_if_present(&path)?;
        Ok(File { bytes: old.clone().unwrap_or_default(), name, path, old })
    }

    /// Reads a file of names from the game's folder, or else from the host's root folder.
    fn read_names(
        &self,
        drive: &mut Drives,
        root: &str,
        name: &str,
        size: usize,
    ) -> Result<Option<Vec<u8>>, Error> {
        let file = match self.find(name) {
            Some(_) => self.read(drive, name)?,
            None => Self::open(drive, root)?.read(drive, name)?,
        };
        file.exists().then(|| file.at_least(size).map(|file| file.bytes)).transpose()
    }
}

pub struct File {
    name: String,
    path: String,
    old: Option<Vec<u8>>,
    pub bytes: Vec<u8>,
}

impl File {
    fn exists(&self) -> bool {
        self.old.is_some()
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("{}: {cause}", self.path))
    }

    fn sized(self, fits: impl Fn(usize) -> bool, expected: impl std::fmt::Display) -> Result<Self, Error> {
        match self.bytes.len() {
            size if fits(size) => Ok(self),
            _ if !self.exists() => Err(self.error("no such file")),
            size => Err(self.error(format!("it has {size} bytes; expected {expected}"))),
        }
    }

    fn at_least(self, least: usize) -> Result<Self, Error> {
        self.sized(|size| size >= least, format!("at least {least}"))
    }
}

pub struct Game {
    pub planets: File,
    pub bases: File,
    pub ships: File,
    /// XYPLAN.HST, which has a second copy of the planets' owners.
    pub positions: Option<File>,
    /// AUXDATA.HST, and where its build queue is.
    pub queue: Option<(File, Range<usize>)>,
    index: File,
    texts: File,
    general: File,
    pub names: Names,
    pub turn: Option<i16>,
    pub warnings: Vec<String>,
}

impl Game {
    /// `root` is the host's root folder, or empty for the current one.
    pub fn load(drive: &mut Drives, folder: &GameFolder, root: &str) -> Result<Self, Error> {
        let mut read = |name| folder.read(drive, name);
        let (planets_size, bases_size) = (planet::TABLE.size(PLANETS), base::TABLE.size(PLANETS));
        let planets = read(PLANET_FILE)?.sized(|size| size == planets_size, planets_size)?;
        // Some editors drop the word that follows the bases.
        let bases = read(BASE_FILE)?
            .sized(|size| size == bases_size || size == bases_size + WORD, bases_size + WORD)?;
        let (fewest, most) = (ship::MIN_COUNT, ship::MAX_COUNT);
        let ships = read(SHIP_FILE)?.sized(
            |size| (fewest..=most).any(|count| size == ship::TABLE.size(count)),
            format!("{WORD}, and {} for each of {fewest} to {most} ships", ship::TABLE.record_size),
        )?;
        let general = read(GENERAL_FILE)?.at_least(general::MIN_SIZE)?;
        let turn = read(TURN_FILE)?.bytes.get(TURN_NUMBER..TURN_NUMBER + WORD).map(|bytes| word(bytes, 0));
        let [index, texts] =
            if folder.find(THIS_TURNS_MAIL[0]).is_some() { THIS_TURNS_MAIL } else { WAITING_MAIL };
        let index = read(index)?;
        let messages = mail::count(&index.bytes).map_err(|cause| index.error(cause))?;
        let texts = read(texts)?.at_least(mail::text_size(&index.bytes, messages))?;
        let mut warnings = Vec::new();
        let positions = with_positions(read(POSITION_FILE)?, &mut warnings);
        let queue = with_queue(read(QUEUE_FILE)?, &mut warnings)?;
        let names = Names {
            races: folder.read_names(drive, root, RACE_NAME_FILE, RACE_FILE_SIZE)?,
            planets: folder.read_names(drive, root, PLANET_NAME_FILE, PLANET_NAMES.size(PLANETS))?,
        };
        if names.planets.is_none() {
            let (place, hint) = match root {
                "" => ("the current one", "; name the host's root folder after the game's"),
                root => (root, ""),
            };
            warnings.push(format!(
                "PLANET.NM is neither in the game's folder nor in {place}, so planets go by their numbers{hint}"
            ));
        }
        Ok(Self { planets, bases, ships, positions, queue, index, texts, general, names, turn, warnings })
    }

    /// `race` is from 1 to 11.
    pub fn is_playing(&self, race: i16) -> bool {
        word(general::PLAYERS.get(&self.general.bytes, race as usize), 0) != 0
    }

    pub fn send(&mut self, message: &Message) -> Result<(), Error> {
        mail::append(&mut self.index.bytes, &mut self.texts.bytes, message)
            .map_err(|cause| self.index.error(cause))
    }

    /// Ordered so that an interrupted write is harmless: message texts before their index, and the planets last,
    /// because their friendly codes make a later run repeat the whole transfer.
    pub fn into_changes(self) -> Vec<Change> {
        let Self { ships, texts, index, queue, positions, bases, planets, .. } = self;
        let queue = queue.map(|(file, _)| file);
        let files = [Some(ships), Some(texts), Some(index), queue, positions, Some(bases), Some(planets)];
        let changed =
            files.into_iter().flatten().filter(|file| file.bytes != file.old.as_deref().unwrap_or_default());
        changed.map(|File { name, old, bytes, .. }| Change { name, old, new: bytes }).collect()
    }
}

fn with_positions(file: File, warnings: &mut Vec<String>) -> Option<File> {
    let exists = file.exists();
    let size = position::TABLE.size(PLANETS);
    let checked = file.sized(|found| found == size, size);
    if exists && let Err(error) = &checked {
        warnings.push(format!("{error}, so it is left alone"));
    }
    checked.ok()
}

fn with_queue(file: File, warnings: &mut Vec<String>) -> Result<Option<(File, Range<usize>)>, Error> {
    if !file.exists() {
        return Ok(None);
    }
    let place = queue::find(&file.bytes).map_err(|cause| file.error(cause))?;
    if place.is_none() {
        let cause =
            format!("no build queue found in this file of version {}, so it is left alone", file.bytes[0]);
        warnings.push(file.error(cause).to_string());
    }
    Ok(place.map(|place| (file, place)))
}
