//! Helpers for tests that use a drive as a DOS binary does.

use super::{Access, DosPath, Drives, FileId, OpenMode, Sharing, ShortName, Stamp, split_drive};
use crate::vfs::error::DosError;

/// 15 June 1991, 12:34:56.
pub const NOW: Stamp = Stamp { date: 0x16CF, time: 0x645C };
pub const PLAIN: OpenMode = mode(Access::ReadWrite, Sharing::Compatible);
pub const READING: OpenMode = mode(Access::Read, Sharing::Compatible);
pub const SHARED: OpenMode = mode(Access::ReadWrite, Sharing::DenyNone);

pub const fn mode(access: Access, sharing: Sharing) -> OpenMode {
    OpenMode { access, sharing }
}

/// From the root of C:, unless it names a drive.
pub fn path(text: &str) -> DosPath {
    let (drive, rest) = split_drive(text);
    let names = rest.split('\\').filter(|name| !name.is_empty()).map(|name| ShortName::of(name).unwrap());
    DosPath { drive: drive.unwrap_or(super::DRIVE_C), names: names.collect() }
}

pub fn open(drive: &mut Drives, name: &str, mode: OpenMode) -> Result<FileId, DosError> {
    drive.dos().open(&path(name), mode)
}

pub fn create(drive: &mut Drives, name: &str, bytes: &[u8]) {
    let file = drive.dos().create(&path(name), PLAIN, 0, false, NOW).unwrap();
    assert_eq!(drive.dos().write_at(file, 0, bytes, NOW), Ok(bytes.len()));
    drive.dos().close(file).unwrap();
}

pub fn contents(drive: &mut Drives, name: &str) -> Result<Vec<u8>, DosError> {
    let file = open(drive, name, READING)?;
    let mut bytes = vec![0; drive.dos().size(file)? as usize];
    let read = drive.dos().read_at(file, 0, &mut bytes);
    drive.dos().close(file)?;
    assert_eq!(read?, bytes.len());
    Ok(bytes)
}

/// Each name with its size: `A.TXT:3 B:0`.
pub fn listing(drive: &mut Drives, folder: &str) -> String {
    let entries = drive.dos().entries(&path(folder)).unwrap().clone();
    entries.values().map(|entry| format!("{}:{}", entry.name, entry.size)).collect::<Vec<_>>().join(" ")
}

/// MS-DOS 5.0's table, in the order of [`OpenMode::all`]: `Y` where the second opening succeeds.
const SHARING_TABLE: [&str; 15] = [
    "YYY............",
    "YYY............",
    "YYY............",
    "...............",
    "...............",
    "...............",
    "......Y.....Y..",
    ".........Y..Y..",
    "............Y..",
    ".......Y.....Y.",
    "..........Y..Y.",
    ".............Y.",
    "......YYY...YYY",
    ".........YYYYYY",
    "............YYY",
];

/// Each pair of modes, with the expected result of the second open.
pub fn sharing_cases() -> Vec<(OpenMode, OpenMode, Result<(), DosError>)> {
    let mut cases = Vec::new();
    for (first, row) in OpenMode::all().zip(SHARING_TABLE) {
        for (second, mark) in OpenMode::all().zip(row.chars()) {
            cases.push((first, second, if mark == 'Y' { Ok(()) } else { Err(DosError::SharingViolation) }));
        }
    }
    cases
}
