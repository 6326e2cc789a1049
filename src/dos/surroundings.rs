//! What a board is connected to. None of it is emulated state.

use super::console::Console;
use super::drive::Drive;
use super::log::Log;

pub struct Surroundings {
    pub console: Console,
    pub drive: Drive,
    pub log: Log,
    /// How often a program has looked for a key: a kiosk's sign that it is alive.
    pub key_checks: u64,
}
