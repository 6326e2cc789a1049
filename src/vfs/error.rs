//! The error codes that DOS returns in AX, and as the extended error.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::io::{self, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum DosError {
    InvalidFunction = 0x01,
    FileNotFound,
    PathNotFound,
    TooManyOpenFiles,
    AccessDenied,
    InvalidHandle,
    ArenaTrashed,
    NotEnoughMemory,
    InvalidBlock,
    BadEnvironment,
    BadFormat,
    InvalidAccess,
    InvalidData = 0x0D,
    InvalidDrive = 0x0F,
    CurrentDirectory,
    NotSameDevice,
    NoMoreFiles,
    WriteProtected,
    NotReady = 0x15,
    WriteFault = 0x1D,
    ReadFault,
    GeneralFailure,
    SharingViolation,
    LockViolation,
    SharingBufferFull = 0x24,
    DiskFull = 0x27,
    FileExists = 0x50,
    CannotMake = 0x52,
    FailOnCritical,
    InvalidParameter = 0x57,
}

impl DosError {
    pub fn from_code(code: u8) -> Option<Self> {
        use DosError::*;
        #[rustfmt::skip]
        const ALL: [DosError; 30] = [
            InvalidFunction, FileNotFound, PathNotFound, TooManyOpenFiles, AccessDenied, InvalidHandle,
            ArenaTrashed, NotEnoughMemory, InvalidBlock, BadEnvironment, BadFormat, InvalidAccess, InvalidData,
            InvalidDrive, CurrentDirectory, NotSameDevice, NoMoreFiles, WriteProtected, NotReady, WriteFault,
            ReadFault, GeneralFailure, SharingViolation, LockViolation, SharingBufferFull, DiskFull, FileExists,
            CannotMake, FailOnCritical, InvalidParameter,
        ];
        ALL.into_iter().find(|&error| error as u8 == code)
    }
}

impl fmt::Display for DosError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidFunction => "invalid function",
            Self::FileNotFound => "file not found",
            Self::PathNotFound => "path not found",
            Self::TooManyOpenFiles => "too many open files",
            Self::AccessDenied => "access denied",
            Self::InvalidHandle => "invalid handle",
            Self::ArenaTrashed => "the chain of memory blocks is broken",
            Self::NotEnoughMemory => "not enough memory",
            Self::InvalidBlock => "not a memory block",
            Self::BadEnvironment => "invalid environment",
            Self::BadFormat => "invalid format",
            Self::InvalidAccess => "invalid access mode",
            Self::InvalidData => "invalid data",
            Self::InvalidDrive => "no such drive",
            Self::CurrentDirectory => "it is the current folder",
            Self::NotSameDevice => "not on the same drive",
            Self::NoMoreFiles => "no more files",
            Self::WriteProtected => "the drive is write-protected",
            Self::NotReady => "not ready",
            Self::WriteFault => "write fault",
            Self::ReadFault => "read fault",
            Self::GeneralFailure => "general failure",
            Self::SharingViolation => "sharing violation",
            Self::LockViolation => "lock violation",
            Self::SharingBufferFull => "too many locks",
            Self::DiskFull => "the disk is full",
            Self::FileExists => "the file exists",
            Self::CannotMake => "cannot make a directory entry",
            Self::FailOnCritical => "failed after a critical error",
            Self::InvalidParameter => "invalid parameter",
        })
    }
}

impl From<io::Error> for DosError {
    /// The DOS error for a storage's error.
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::NotFound => Self::FileNotFound,
            ErrorKind::NotADirectory | ErrorKind::InvalidFilename => Self::PathNotFound,
            ErrorKind::AlreadyExists => Self::FileExists,
            ErrorKind::ResourceBusy => Self::SharingViolation,
            ErrorKind::WouldBlock => Self::LockViolation,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::DiskFull,
            ErrorKind::InvalidData => Self::ReadFault,
            _ => Self::AccessDenied,
        }
    }
}
