//! What a board is connected to. None of it is emulated state.

use super::console::Console;
use super::log::Log;
use crate::vfs::Drives;

pub struct Peripherals {
    pub console: Console,
    pub drive: Drives,
    pub log: Log,
    /// How often a program has looked for a key: a kiosk's sign that it is alive.
    pub key_checks: u64,
}
