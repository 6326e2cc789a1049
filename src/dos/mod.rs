//! DOS: the kernel, its drivers, ANSI.SYS and the DPMI host.

pub mod ansi;
pub mod console;
pub mod dpmi;
pub mod drive_log;
pub mod drivers;
pub mod frame;
pub mod kernel;
pub mod key_log;
pub mod log;
mod pool;
pub mod program;
pub mod sectors;
mod transcript;

pub use log::Log;

use crate::vfs::Drives;
use console::Console;

/// The host-side devices that a board is connected to. They are not part of the emulated state.
pub struct Peripherals {
    pub console: Console,
    pub drive: Drives,
    pub drive_log: drive_log::DriveLog,
    pub log: Log,
    /// The number of keyboard polls, from which a kiosk tells that the program has not hung.
    pub key_checks: u64,
}
