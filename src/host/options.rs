//! What the options take from the host: its time, its randomness and its folders.

pub use crate::script::Options;

use super::folder::{Folder, local_time};
use crate::Error;
use crate::dos::drive::{Memory, Storage};
use etcetera::BaseStrategy;
use std::hash::BuildHasher;
use std::time::SystemTime;

impl Options {
    /// Fills in a random seed and the host's time, as a live run wants them.
    pub(super) fn live(self) -> Self {
        let seed = std::hash::RandomState::new().hash_one(0) >> 32;
        Self {
            seed: self.seed.or(Some(seed)),
            date: self.date.or_else(|| Some(local_time(SystemTime::now()))),
            ..self
        }
    }

    /// Makes the user's data folder the drive, unless one is named.
    pub(super) fn on_users_drive(self) -> Result<Self, Error> {
        let data_folder = || etcetera::choose_base_strategy().ok().map(|base| base.data_dir().join("b800"));
        let drive = self.drive.clone().or_else(data_folder);
        let drive = drive.ok_or_else(|| {
            Error::usage("there is no home folder to keep drive C: in; name one with --drive")
        })?;
        Ok(Self { drive: Some(drive), ..self })
    }

    /// The drive's folder, made if it is missing, or memory if none is named.
    pub(super) fn storage(&self) -> Result<Box<dyn Storage>, Error> {
        let Some(drive) = &self.drive else { return Ok(Box::new(Memory::default())) };
        let made = if drive.exists() { Ok(()) } else { std::fs::create_dir_all(drive) };
        match made.and_then(|()| Folder::open(drive)) {
            Ok(folder) => Ok(Box::new(folder)),
            Err(cause) => Err(Error::file(format!("drive {}", drive.display()), &cause).with_status(2)),
        }
    }
}
