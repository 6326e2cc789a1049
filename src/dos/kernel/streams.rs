//! The system file table, and reading and writing through handles.

use super::names::Device;
use super::psp::{self, CLOSED};
use super::{CallError, CallResult, Dos};
use crate::dos::console::{self, Demand};
use crate::hardware::cpu::FarPointer;
use crate::text::END_OF_FILE;
use crate::vfs::error::DosError;
use crate::vfs::{Access, FileId, LARGEST_FILE, ShortName};
use serde::{Deserialize, Serialize};

pub const STANDARD_INPUT: u16 = 0;
pub const STANDARD_OUTPUT: u16 = 1;
pub const STANDARD_ERROR: u16 = 2;
pub const STANDARD_AUXILIARY: u16 = 3;
pub const STANDARD_PRINTER: u16 = 4;
/// About what the BIOS spends on a byte for the printer.
const PRINT_CYCLES: u64 = 120;
/// The number of initial entries, which are never closed.
const PERMANENT: usize = 5;
/// A program that keeps reading after this many Ctrl+Z characters would never stop.
const MAX_EOF_READS: u8 = 2;
/// The cost of reading or writing one byte of a file, as on a RAM disk.
const CYCLES_PER_BYTE: u64 = 2;

#[derive(Clone, Serialize, Deserialize)]
pub enum Stream {
    Device(Device),
    File {
        id: FileId,
        drive: u8,
    },
    /// A pipe created by the shell.
    Buffer(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The standard streams of a batch job.
    StandardInput,
    StandardOutput,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OpenFile {
    pub stream: Stream,
    pub access: Access,
    /// The reference count: the handles to this entry in all processes.
    pub users: u16,
    pub position: u32,
    pub is_private: bool,
    /// For a device: no line editing, and Ctrl+C and Ctrl+Z are ordinary bytes.
    pub is_raw: bool,
    pub is_written: bool,
    /// Whether it was opened in a sharing mode, and not in compatibility mode.
    #[serde(default)]
    pub is_shared: bool,
}

impl OpenFile {
    pub fn new(stream: Stream, access: Access) -> Self {
        Self {
            stream,
            access,
            users: 0,
            position: 0,
            is_private: false,
            is_raw: false,
            is_written: false,
            is_shared: false,
        }
    }
}

fn disk_error(error: DosError, drive: u8, is_write: bool) -> CallError {
    use DosError::{GeneralFailure, LockViolation, NotReady, ReadFault, WriteFault, WriteProtected};
    match error {
        WriteProtected | NotReady | WriteFault | ReadFault | GeneralFailure | LockViolation => {
            CallError::Critical(error, drive, is_write)
        }
        _ => error.into(),
    }
}

/// A locked range is a critical error only in compatibility mode.
fn for_mode(error: CallError, is_shared: bool) -> CallError {
    match error {
        CallError::Critical(DosError::LockViolation, ..) if is_shared => DosError::LockViolation.into(),
        _ => error,
    }
}

impl Dos<'_> {
    pub(super) fn open_standard_files(&mut self) {
        let devices = [Device::Serial, Device::Console, Device::Printer].map(Stream::Device);
        let streams = devices.into_iter().chain([Stream::StandardInput, Stream::StandardOutput]);
        let names = [b"AUX        ", b"CON        ", b"PRN        ", b"CON        ", b"CON        "];
        self.kernel.files = vec![None; PERMANENT];
        for (entry, (stream, name)) in (0..).zip(streams.zip(names)) {
            self.add_file(entry, OpenFile::new(stream, Access::ReadWrite), ShortName(*name));
        }
    }

    /// The entries of the first five handles of the first process.
    pub(super) fn standard_handles(&mut self) -> [u8; 5] {
        if self.peripherals.console.as_batch().is_some() { [3, 4, 1, 0, 2] } else { [1, 1, 1, 0, 2] }
    }

    /// Where the current process keeps the entry of `handle`.
    pub(super) fn handle_slot(&self, handle: u16) -> Result<FarPointer, DosError> {
        let psp = FarPointer::new(self.psp(), 0);
        if handle >= self.word(psp.plus(psp::HANDLE_COUNT)) {
            return Err(DosError::InvalidHandle);
        }
        Ok(self.far_pointer(psp.plus(psp::HANDLE_POINTER)).plus(handle))
    }

    pub(super) fn entry_of(&self, handle: u16) -> Result<u8, DosError> {
        let entry = self.byte(self.handle_slot(handle)?);
        let is_open = self.kernel.files.get(usize::from(entry)).is_some_and(Option::is_some);
        if is_open { Ok(entry) } else { Err(DosError::InvalidHandle) }
    }

    pub(super) fn entry(&mut self, entry: u8) -> Option<&mut OpenFile> {
        self.kernel.files.get_mut(usize::from(entry))?.as_mut()
    }

    pub(super) fn file(&mut self, handle: u16) -> Result<&mut OpenFile, DosError> {
        let entry = self.entry_of(handle)?;
        self.entry(entry).ok_or(DosError::InvalidHandle)
    }

    pub(super) fn free_handle(&self) -> Result<u16, DosError> {
        let slots = (0..=u16::MAX).map_while(|handle| Some((handle, self.handle_slot(handle).ok()?)));
        let mut free = slots.filter(|&(_, slot)| self.byte(slot) == CLOSED);
        free.next().map(|(handle, _)| handle).ok_or(DosError::TooManyOpenFiles)
    }

    pub(super) fn free_entry(&mut self) -> Result<u8, DosError> {
        let files = &mut self.kernel.files;
        let entry = files.iter().position(Option::is_none).unwrap_or(files.len());
        if entry >= usize::from(CLOSED) {
            return Err(DosError::TooManyOpenFiles);
        }
        files.resize(files.len().max(entry + 1), None);
        Ok(entry as u8)
    }

    pub(super) fn retain(&mut self, entry: u8) {
        if let Some(file) = self.entry(entry) {
            file.users = file.users.saturating_add(1);
        }
        self.publish_users(entry);
    }

    /// Returns the file if this was the last reference to it.
    pub(super) fn release(&mut self, entry: u8) -> Option<OpenFile> {
        let file = self.entry(entry)?;
        file.users = file.users.saturating_sub(1);
        let is_in_use = file.users > 0;
        self.publish_users(entry);
        if is_in_use || usize::from(entry) < PERMANENT {
            return None;
        }
        let file = self.kernel.files[usize::from(entry)].take()?;
        if let Stream::File { id, .. } = file.stream {
            self.drives().close(id).ok();
        }
        Some(file)
    }

    /// Points the closed `handle` at `entry`.
    pub(super) fn attach(&mut self, handle: u16, entry: u8) -> Result<(), DosError> {
        self.set_byte(self.handle_slot(handle)?, entry);
        self.retain(entry);
        Ok(())
    }

    pub(super) fn close(&mut self, handle: u16) -> Result<(), DosError> {
        let entry = self.entry_of(handle)?;
        self.set_byte(self.handle_slot(handle)?, CLOSED);
        self.release(entry);
        Ok(())
    }

    pub(super) fn is_console(&mut self, handle: u16) -> bool {
        self.file(handle).is_ok_and(|file| matches!(file.stream, Stream::Device(Device::Console)))
    }

    pub(super) fn size(&mut self, handle: u16) -> CallResult<u32> {
        Ok(match self.file(handle)?.stream {
            Stream::File { id, .. } => self.drives().size(id)?,
            Stream::Buffer(ref bytes) => bytes.len() as u32,
            Stream::StandardOutput => self.file(handle)?.position,
            Stream::StandardInput => {
                self.await_input(LARGEST_FILE as usize)?;
                self.standard_input().map_or(0, |input| input.position() + input.unread().len() as u64) as u32
            }
            Stream::Device(_) => 0,
        })
    }

    pub(super) fn position(&mut self, handle: u16) -> Result<u32, DosError> {
        Ok(match self.file(handle)?.stream {
            Stream::StandardInput => self.standard_input().map_or(0, |input| input.position() as u32),
            _ => self.file(handle)?.position,
        })
    }

    pub(super) fn set_position(&mut self, handle: u16, position: u32) -> Result<(), DosError> {
        match self.file(handle)?.stream {
            Stream::StandardInput => {
                if let Some(input) = self.standard_input() {
                    input.seek(position.into());
                }
            }
            Stream::Device(_) | Stream::StandardOutput => {}
            _ => self.file(handle)?.position = position,
        }
        self.publish_position(handle, None);
        Ok(())
    }

    fn standard_input(&mut self) -> Option<&mut console::StandardInput> {
        self.peripherals.console.as_batch().map(|batch| &mut batch.input)
    }

    /// Programs treat a short read as the end of the file. So a read from a pipe waits for all `count` bytes,
    /// and only a terminal returns a line at a time.
    fn await_input(&mut self, count: usize) -> CallResult {
        let Some(batch) = self.peripherals.console.as_batch() else { return Ok(()) };
        let wanted = if batch.is_terminal[0] { count.min(1) } else { count };
        if batch.input.has_ended || batch.input.unread().len() >= wanted {
            return Ok(());
        }
        batch.input.ask(Demand::Waiting);
        Err(CallError::Wait)
    }

    pub(super) fn read(&mut self, handle: u16, count: usize) -> CallResult<Vec<u8>> {
        let file = self.file(handle)?;
        let OpenFile { position, is_raw, is_shared, .. } = *file;
        let bytes = match file.stream {
            _ if file.access == Access::Write => return Err(DosError::AccessDenied.into()),
            Stream::File { id, drive } => {
                self.read_file(id, drive, position, count).map_err(|error| for_mode(error, is_shared))?
            }
            Stream::Buffer(ref bytes) => bytes.iter().skip(position as usize).take(count).copied().collect(),
            Stream::StandardInput => {
                self.await_input(count)?;
                self.standard_input().map(|input| input.take(count)).unwrap_or_default()
            }
            Stream::Device(Device::Console) if is_raw => return self.read_raw(count),
            Stream::Device(Device::Console) => return self.read_cooked(count),
            Stream::Device(Device::Serial) => return self.read_serial(count),
            Stream::Device(_) | Stream::StandardOutput => return Ok(Vec::new()),
        };
        self.file(handle)?.position = position.wrapping_add(bytes.len() as u32);
        self.publish_position(handle, None);
        self.note_progress();
        Ok(bytes)
    }

    pub(super) fn read_file(&mut self, id: FileId, drive: u8, at: u32, count: usize) -> CallResult<Vec<u8>> {
        let mut bytes = vec![0; count];
        let read = self.drives().read_at(id, at, &mut bytes);
        bytes.truncate(read.map_err(|error| disk_error(error, drive, false))?);
        self.spend(CYCLES_PER_BYTE * bytes.len() as u64);
        Ok(bytes)
    }

    /// The bytes read so far are kept across a retry.
    fn read_raw(&mut self, count: usize) -> CallResult<Vec<u8>> {
        if !self.kernel.is_retry {
            self.kernel.raw_input.clear();
        }
        while self.kernel.raw_input.len() < count {
            let byte = self.read_console()?;
            self.kernel.raw_input.push(byte);
        }
        Ok(std::mem::take(&mut self.kernel.raw_input))
    }

    /// Returns how many bytes were written. Writing 0 bytes truncates a file at its position.
    pub(super) fn write(&mut self, handle: u16, bytes: &[u8]) -> CallResult<usize> {
        let file = self.file(handle)?;
        let OpenFile { position, is_shared, .. } = *file;
        let text = if file.is_raw { bytes } else { crate::text::before_end_of_file(bytes) };
        let written = match file.stream {
            _ if file.access == Access::Read => return Err(DosError::AccessDenied.into()),
            Stream::File { id, drive } => {
                self.write_file(id, drive, position, bytes).map_err(|error| for_mode(error, is_shared))?
            }
            Stream::Buffer(ref mut buffer) => write_buffer(buffer, position as usize, bytes),
            Stream::StandardOutput | Stream::StandardInput => self.write_standard_output(bytes)?,
            Stream::Device(device) => {
                self.write_device(device, text)?;
                return Ok(if device == Device::Nothing { bytes.len() } else { text.len() });
            }
        };
        let file = self.file(handle)?;
        file.position = position.wrapping_add(written as u32);
        file.is_written = true;
        self.publish_position(handle, Some(written).filter(|&count| count > 0 || bytes.is_empty()));
        self.note_progress();
        Ok(written)
    }

    pub(super) fn write_file(&mut self, id: FileId, drive: u8, at: u32, bytes: &[u8]) -> CallResult<usize> {
        let now = self.stamp();
        let written = match bytes {
            [] => self.drives().set_size(id, at, now).map(|()| 0),
            _ => self.drives().write_at(id, at, bytes, now),
        };
        self.spend(CYCLES_PER_BYTE * bytes.len() as u64);
        match written {
            Err(DosError::DiskFull) => Ok(0),
            written => written.map_err(|error| disk_error(error, drive, true)),
        }
    }

    pub(super) fn write_device(&mut self, device: Device, bytes: &[u8]) -> CallResult {
        match device {
            Device::Console => self.write_console(bytes),
            Device::Serial => self.write_serial(bytes)?,
            Device::Printer => {
                self.spend(PRINT_CYCLES * bytes.len() as u64);
                self.bus.devices.note_side_effect();
                if !self.bus.devices.parallel.print(bytes) {
                    return Err(DosError::GeneralFailure.into());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn write_standard_output(&mut self, bytes: &[u8]) -> CallResult<usize> {
        match self.peripherals.console.as_batch() {
            Some(batch) if batch.output_failed => return Err(CallError::BrokenPipe),
            Some(batch) => batch.print_bytes(console::Stream::Output, bytes),
            None => self.write_console(bytes),
        }
        self.spend(CYCLES_PER_BYTE * bytes.len() as u64);
        Ok(bytes.len())
    }

    /// Writes and ignores DOS errors, for the functions that cannot report one.
    pub(super) fn print(&mut self, handle: u16, bytes: &[u8]) -> CallResult {
        match bytes {
            [] => {}
            _ if self.is_console(handle) => self.write_console(bytes),
            _ => match self.write(handle, bytes) {
                Ok(_) | Err(CallError::Error(_)) => {}
                Err(error) => return Err(error),
            },
        }
        Ok(())
    }

    /// The next byte of standard input, for the functions that read one. A file ends with Ctrl+Z.
    pub(super) fn read_character(&mut self) -> CallResult<u8> {
        if self.is_console(STANDARD_INPUT) {
            return self.read_console();
        }
        let byte = match self.read(STANDARD_INPUT, 1) {
            Err(CallError::Error(_)) => None,
            bytes => bytes?.pop(),
        };
        self.kernel.ends_met = if byte.is_some() { 0 } else { self.kernel.ends_met.saturating_add(1) };
        if self.kernel.ends_met > MAX_EOF_READS {
            return Err(CallError::NoMoreInput);
        }
        Ok(byte.unwrap_or(END_OF_FILE))
    }

    /// Whether a read would give a byte at once.
    pub(super) fn has_input(&mut self, handle: u16) -> CallResult<bool> {
        Ok(match self.file(handle)?.stream {
            Stream::Device(Device::Console) => self.peek_console(Demand::IfReady)?.is_some(),
            Stream::Device(Device::Serial) => self.bios().has_serial_input(),
            Stream::Device(_) | Stream::StandardOutput => false,
            Stream::StandardInput => self.has_standard_input()?,
            _ => self.position(handle)? < self.size(handle)?,
        })
    }

    /// Waits once for the host to check for input, so that a file is not mistaken for an empty one.
    fn has_standard_input(&mut self) -> CallResult<bool> {
        let is_first_look = !self.kernel.is_retry;
        self.note_polling();
        let Some(input) = self.standard_input() else { return Ok(false) };
        if !input.unread().is_empty() || input.has_ended {
            return Ok(!input.unread().is_empty());
        }
        let has_been_silent = input.is_silent;
        input.ask(Demand::IfReady);
        if is_first_look && !has_been_silent { Err(CallError::Wait) } else { Ok(false) }
    }
}

fn write_buffer(buffer: &mut Vec<u8>, position: usize, bytes: &[u8]) -> usize {
    let end = position + bytes.len();
    if end as u64 > LARGEST_FILE {
        return 0;
    }
    buffer.resize(if bytes.is_empty() { end } else { end.max(buffer.len()) }, 0);
    buffer[position..end].copy_from_slice(bytes);
    bytes.len()
}
