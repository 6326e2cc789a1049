//! GIVEPLAN.LOG, which grows by one entry a turn. Several games may share it.

use super::game::MODIFIED_FILES;
use crate::Error;
use crate::text::{END_OF_FILE, decode};
use crate::vfs::{Drives, Kind, Lock, join, same_name, split};

const NAME: &str = "GIVEPLAN.LOG";
const NULL_DEVICES: [&str; 2] = ["NUL", "/dev/null"];
/// A mistyped `--log` must not append text to one of the game's files.
const GAME_EXTENSIONS: [&str; 2] = [".hst", ".nm"];

pub fn is_null_device(place: &str) -> bool {
    NULL_DEVICES.iter().any(|name| same_name(name, place))
}

pub struct Log {
    path: String,
    earlier: Option<Vec<u8>>,
    _lock: Lock,
}

impl Log {
    /// `place` is a file or a folder. Gives `None` if it asks for no log.
    pub fn open(drive: &mut Drives, place: &str) -> Result<Option<Self>, Error> {
        if is_null_device(place) {
            return Ok(None);
        }
        let is_folder = split(place).1.is_empty() || drive.kind(place)? == Some(Kind::Folder);
        let path = if is_folder { join(place, NAME) } else { place.into() };
        let (folder, name) = split(&path);
        let name = name.to_lowercase();
        let _lock = drive.lock(folder)?;
        let earlier = drive.read_if_present(&path)?;
        let is_game_file =
            MODIFIED_FILES.contains(&&*name) || GAME_EXTENSIONS.iter().any(|end| name.ends_with(end));
        if is_game_file || earlier.as_ref().is_some_and(|bytes| bytes.contains(&0)) {
            return Err(Error::new(format!("{path}: that is not a log; name another place with --log")));
        }
        Ok(Some(Self { path, earlier, _lock }))
    }

    /// Whether the last entry has this heading. A blank line follows each entry.
    pub fn ends_with_entry(&self, heading: &str) -> bool {
        // Entries are appended even after an end-of-file mark that an editor has left.
        let mut parts = self.earlier.as_deref().unwrap_or_default().rsplit(|&byte| byte == END_OF_FILE);
        let text = decode(parts.next().unwrap_or_default());
        text.trim_end().rsplit("\n\n").next().and_then(|entry| entry.lines().next()) == Some(heading)
    }

    pub fn append(&self, drive: &mut Drives, entry: &[String]) -> Result<(), Error> {
        let mut bytes = self.earlier.clone().unwrap_or_default();
        while !bytes.is_empty() && !bytes.ends_with(b"\n\n") {
            bytes.push(b'\n');
        }
        bytes.extend(format!("{}\n\n", entry.join("\n")).bytes());
        let advice = "nothing was changed, and --log names another place";
        drive.write(&self.path, &bytes).map_err(|error| Error::new(format!("{error}; {advice}")))
    }

    /// Undoes what [`Self::append`] wrote.
    pub fn restore(&self, drive: &mut Drives) -> Result<(), Error> {
        match &self.earlier {
            Some(bytes) => drive.write(&self.path, bytes),
            None => drive.remove(&self.path),
        }
    }
}
