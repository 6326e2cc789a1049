//! What the drives have answered to a binary's calls.
//!
//! A debugger replays the past from these answers. So a replay writes no file, and reads what the run read,
//! whatever has become of the files since.

use super::Peripherals;
use crate::vfs::error::DosError;
use crate::vfs::{DirEntry, DosPath, Drives, FileId, OpenMode, ShortName, Stamp};
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// Roughly the host memory that an answer takes, apart from the bytes of a file.
const ANSWER_SIZE: usize = 96;

#[derive(Default)]
pub struct Answers {
    pub list: Vec<Box<dyn Any>>,
    /// The host memory in use.
    pub bytes: usize,
}

#[derive(Default)]
pub enum DriveLog {
    #[default]
    Off,
    Recording(Rc<RefCell<Answers>>),
    /// With the index of the next answer.
    Replaying(Rc<RefCell<Answers>>, usize),
}

impl Peripherals {
    /// Every access to the drives on behalf of x86 code goes through here.
    pub fn ask_drives<T: Clone + 'static>(&mut self, call: impl FnOnce(&mut Drives) -> T) -> T {
        match &mut self.drive_log {
            DriveLog::Recording(answers) if !cfg!(target_family = "wasm") => {
                let (answer, mut answers) = (call(&mut self.drive), answers.borrow_mut());
                answers.list.push(Box::new(answer.clone()));
                answers.bytes += ANSWER_SIZE;
                answer
            }
            DriveLog::Replaying(answers, next) if !cfg!(target_family = "wasm") => {
                *next += 1;
                let answer =
                    answers.borrow().list.get(*next - 1).and_then(|answer| answer.downcast_ref().cloned());
                answer.unwrap_or_else(|| call(&mut Drives::default()))
            }
            _ => call(&mut self.drive),
        }
    }

    /// Like [`Self::ask_drives`], for a call that reads a file or sectors.
    pub fn ask_for_bytes<E: Clone + 'static>(
        &mut self,
        call: impl FnOnce(&mut Drives) -> Result<Vec<u8>, E>,
    ) -> Result<Vec<u8>, E> {
        let answer = self.ask_drives(call);
        if let (DriveLog::Recording(answers), Ok(bytes)) = (&self.drive_log, &answer) {
            answers.borrow_mut().bytes += bytes.len();
        }
        answer
    }
}

/// [`crate::vfs::DosDrives`], through the log.
pub struct LoggedDrives<'a>(pub &'a mut Peripherals);

macro_rules! logged {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {
        impl LoggedDrives<'_> {
            $(pub fn $name(&mut self, $($argument: $kind),*) -> $answer {
                self.0.ask_drives(|drives| drives.dos().$name($($argument),*))
            })*
        }
    };
}

type Answer<T = ()> = Result<T, DosError>;

logged! {
    has_drive(drive: u8) -> bool;
    current_drive() -> u8;
    select_drive(drive: u8) -> Answer;
    current_folder(drive: u8) -> Answer<Vec<ShortName>>;
    space(drive: u8) -> Answer<(u64, u64)>;
    short_path(path: &str) -> Answer<DosPath>;
    entry(path: &DosPath) -> Answer<DirEntry>;
    change_folder(path: &DosPath) -> Answer;
    make_folder(path: &DosPath, now: Stamp) -> Answer;
    remove_folder(path: &DosPath) -> Answer;
    remove_file(path: &DosPath) -> Answer;
    rename(from: &DosPath, to: &DosPath) -> Answer;
    set_attributes(path: &DosPath, attributes: u8) -> Answer;
    open(path: &DosPath, mode: OpenMode) -> Answer<FileId>;
    create(path: &DosPath, mode: OpenMode, attributes: u8, must_be_new: bool, now: Stamp) -> Answer<FileId>;
    write_at(id: FileId, position: u32, bytes: &[u8], now: Stamp) -> Answer<usize>;
    set_size(id: FileId, size: u32, now: Stamp) -> Answer;
    size(id: FileId) -> Answer<u32>;
    stamp(id: FileId) -> Answer<Stamp>;
    set_stamp(id: FileId, stamp: Stamp) -> Answer;
    lock(id: FileId, start: u32, length: u32) -> Answer;
    unlock(id: FileId, start: u32, length: u32) -> Answer;
    commit(id: FileId) -> Answer;
    close(id: FileId) -> Answer;
}

impl LoggedDrives<'_> {
    /// Fills `buffer` unless the file ends first.
    pub fn read_at(&mut self, id: FileId, position: u32, buffer: &mut [u8]) -> Answer<usize> {
        if cfg!(target_family = "wasm") || matches!(self.0.drive_log, DriveLog::Off) {
            return self.0.drive.dos().read_at(id, position, buffer);
        }
        let bytes = self.0.ask_for_bytes(|drives| {
            drives.dos().read_at(id, position, buffer).map(|length| buffer[..length].to_vec())
        })?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        Ok(bytes.len())
    }
}
