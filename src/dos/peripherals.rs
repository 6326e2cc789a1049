//! The host-side devices that a board is connected to. They are not part of the emulated state.

use super::console::Console;
use super::log::Log;
use crate::vfs::Drives;

pub struct Peripherals {
    pub console: Console,
    pub drive: Drives,
    pub log: Log,
    /// The number of keyboard polls, from which a kiosk tells that the program has not hung.
    pub key_checks: u64,
}
