//! The functions on drives, folders and whole files.

use crate::dos::kernel::layout::DRIVE_LETTERS;
use crate::dos::kernel::names::Device;
use crate::dos::kernel::{CallError, CallResult, Dos};
use crate::hardware::cpu::{Reg8::*, Register::*, Segment::*};
use crate::vfs::error::DosError;
use crate::vfs::{DosPath, attribute};

/// A folder's path must fit the 64 bytes of function 47h, after the drive and the backslash.
const MAX_FOLDER_LENGTH: usize = 3 + 63;

pub fn select_drive(dos: &mut Dos) {
    let drive = dos.cpu.get(Dl);
    dos.drives().select_drive(drive).ok();
    dos.cpu.set(Al, DRIVE_LETTERS);
}

pub fn current_drive(dos: &mut Dos) {
    let drive = dos.drives().current_drive();
    dos.cpu.set(Al, drive);
}

pub fn current_folder(dos: &mut Dos) -> CallResult {
    let drive = dos.numbered_drive(dos.cpu.get(Dl))?;
    let text = dos.current_folder(drive)?.text();
    let from_root =
        text.get(3..).filter(|_| text.len() <= MAX_FOLDER_LENGTH).ok_or(DosError::PathNotFound)?;
    dos.set_text(dos.cpu.pointer(Ds, Si), from_root);
    dos.cpu[Ax] = 0x0100;
    Ok(())
}

fn folder_argument(dos: &mut Dos) -> Result<DosPath, DosError> {
    let path = dos.path_argument().ok().filter(|path| path.text().len() <= MAX_FOLDER_LENGTH);
    path.filter(|path| Device::named(&path.name()).is_none()).ok_or(DosError::PathNotFound)
}

pub fn make_folder(dos: &mut Dos) -> CallResult {
    let (path, now) = (folder_argument(dos)?, dos.stamp());
    Ok(dos.drives().make_folder(&path, now)?)
}

pub fn remove_folder(dos: &mut Dos) -> CallResult {
    let path = folder_argument(dos)?;
    Ok(dos.drives().remove_folder(&path)?)
}

pub fn change_folder(dos: &mut Dos) -> CallResult {
    let path = folder_argument(dos)?;
    Ok(dos.drives().change_folder(&path)?)
}

/// A device name exists in every folder, but cannot be deleted or renamed.
fn file_to_change(dos: &mut Dos, path: DosPath) -> CallResult<DosPath> {
    if dos.device_at(&path)?.is_some() {
        return Err(DosError::AccessDenied.into());
    }
    dos.close_fcb_files(|open, _| *open == path);
    Ok(path)
}

fn in_use(error: DosError, path: &DosPath) -> CallError {
    if error == DosError::SharingViolation {
        CallError::Critical(error, path.drive, true)
    } else {
        error.into()
    }
}

pub fn delete(dos: &mut Dos) -> CallResult {
    let path = dos.path_argument().and_then(|path| file_to_change(dos, path))?;
    dos.drives().remove_file(&path).map_err(|error| in_use(error, &path))
}

pub fn rename(dos: &mut Dos) -> CallResult {
    let from = dos.path_argument().and_then(|path| file_to_change(dos, path))?;
    let to = dos.path_at(dos.cpu.pointer(Es, Di)).map_err(|_| DosError::PathNotFound)?;
    let to = file_to_change(dos, to)?;
    dos.drives().rename(&from, &to).map_err(|error| in_use(error, &from))
}

pub fn attributes(dos: &mut Dos) -> CallResult {
    let path = dos.path_argument()?;
    match dos.cpu.get(Al) {
        2.. => return Err(DosError::InvalidFunction.into()),
        _ if dos.device_at(&path)?.is_some() => return Err(DosError::FileNotFound.into()),
        0 => {
            dos.cpu[Cx] = dos.look_up(&path)?.attributes.into();
            dos.cpu[Ax] = dos.cpu[Cx];
        }
        _ if dos.cpu[Cx] & !u16::from(attribute::CHANGEABLE) != 0 => {
            dos.look_up(&path)?;
            return Err(DosError::AccessDenied.into());
        }
        _ => {
            let attributes = dos.cpu.get(Cl);
            dos.drives().set_attributes(&path, attributes)?;
        }
    }
    Ok(())
}

pub fn true_name(dos: &mut Dos) -> CallResult {
    let given = dos.path_text(dos.cpu.pointer(Ds, Si));
    // A trailing separator is allowed, and is kept in the result.
    let is_open = given.len() > 1 && matches!(given[..], [.., before, b'\\' | b'/'] if before != b':');
    let path = dos.resolve(&given[..given.len() - usize::from(is_open)])?;
    let mut text = match Device::named(&path.name()) {
        Some(_) if !given.contains(&b'\\') => [&path.text()[..2], b"/", &path.name().dotted()].concat(),
        _ => path.text(),
    };
    if is_open && !path.names.is_empty() {
        text.push(b'\\');
    }
    dos.set_text(dos.cpu.pointer(Es, Di), &text);
    Ok(())
}
