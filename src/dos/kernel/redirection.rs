//! DOS's interface for the shell: redirecting standard handles for `<`, `>`, `>>` and `|`, and two settings.

use super::psp::CLOSED;
use super::streams::{OpenFile, Stream};
use super::{CallError, Dos};
use crate::text::END_OF_FILE;
use crate::vfs::error::DosError;
use crate::vfs::{Access, DosPath, OpenMode, Sharing, ShortName, split};

/// The target of a redirection. A path may have long names, or name a device.
pub enum Redirect<'a> {
    Read(&'a str),
    Create(&'a str),
    Append(&'a str),
    /// A pipe that holds these bytes to begin with.
    Pipe(Vec<u8>),
}

/// A redirected handle, with its previous and its new entry in the system file table.
pub struct SavedHandle {
    handle: u16,
    before: u8,
    entry: u8,
}

/// What BREAK and VERIFY turn on and off.
#[derive(Clone, Copy)]
pub enum Setting {
    ChecksBreak,
    Verifies,
}

impl Dos<'_> {
    pub fn setting(&mut self, setting: Setting) -> &mut bool {
        match setting {
            Setting::ChecksBreak => &mut self.kernel.checks_break,
            Setting::Verifies => &mut self.kernel.verifies,
        }
    }

    pub fn redirect(&mut self, handle: u16, target: Redirect) -> Result<SavedHandle, DosError> {
        let (slot, entry) = (self.handle_slot(handle)?, self.free_entry()?);
        let name = match target {
            Redirect::Read(path) | Redirect::Create(path) | Redirect::Append(path) => {
                self.long_path(path)?.name()
            }
            Redirect::Pipe(_) => ShortName(*b"PIPE       "),
        };
        let file = self.open_target(target)?;
        self.add_file(entry, file, name);
        let before = self.byte(slot);
        self.attach(handle, entry)?;
        // The shell holds a reference too, so a pipe outlives a program that closes it.
        self.retain(entry);
        Ok(SavedHandle { handle, before, entry })
    }

    /// Undoes a redirection. Returns the contents of a pipe.
    pub fn restore(&mut self, replaced: &SavedHandle) -> Vec<u8> {
        self.close(replaced.handle).ok();
        if let Ok(slot) = self.handle_slot(replaced.handle) {
            self.set_byte(slot, replaced.before);
        }
        let piped = match self.entry(replaced.entry) {
            Some(OpenFile { stream: Stream::Buffer(bytes), .. }) => std::mem::take(bytes),
            _ => Vec::new(),
        };
        self.release(replaced.entry);
        piped
    }

    /// A path that may have long names, or name a device.
    pub fn long_path(&mut self, path: &str) -> Result<DosPath, DosError> {
        let as_dos_text = self.resolve(&crate::cp437::encode(path));
        match as_dos_text {
            Ok(device) if self.device_at(&device)?.is_some() && !split(path).1.is_empty() => Ok(device),
            _ => self.drives().short_path(path).or(as_dos_text),
        }
    }

    fn open_target(&mut self, target: Redirect) -> Result<OpenFile, DosError> {
        let (path, access) = match target {
            Redirect::Pipe(bytes) => return Ok(OpenFile::new(Stream::Buffer(bytes), Access::ReadWrite)),
            Redirect::Read(path) => (self.long_path(path)?, Access::Read),
            Redirect::Create(path) | Redirect::Append(path) => (self.long_path(path)?, Access::ReadWrite),
        };
        if let Some(device) = self.device_at(&path)? {
            return Ok(OpenFile::new(Stream::Device(device), access));
        }
        let (mode, now) = (OpenMode { access, sharing: Sharing::Compatible }, self.stamp());
        let is_kept = access == Access::Read
            || (matches!(target, Redirect::Append(_)) && self.drives().entry(&path).is_ok());
        let id = if is_kept {
            self.drives().open(&path, mode)?
        } else {
            self.drives().create(&path, mode, 0, false, now)?
        };
        let mut file = OpenFile::new(Stream::File { id, drive: path.drive }, access);
        if let (Redirect::Append(_), Ok(size @ 1..)) = (target, self.drives().size(id)) {
            let mut last = [0];
            self.drives().read_at(id, size - 1, &mut last).ok();
            file.position = size - u32::from(last == [END_OF_FILE]);
        }
        Ok(file)
    }

    /// Whether a standard handle refers to something other than the machine's console.
    pub fn is_redirected(&mut self, handle: u16) -> bool {
        let usual = self.standard_handles().get(usize::from(handle)).copied().unwrap_or(CLOSED);
        self.entry_of(handle).is_ok_and(|entry| entry != usual) && !self.is_console(handle)
    }

    /// Writes to a redirected handle. `None` means that a device is busy; call again with `is_retry`.
    pub fn write_handle(
        &mut self,
        handle: u16,
        bytes: &[u8],
        is_retry: bool,
    ) -> Option<Result<(), DosError>> {
        self.kernel.is_retry = is_retry;
        match self.write(handle, bytes) {
            Ok(written) if written < bytes.len() && !bytes.contains(&END_OF_FILE) => {
                Some(Err(DosError::DiskFull))
            }
            written => without_waiting(written.map(drop)),
        }
    }

    /// Reads from a redirected handle. No bytes mean end of file, and `None` that a device is not ready.
    pub fn read_handle(&mut self, handle: u16, most: usize) -> Option<Result<Vec<u8>, DosError>> {
        without_waiting(self.read(handle, most))
    }
}

fn without_waiting<T>(result: Result<T, CallError>) -> Option<Result<T, DosError>> {
    match result {
        Ok(value) => Some(Ok(value)),
        Err(CallError::Wait) => None,
        Err(CallError::Error(error) | CallError::Critical(error, ..)) => Some(Err(error)),
        Err(_) => Some(Err(DosError::GeneralFailure)),
    }
}
