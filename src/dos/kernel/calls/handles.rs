//! The functions that create and use file handles.

use crate::dos::kernel::names::Device;
use crate::dos::kernel::process::shell_stub::shell_stub;
use crate::dos::kernel::psp;
use crate::dos::kernel::psp::CLOSED;
use crate::dos::kernel::streams::{OpenFile, Stream};
use crate::dos::kernel::{CallError, CallResult, Dos, labels};
use crate::hardware::cpu::{FarPointer, Reg8::*, Register::*, Segment::Ds};
use crate::vfs::error::DosError;
use crate::vfs::{Access, DosPath, FileId, OpenMode, Sharing, ShortName, Stamp, attribute};

/// The no-inherit bit of the open mode.
const NO_INHERIT: u8 = 0x80;
const READ_AND_WRITE: u8 = 2;
/// In BH for function 6Ch: errors are only reported, and INT 24h is not called.
const NO_CRITICAL_ERRORS: u8 = 0x20;

/// What to do with a file that exists. The numbers are those of function 6Ch.
#[derive(Clone, Copy, PartialEq)]
pub enum IfExists {
    Refuse,
    Open,
    Replace,
}

#[derive(Clone, Copy)]
enum ActionTaken {
    Opened = 1,
    Created,
    Replaced,
}

struct OpenRequest {
    mode: u8,
    existing: IfExists,
    /// The attributes to make the file with, if it may be made.
    new: Option<u8>,
}

fn open_mode(byte: u8) -> Result<OpenMode, DosError> {
    use Sharing::{Compatible, DenyAll, DenyNone, DenyRead, DenyWrite};
    let access = match byte & 0x0F {
        // 4 is DOS 7's read access that keeps the last-access date. Some programs use it on any version.
        0 | 4 => Some(Access::Read),
        1 => Some(Access::Write),
        2 => Some(Access::ReadWrite),
        _ => None,
    };
    let sharing =
        [Compatible, DenyAll, DenyWrite, DenyRead, DenyNone].get(usize::from(byte >> 4 & 7)).copied();
    access.zip(sharing).map(|(access, sharing)| OpenMode { access, sharing }).ok_or(DosError::InvalidAccess)
}

impl Dos<'_> {
    fn open_stream(
        &mut self,
        path: &DosPath,
        mode: OpenMode,
        request: &OpenRequest,
    ) -> Result<(Stream, ActionTaken), DosError> {
        if let Some(device) = self.device_at(path)? {
            return Ok((Stream::Device(device), ActionTaken::Opened));
        }
        if request.new.is_some_and(labels::is_label) {
            self.create_label(path)?;
            return Ok((Stream::Device(Device::Nothing), ActionTaken::Created));
        }
        if request.new.is_none() && !mode.writes() && self.is_own_shell(path) {
            return Ok((Stream::Buffer(shell_stub()), ActionTaken::Opened));
        }
        let exists = (request.existing != IfExists::Open || request.new.is_some())
            && self.drives().entry(path).is_ok();
        let (now, attributes) = (self.stamp(), request.new.unwrap_or(0));
        let (id, action) = match (request.existing, request.new) {
            (IfExists::Refuse, _) if exists => return Err(DosError::FileExists),
            (IfExists::Replace, _) if exists => {
                (self.drives().create(path, mode, attributes, false, now)?, ActionTaken::Replaced)
            }
            (_, Some(_)) if !exists => {
                let must_be_new = request.existing == IfExists::Refuse;
                (self.drives().create(path, mode, attributes, must_be_new, now)?, ActionTaken::Created)
            }
            _ => (self.drives().open(path, mode)?, ActionTaken::Opened),
        };
        Ok((Stream::File { id, drive: path.drive }, action))
    }

    /// Leaves the handle in AX.
    fn open_handle(&mut self, path: &DosPath, request: &OpenRequest) -> CallResult<ActionTaken> {
        let mode = open_mode(request.mode)?;
        let (handle, entry) = (self.free_handle()?, self.free_entry()?);
        let (stream, action) = self.open_stream(path, mode, request).map_err(|error| match error {
            // In compatibility mode, a sharing violation is a critical error.
            DosError::SharingViolation if mode.sharing == Sharing::Compatible => {
                CallError::Critical(error, path.drive, false)
            }
            _ => error.into(),
        })?;
        let file = OpenFile {
            is_private: request.mode & NO_INHERIT != 0,
            is_shared: mode.sharing != Sharing::Compatible,
            ..OpenFile::new(stream, mode.access)
        };
        self.add_file(entry, file, path.name());
        self.attach(handle, entry)?;
        self.cpu[Ax] = handle;
        Ok(action)
    }

    fn create_handle(&mut self, path: &DosPath, existing: IfExists) -> CallResult {
        let attributes = self.cpu.get(Cl) & !attribute::ARCHIVE;
        self.open_handle(path, &OpenRequest { mode: READ_AND_WRITE, existing, new: Some(attributes) })
            .map(drop)
    }

    /// The file of the handle in BX, or `None` if the handle is not a disk file.
    fn file_argument(&mut self) -> Result<Option<FileId>, DosError> {
        Ok(if let Stream::File { id, .. } = self.file(self.cpu[Bx])?.stream { Some(id) } else { None })
    }
}

pub fn open(dos: &mut Dos) -> CallResult {
    let mode = dos.cpu.get(Al);
    open_mode(mode)?;
    let path = dos.path_argument()?;
    dos.open_handle(&path, &OpenRequest { mode, existing: IfExists::Open, new: None }).map(drop)
}

/// An invalid name is reported as "path not found".
pub fn create(dos: &mut Dos, existing: IfExists) -> CallResult {
    let path = dos.path_argument().map_err(|_| DosError::PathNotFound)?;
    dos.create_handle(&path, existing)
}

/// The name is derived from the tick count, and appended to the caller's folder path.
pub fn create_temporary(dos: &mut Dos) -> CallResult {
    const MAX_TRIES: u32 = 0x1_0000;
    let at = dos.cpu.pointer(Ds, Dx);
    let mut folder = dos.path_text(at);
    if !matches!(folder.last(), None | Some(b'\\' | b'/')) {
        folder.push(b'\\');
    }
    let first = dos.bios().ticks() << 8;
    for number in first..first.saturating_add(MAX_TRIES) {
        let name = ShortName::of(&format!("{number:08X}")).ok_or(DosError::PathNotFound)?;
        let text = [folder.clone(), name.dotted()].concat();
        let path = dos.resolve(&text)?;
        match dos.create_handle(&path, IfExists::Refuse) {
            Err(CallError::Error(DosError::FileExists)) => {}
            result => return result.map(|()| dos.set_text(at, &text)),
        }
    }
    Err(DosError::AccessDenied.into())
}

pub fn extended_open(dos: &mut Dos) -> CallResult {
    let actions = dos.cpu.get(Dl);
    let existing =
        [IfExists::Refuse, IfExists::Open, IfExists::Replace].get(usize::from(actions & 0x0F)).copied();
    let (Some(existing), 0x01..=0x12, 0) = (existing, actions, dos.cpu.get(Al)) else {
        return Err(DosError::InvalidFunction.into());
    };
    let new = (actions & 0x10 != 0).then_some(dos.cpu.get(Cl));
    let path = dos.path_at(dos.cpu.pointer(Ds, Si))?;
    dos.cpu[Cx] = match dos.open_handle(&path, &OpenRequest { mode: dos.cpu.get(Bl), existing, new }) {
        Err(CallError::Critical(error, ..)) if dos.cpu.get(Bh) & NO_CRITICAL_ERRORS != 0 => {
            return Err(error.into());
        }
        action => action? as u16,
    };
    Ok(())
}

pub fn read(dos: &mut Dos) -> CallResult {
    let bytes = dos.read(dos.cpu[Bx], dos.cpu[Cx].into())?;
    dos.set_bytes(dos.cpu.pointer(Ds, Dx), &bytes);
    dos.cpu[Ax] = bytes.len() as u16;
    Ok(())
}

pub fn write(dos: &mut Dos) -> CallResult {
    let handle = dos.cpu[Bx];
    if matches!(dos.file(handle)?, OpenFile { stream: Stream::Device(Device::Console), is_raw: false, .. }) {
        dos.check_before_output()?;
    }
    let bytes = dos.bus.peek_bytes(dos.cpu.pointer(Ds, Dx).linear(), dos.cpu[Cx].into());
    dos.cpu[Ax] = dos.write(handle, &bytes)? as u16;
    Ok(())
}

pub fn seek(dos: &mut Dos) -> CallResult {
    let handle = dos.cpu[Bx];
    let position = dos.position(handle)?;
    let origin = match dos.cpu.get(Al) {
        0 => 0,
        1 => position,
        2 => dos.size(handle)?,
        _ => return Err(DosError::InvalidFunction.into()),
    };
    dos.set_position(handle, origin.wrapping_add(dos.long(Cx, Dx)))?;
    let position = dos.position(handle)?;
    dos.cpu[Dx] = (position >> 16) as u16;
    dos.cpu[Ax] = position as u16;
    Ok(())
}

pub fn duplicate(dos: &mut Dos) -> CallResult {
    let (entry, handle) = (dos.entry_of(dos.cpu[Bx])?, dos.free_handle()?);
    dos.attach(handle, entry)?;
    dos.cpu[Ax] = handle;
    Ok(())
}

pub fn force_duplicate(dos: &mut Dos) -> CallResult {
    let (entry, handle) = (dos.entry_of(dos.cpu[Bx])?, dos.cpu[Cx]);
    if handle != dos.cpu[Bx] {
        dos.close(handle).ok();
        dos.attach(handle, entry)?;
    }
    Ok(())
}

pub fn stamp(dos: &mut Dos) -> CallResult {
    let given = Stamp { date: dos.cpu[Dx], time: dos.cpu[Cx] };
    let stamp = match (dos.cpu.get(Al), dos.file_argument()?) {
        (0, Some(id)) => dos.drives().stamp(id)?,
        (0, None) => dos.stamp(),
        (1, Some(id)) => dos.drives().set_stamp(id, given).map(|()| given)?,
        (1, None) => given,
        _ => return Err(DosError::InvalidFunction.into()),
    };
    dos.cpu[Dx] = stamp.date;
    dos.cpu[Cx] = stamp.time;
    Ok(())
}

pub fn lock(dos: &mut Dos) -> CallResult {
    let (start, length) = (dos.long(Cx, Dx), dos.long(Si, Di));
    match (dos.cpu.get(Al), dos.file_argument()?) {
        (0, Some(id)) => dos.drives().lock(id, start, length)?,
        (1, Some(id)) => dos.drives().unlock(id, start, length)?,
        _ => return Err(DosError::InvalidFunction.into()),
    }
    Ok(())
}

pub fn commit(dos: &mut Dos) -> CallResult {
    if let Some(id) = dos.file_argument()? {
        dos.drives().commit(id)?;
    }
    Ok(())
}

/// A table of more than 20 handles needs a memory block.
pub fn set_count(dos: &mut Dos) -> CallResult {
    let own = FarPointer::new(dos.psp(), 0);
    let old = dos.far_pointer(own.plus(psp::HANDLE_POINTER));
    let old_count = dos.word(own.plus(psp::HANDLE_COUNT));
    let count = dos.cpu[Bx].max(psp::DEFAULT_HANDLES);
    let mut handles = dos.bus.peek_bytes(old.linear(), old_count.into());
    if handles.iter().skip(count.into()).any(|&entry| entry != CLOSED) {
        return Err(DosError::TooManyOpenFiles.into());
    }
    handles.resize(count.into(), CLOSED);
    let table = match count {
        psp::DEFAULT_HANDLES => own.plus(psp::HANDLES),
        _ => FarPointer::new(dos.allocate(count.div_ceil(16), own.segment).map_err(|error| error.0)?, 0),
    };
    dos.set_bytes(table, &handles);
    dos.set_word(own.plus(psp::HANDLE_COUNT), count);
    dos.set_far_pointer(own.plus(psp::HANDLE_POINTER), table);
    if old.offset == 0 {
        dos.free(old.segment).ok();
    }
    Ok(())
}
