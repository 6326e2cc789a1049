//! What the options take from the host: its time, its randomness and its folders.

pub use crate::script::Options;

use super::fixture::Fixture;
use super::folder::{Folder, local_time};
use super::zip_drive::{is_zip, open_zip};
use crate::Error;
use crate::script::Layout;
use crate::vfs::{DRIVE_C, Memory, Mounts, Storage};
use etcetera::BaseStrategy;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// In the user's data folder, where the `.b800-` keeps it off drive C:.
const ZIP_LAYERS: &str = ".b800-zips";

/// The user's data folder for b800.
pub fn users_folder() -> Option<PathBuf> {
    etcetera::choose_base_strategy().ok().map(|base| base.data_dir().join("b800"))
}

impl Options {
    /// Fills in a random seed and the host's time, as a live run wants them.
    pub fn live(self) -> Self {
        let seed = std::hash::RandomState::new().hash_one(0) >> 32;
        Self {
            seed: self.seed.or(Some(seed)),
            date: self.date.or_else(|| Some(local_time(SystemTime::now()))),
            ..self
        }
    }

    /// Makes the user's data folder the drive, unless one is named.
    pub fn on_users_drive(self) -> Result<Self, Error> {
        let drive = self.drive.clone().or_else(users_folder);
        let drive = drive.ok_or_else(|| {
            Error::usage("there is no home folder to keep drive C: in; name one with --drive")
        })?;
        Ok(Self { drive: Some(drive), ..self })
    }

    /// Has what is written on a zip file kept for the next run.
    pub fn keeping_zip_changes(self) -> Self {
        Self { zip_layers: users_folder().map(|folder| folder.join(ZIP_LAYERS)), ..self }
    }

    /// The drives that the options name, and those of `layout`. C: is in memory if neither has it.
    pub fn mounts(&self, layout: Layout) -> Result<Mounts, Error> {
        let mut mounts = Mounts { start: self.cd.clone(), ..Mounts::default() };
        let c: Box<dyn Storage> = match &self.drive {
            Some(path) if !layout.contains_key(&DRIVE_C) => self.open_drive_c(path)?,
            _ => Box::new(Memory::default()),
        };
        mounts.storages.insert(DRIVE_C, c);
        for (drive, path) in &self.mount {
            mounts.storages.insert(*drive, self.open(path, self.are_mounts_fixtures)?);
        }
        for (drive, memory) in layout {
            mounts.storages.insert(drive, Box::new(memory));
        }
        Ok(mounts)
    }

    /// Its folder is made if it is missing.
    fn open_drive_c(&self, path: &Path) -> Result<Box<dyn Storage>, Error> {
        if !path.exists() && !is_zip(path) && !self.is_drive_fixture {
            std::fs::create_dir_all(path).map_err(|cause| unusable(path, &cause))?;
        }
        self.open(path, self.is_drive_fixture)
    }

    fn open(&self, path: &Path, is_fixture: bool) -> Result<Box<dyn Storage>, Error> {
        if is_zip(path) {
            let zip = open_zip(path, self.zip_layers.as_deref());
            return Ok(Box::new(zip.map_err(Error::into_usage)?));
        }
        let folder = Folder::open(path).map_err(|cause| unusable(path, &cause))?;
        Ok(if is_fixture { Box::new(Fixture::under_memory(folder)) } else { Box::new(folder) })
    }
}

fn unusable(drive: &Path, cause: &std::io::Error) -> Error {
    Error::file(format!("drive {}", drive.display()), cause).into_usage()
}
