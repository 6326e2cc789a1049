//! Reads a file as it was when a program last closed it, although the program is writing it now.

use super::{Drives, Location, wildcard};
use crate::Error;

/// A larger file is not copied each time that it is opened.
const LARGEST_WATCHED: u64 = 1 << 20;

impl Drives {
    pub(super) fn read_if_watched(&mut self, drive: u8, file: &Location) -> Option<Vec<u8>> {
        let name = file.parts.last()?;
        self.watched.iter().find(|pattern| wildcard::matches_whole_name(pattern, name))?;
        let storage = &mut self.volumes.get_mut(&drive)?.storage;
        storage.kind(file).ok()?.filter(|kind| kind.size() <= LARGEST_WATCHED)?;
        storage.read(file).ok()
    }

    /// The file as it was last closed or committed. `None` if it is being written, and that is not known.
    pub fn read_as_closed(&mut self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let (drive, location) = self.at(path, |file| Ok((file.drive, file.location.clone())))?;
        let mut handles = self.open_files.files.values();
        match handles.find(|opened| opened.mode.writes() && opened.is(drive, &location)) {
            Some(writer) => Ok(writer.closed_version.clone()),
            None => self.read(path).map(Some),
        }
    }
}
