//! What a session borrows from the place where it runs: a clock, files, and somewhere to send captures.

use super::library::{FolderId, Library, Package};
use super::{Options, Persistence};
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::state::State;
use crate::machine::{Config, Input, Machine};
use crate::vfs::{Mounts, Storage};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The host's files, as a script needs them. The defaults are those of a host that stores nothing.
pub trait Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Opens a folder or a zip file for reading. Its dates are the same on every host.
    fn open_folder(&self, _: &Path) -> io::Result<Box<dyn Storage>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Also creates the folders that lead to the file.
    fn write(&self, _: &Path, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    /// Like [`Self::read`], with the size limit of a state.
    fn read_state_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read(path)
    }

    /// Like [`Self::write`], but atomic, and it replaces no file that is not a state.
    fn write_state(&self, _: &Path, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    /// Removes a file if it can.
    fn discard(&self, _: &Path) {}
}

/// An operating system or a web page.
pub trait Host: Files {
    /// Real time since some fixed moment.
    fn clock(&self) -> Duration;

    /// Fails once the user has asked the process to stop.
    fn check_interrupt(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Reports a notice that no front end shows.
    fn notify(&self, _: &str) {}

    /// Where `path` leads when a script in `folder` names it.
    fn locate(&self, folder: &Path, path: &Path) -> PathBuf;

    fn is_file(&self, path: &Path) -> bool;

    /// Whether `path` is a folder or has the name of an archive or a diskette image.
    fn is_package(&self, path: &Path) -> bool;

    /// The absolute path without links, on a host that has such paths.
    fn real_path(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    /// What the host knows a folder or file by, whatever its name is.
    fn folder_id(&self, _: &Path) -> Option<FolderId> {
        None
    }

    /// What is in a folder, and whether each is a folder itself.
    fn list_folder(&self, _: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The folders in which a user begins to look for programs, the likeliest first.
    fn places(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// A name for new files that no file has with any of these extensions. It has no extension itself.
    fn unused_stem(&self, _extensions: &[&str]) -> PathBuf {
        "b800".into()
    }

    fn new_capture(&self) -> Result<Box<dyn Capture>, Error> {
        Err(Error::new("there is nowhere to write a recording"))
    }

    fn library(&self) -> Result<Library, Error>;

    /// The library's package for a folder or zip whose drive has no kept overlay.
    fn package(&self, path: &Path) -> Result<Package, Error> {
        Err(Error::new(format!("nothing is kept for {}", path.display())))
    }

    /// Finds the program file that `name` means in a script in `folder`. Returns what to mount for it, and its
    /// name there.
    fn find_program(&self, folder: &Path, name: &str) -> Option<(PathBuf, String)>;

    /// The storage for a drive. With no `path`, it starts empty.
    fn open_drive(
        &self,
        drive: u8,
        path: Option<&Path>,
        writes: Persistence,
    ) -> Result<Box<dyn Storage>, Error>;

    /// The storage for these images as one set, or for one archive of images.
    fn open_diskettes(&self, paths: &[PathBuf], writes: Persistence) -> Result<Box<dyn Storage>, Error>;

    fn read_state(&self, path: &Path) -> Result<State<'static>, Error> {
        let bytes =
            self.read_state_file(path).map_err(|cause| Error::file(path.display(), &cause).into_usage())?;
        State::decode(&bytes).map_err(|error| error.context(path.display()).into_usage())
    }
}

/// Receives a session's inputs and outputs, for a recording and for sound, picture and log files.
pub trait Capture {
    /// Called before power-on. Returns the drives that the machine must use in place of `mounts`.
    fn prepare(
        &mut self,
        options: &Options,
        command: &[String],
        config: &Config,
        mounts: Mounts,
    ) -> Result<Mounts, Error>;

    /// Called once the machine is known to start, so that a failed start overwrites no earlier capture.
    fn begin(&mut self) -> Result<(), Error>;

    fn input(&mut self, now: Time, input: &Input) -> Result<(), Error>;

    /// Takes a script line that is about to act on the hardware.
    fn command(&mut self, now: Time, line: &str) -> Result<(), Error>;

    /// Takes the picture, the sound and the logs since the last call.
    fn update(&mut self, machine: &mut Machine, samples: &[i16]) -> Result<(), Error>;

    /// Takes what has gone to the printer.
    fn print(&mut self, bytes: &[u8]) -> Result<(), Error>;

    /// The latest time for the next [`Self::update`].
    fn next_update(&self, now: Time) -> Time;

    /// The machine's clock has jumped to `now`.
    fn restart_clock(&mut self, now: Time);

    /// While hidden, picture and sound are left out.
    fn set_hidden(&mut self, is_hidden: bool);

    /// Completes the files, all of them even if one fails.
    fn finish(&mut self, machine: &Machine) -> Result<(), Error>;
}
