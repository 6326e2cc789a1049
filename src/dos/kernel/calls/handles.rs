//! The functions that make handles, and that work on them.

use crate::dos::kernel::names::Device;
use crate::dos::kernel::process::shell_stub::shell_stub;
use crate::dos::kernel::psp;
use crate::dos::kernel::streams::{CLOSED, OpenFile, Stream};
use crate::dos::kernel::{Call, Dos, Trouble};
use crate::hardware::cpu::{FarPointer, Reg8::*, Register::*, Segment::Ds};
use crate::vfs::error::DosError;
use crate::vfs::{Access, DosPath, FileId, OpenMode, Sharing, ShortName, Stamp, attribute};

/// In the mode of an opening: a child does not inherit it.
const PRIVATE: u8 = 0x80;
const READ_AND_WRITE: u8 = 2;
/// In BH for function 6Ch: errors are only reported, and INT 24h is not called.
const NO_CRITICAL_ERRORS: u8 = 0x20;

/// What to do with a file that exists. The numbers are those of function 6Ch.
#[derive(Clone, Copy, PartialEq)]
enum Existing {
    Refuse,
    Open,
    Replace,
}

#[derive(Clone, Copy)]
enum Action {
    Opened = 1,
    Created,
    Replaced,
}

struct Opening {
    mode: u8,
    existing: Existing,
    /// The attributes to make the file with, if it may be made.
    new: Option<u8>,
}

fn open_mode(byte: u8) -> Result<OpenMode, DosError> {
    use Sharing::{Compatible, DenyAll, DenyNone, DenyRead, DenyWrite};
    let access = match byte & 0x0F {
        // 4 is DOS 7's reading that leaves the date of last access alone. Late programs ask without looking.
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
        how: &Opening,
    ) -> Result<(Stream, Action), DosError> {
        if let Some(device) = self.device_at(path)? {
            return Ok((Stream::Device(device), Action::Opened));
        }
        if how.new.is_none() && !mode.writes() && self.is_own_shell(path) {
            return Ok((Stream::Buffer(shell_stub()), Action::Opened));
        }
        let exists =
            (how.existing != Existing::Open || how.new.is_some()) && self.drives().entry(path).is_ok();
        let (now, attributes) = (self.stamp(), how.new.unwrap_or(0));
        let (id, action) = match (how.existing, how.new) {
            (Existing::Refuse, _) if exists => return Err(DosError::FileExists),
            (Existing::Replace, _) if exists => {
                (self.drives().create(path, mode, attributes, false, now)?, Action::Replaced)
            }
            (_, Some(_)) if !exists => {
                let must_be_new = how.existing == Existing::Refuse;
                (self.drives().create(path, mode, attributes, must_be_new, now)?, Action::Created)
            }
            _ => (self.drives().open(path, mode)?, Action::Opened),
        };
        Ok((Stream::File { id, drive: path.drive }, action))
    }

    /// Leaves the handle in AX.
    fn open_handle(&mut self, path: &DosPath, how: &Opening) -> Call<Action> {
        let mode = open_mode(how.mode)?;
        let (handle, entry) = (self.free_handle()?, self.free_entry()?);
        let (stream, action) = self.open_stream(path, mode, how).map_err(|error| match error {
            // A program that knows nothing of sharing hears of it as of a fault in the drive.
            DosError::SharingViolation if mode.sharing == Sharing::Compatible => {
                Trouble::Critical(error, path.drive, false)
            }
            _ => error.into(),
        })?;
        let file = OpenFile { is_private: how.mode & PRIVATE != 0, ..OpenFile::new(stream, mode.access) };
        self.kernel.files[usize::from(entry)] = Some(file);
        self.attach(handle, entry)?;
        self.cpu[Ax] = handle;
        Ok(action)
    }

    fn create_handle(&mut self, path: &DosPath, existing: Existing) -> Call {
        let attributes = self.cpu.get(Cl) & !attribute::ARCHIVE;
        self.open_handle(path, &Opening { mode: READ_AND_WRITE, existing, new: Some(attributes) }).map(drop)
    }

    /// The file behind the handle in BX, unless that leads to something else.
    fn given_file(&mut self) -> Result<Option<FileId>, DosError> {
        Ok(if let Stream::File { id, .. } = self.file(self.cpu[Bx])?.stream { Some(id) } else { None })
    }
}

pub fn open(dos: &mut Dos) -> Call {
    let mode = dos.cpu.get(Al);
    open_mode(mode)?;
    let path = dos.given_path()?;
    dos.open_handle(&path, &Opening { mode, existing: Existing::Open, new: None }).map(drop)
}

/// A name that cannot be is a bad path to the functions that make files.
fn path_to_make(dos: &mut Dos) -> Call<DosPath> {
    dos.given_path().map_err(|_| DosError::PathNotFound.into())
}

pub fn create(dos: &mut Dos) -> Call {
    let path = path_to_make(dos)?;
    dos.create_handle(&path, Existing::Replace)
}

pub fn create_new(dos: &mut Dos) -> Call {
    let path = path_to_make(dos)?;
    dos.create_handle(&path, Existing::Refuse)
}

/// The name is made from the clock, and is put after the folder's.
pub fn create_temporary(dos: &mut Dos) -> Call {
    const MOST_TRIES: u32 = 0x1_0000;
    let at = dos.cpu.pointer(Ds, Dx);
    let mut folder = dos.path_text(at);
    if !matches!(folder.last(), None | Some(b'\\' | b'/')) {
        folder.push(b'\\');
    }
    let first = dos.bios().ticks() << 8;
    for number in first..first.saturating_add(MOST_TRIES) {
        let name = ShortName::of(&format!("{number:08X}")).ok_or(DosError::PathNotFound)?;
        let text = [folder.clone(), name.dotted()].concat();
        let path = dos.resolve(&text)?;
        match dos.create_handle(&path, Existing::Refuse) {
            Err(Trouble::Error(DosError::FileExists)) => {}
            result => return result.map(|()| dos.set_text(at, &text)),
        }
    }
    Err(DosError::AccessDenied.into())
}

pub fn extended_open(dos: &mut Dos) -> Call {
    let actions = dos.cpu.get(Dl);
    let existing =
        [Existing::Refuse, Existing::Open, Existing::Replace].get(usize::from(actions & 0x0F)).copied();
    let (Some(existing), 0x01..=0x12, 0) = (existing, actions, dos.cpu.get(Al)) else {
        return Err(DosError::InvalidFunction.into());
    };
    let new = (actions & 0x10 != 0).then_some(dos.cpu.get(Cl));
    let path = dos.path_at(dos.cpu.pointer(Ds, Si))?;
    dos.cpu[Cx] = match dos.open_handle(&path, &Opening { mode: dos.cpu.get(Bl), existing, new }) {
        Err(Trouble::Critical(error, ..)) if dos.cpu.get(Bh) & NO_CRITICAL_ERRORS != 0 => {
            return Err(error.into());
        }
        action => action? as u16,
    };
    Ok(())
}

pub fn close(dos: &mut Dos) -> Call {
    Ok(dos.close(dos.cpu[Bx])?)
}

pub fn read(dos: &mut Dos) -> Call {
    let bytes = dos.read(dos.cpu[Bx], dos.cpu[Cx].into())?;
    dos.set_bytes(dos.cpu.pointer(Ds, Dx), &bytes);
    dos.cpu[Ax] = bytes.len() as u16;
    Ok(())
}

pub fn write(dos: &mut Dos) -> Call {
    let handle = dos.cpu[Bx];
    if matches!(dos.file(handle)?, OpenFile { stream: Stream::Device(Device::Console), is_raw: false, .. }) {
        dos.check_break()?;
    }
    let bytes = dos.bus.peek_bytes(dos.cpu.pointer(Ds, Dx).linear(), dos.cpu[Cx].into());
    dos.cpu[Ax] = dos.write(handle, &bytes)? as u16;
    Ok(())
}

pub fn seek(dos: &mut Dos) -> Call {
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

pub fn duplicate(dos: &mut Dos) -> Call {
    let (entry, handle) = (dos.entry_of(dos.cpu[Bx])?, dos.free_handle()?);
    dos.attach(handle, entry)?;
    dos.cpu[Ax] = handle;
    Ok(())
}

pub fn force_duplicate(dos: &mut Dos) -> Call {
    let (entry, handle) = (dos.entry_of(dos.cpu[Bx])?, dos.cpu[Cx]);
    if handle != dos.cpu[Bx] {
        dos.close(handle).ok();
        dos.attach(handle, entry)?;
    }
    Ok(())
}

pub fn stamp(dos: &mut Dos) -> Call {
    let given = Stamp { date: dos.cpu[Dx], time: dos.cpu[Cx] };
    let stamp = match (dos.cpu.get(Al), dos.given_file()?) {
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

pub fn lock(dos: &mut Dos) -> Call {
    let (start, length) = (dos.long(Cx, Dx), dos.long(Si, Di));
    match (dos.cpu.get(Al), dos.given_file()?) {
        (0, Some(id)) => dos.drives().lock(id, start, length)?,
        (1, Some(id)) => dos.drives().unlock(id, start, length)?,
        _ => return Err(DosError::InvalidFunction.into()),
    }
    Ok(())
}

pub fn commit(dos: &mut Dos) -> Call {
    if let Some(id) = dos.given_file()? {
        dos.drives().commit(id)?;
    }
    Ok(())
}

/// A table of more than 20 handles needs a memory block.
pub fn set_count(dos: &mut Dos) -> Call {
    let own = FarPointer::new(dos.psp(), 0);
    let (old, old_count) =
        (dos.far_pointer(own.plus(psp::HANDLE_POINTER)), dos.word(own.plus(psp::HANDLE_COUNT)));
    let count = dos.cpu[Bx].max(psp::USUAL_HANDLES);
    let mut handles = dos.bus.peek_bytes(old.linear(), old_count.into());
    if handles.iter().skip(count.into()).any(|&entry| entry != CLOSED) {
        return Err(DosError::TooManyOpenFiles.into());
    }
    handles.resize(count.into(), CLOSED);
    let table = match count {
        psp::USUAL_HANDLES => own.plus(psp::HANDLES),
        _ => FarPointer::new(dos.allocate(count.div_ceil(16), own.segment).map_err(|refusal| refusal.0)?, 0),
    };
    dos.set_bytes(table, &handles);
    dos.set_word(own.plus(psp::HANDLE_COUNT), count);
    dos.set_far_pointer(own.plus(psp::HANDLE_POINTER), table);
    if old.offset == 0 {
        dos.free(old.segment).ok();
    }
    Ok(())
}
