//! Error codes as programs see them, and the extended error information.

use super::Function;
use crate::dos::kernel::Dos;
use crate::hardware::cpu::{Reg8::Ch, Register::*};
use crate::vfs::error::DosError::{self, *};

/// Functions that predate DOS 3 report its new error codes as "access denied".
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

enum Remedy {
    Retry = 1,
    RetryLater,
    AskAgain,
    Abort,
    Panic,
    Intervene = 7,
}

enum Locus {
    Unknown = 1,
    Disk,
    Memory = 5,
}

fn classify(error: DosError) -> (Class, Remedy, Locus) {
    match error {
        InvalidFunction | InvalidHandle | InvalidAccess => {
            (Class::Application, Remedy::Abort, Locus::Unknown)
        }
        FileNotFound | PathNotFound | InvalidDrive | NoMoreFiles => {
            (Class::NotFound, Remedy::AskAgain, Locus::Disk)
        }
        TooManyOpenFiles => (Class::OutOfResource, Remedy::Abort, Locus::Unknown),
        AccessDenied | CurrentDirectory => (Class::Authorisation, Remedy::AskAgain, Locus::Disk),
        ArenaTrashed => (Class::Application, Remedy::Panic, Locus::Memory),
        NotEnoughMemory | SharingBufferFull => (Class::OutOfResource, Remedy::Abort, Locus::Memory),
        InvalidBlock | BadEnvironment => (Class::Application, Remedy::Abort, Locus::Memory),
        BadFormat | InvalidParameter => (Class::BadFormat, Remedy::AskAgain, Locus::Unknown),
        InvalidData => (Class::BadFormat, Remedy::Abort, Locus::Unknown),
        NotSameDevice => (Class::Unknown, Remedy::AskAgain, Locus::Disk),
        WriteProtected => (Class::Media, Remedy::Intervene, Locus::Disk),
        NotReady => (Class::Temporary, Remedy::Retry, Locus::Unknown),
        WriteFault | ReadFault => (Class::Hardware, Remedy::Abort, Locus::Unknown),
        GeneralFailure | FailOnCritical => (Class::Unknown, Remedy::Abort, Locus::Unknown),
        SharingViolation | LockViolation => (Class::Locked, Remedy::RetryLater, Locus::Disk),
        DiskFull | CannotMake => (Class::OutOfResource, Remedy::Abort, Locus::Disk),
        FileExists => (Class::AlreadyExists, Remedy::AskAgain, Locus::Disk),
    }
}

pub fn extended(dos: &mut Dos) {
    let [code, class, action, locus] = dos.kernel.last_error.map_or([0; 4], |error| {
        let (class, action, locus) = classify(error);
        [error as u8, class as u8, action as u8, locus as u8]
    });
    dos.cpu[Ax] = code.into();
    dos.cpu[Bx] = u16::from_be_bytes([class, action]);
    dos.cpu.set(Ch, locus);
}
