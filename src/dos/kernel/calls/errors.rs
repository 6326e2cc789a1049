//! What a program is told of an error.

use super::Function;
use crate::dos::kernel::{Call, Dos};
use crate::hardware::cpu::{Reg8::Ch, Register::*};
use crate::vfs::error::DosError::{self, *};

/// The codes that came with DOS 3 are kept from the older functions, whose callers would not know them.
pub fn reported_code(error: DosError, function: &Function) -> u16 {
    let is_known = error as u8 <= NoMoreFiles as u8 || matches!(error, FileExists | SharingBufferFull);
    let is_lock = function.reports_locks && error == LockViolation;
    if is_known || is_lock { error as u16 } else { AccessDenied as u16 }
}

#[derive(Clone, Copy)]
enum Class {
    OutOfResource = 1,
    Temporary,
    Authorisation,
    Hardware = 5,
    Application = 7,
    NotFound,
    BadFormat,
    Locked,
    Media,
    AlreadyExists,
    Unknown,
}

enum Action {
    Retry = 1,
    RetryLater,
    AskAgain,
    Abort,
    Panic,
    Intervene = 7,
}

enum Place {
    Unknown = 1,
    Disk,
    Memory = 5,
}

fn advice(error: DosError) -> (Class, Action, Place) {
    match error {
        InvalidFunction | InvalidHandle | InvalidAccess => {
            (Class::Application, Action::Abort, Place::Unknown)
        }
        FileNotFound | PathNotFound | InvalidDrive | NoMoreFiles => {
            (Class::NotFound, Action::AskAgain, Place::Disk)
        }
        TooManyOpenFiles => (Class::OutOfResource, Action::Abort, Place::Unknown),
        AccessDenied | CurrentDirectory => (Class::Authorisation, Action::AskAgain, Place::Disk),
        ArenaTrashed => (Class::Application, Action::Panic, Place::Memory),
        NotEnoughMemory | SharingBufferFull => (Class::OutOfResource, Action::Abort, Place::Memory),
        InvalidBlock | BadEnvironment => (Class::Application, Action::Abort, Place::Memory),
        BadFormat | InvalidParameter => (Class::BadFormat, Action::AskAgain, Place::Unknown),
        InvalidData => (Class::BadFormat, Action::Abort, Place::Unknown),
        NotSameDevice => (Class::Unknown, Action::AskAgain, Place::Disk),
        WriteProtected => (Class::Media, Action::Intervene, Place::Disk),
        NotReady => (Class::Temporary, Action::Retry, Place::Unknown),
        WriteFault | ReadFault => (Class::Hardware, Action::Abort, Place::Unknown),
        GeneralFailure | FailOnCritical => (Class::Unknown, Action::Abort, Place::Unknown),
        SharingViolation | LockViolation => (Class::Locked, Action::RetryLater, Place::Disk),
        DiskFull | CannotMake => (Class::OutOfResource, Action::Abort, Place::Disk),
        FileExists => (Class::AlreadyExists, Action::AskAgain, Place::Disk),
    }
}

pub fn extended(dos: &mut Dos) -> Call {
    let [code, class, action, place] = dos.kernel.last_error.map_or([0; 4], |error| {
        let (class, action, place) = advice(error);
        [error as u8, class as u8, action as u8, place as u8]
    });
    dos.cpu[Ax] = code.into();
    dos.cpu[Bx] = u16::from_be_bytes([class, action]);
    dos.cpu.set(Ch, place);
    Ok(())
}
