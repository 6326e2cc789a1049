//! Drop files, in which a board tells a door about its caller. Each has one fact a line.

mod read;
#[cfg(test)]
mod tests;
mod write;

#[cfg(any(fuzzing, test))]
pub use read::parse;
pub use read::read;
pub use write::{Setup, write_all};

use std::time::Duration;

/// What is known of a caller.
#[derive(Clone, Debug, PartialEq)]
pub struct CallerInfo {
    pub name: String,
    pub handle: String,
    location: String,
    /// His number on the board.
    record: u32,
    security: u32,
    has_ansi: bool,
    rows: u32,
    pub time_left: Option<Duration>,
    pub node: Option<u32>,
    board: String,
    sysop: String,
    /// The descriptor of his telnet connection.
    pub socket: Option<i32>,
    /// The lines of the board's own DOOR.SYS, which has many facts that the other formats lack.
    door_sys: Vec<String>,
}

impl CallerInfo {
    /// One of whom nothing else is known.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            handle: name.into(),
            location: "Unknown".into(),
            record: 1,
            security: 30,
            has_ansi: true,
            rows: 24,
            time_left: None,
            node: None,
            board: "b800".into(),
            sysop: "Sysop".into(),
            socket: None,
            door_sys: Vec::new(),
        }
    }

    pub fn with_name(self, name: &str) -> Self {
        Self { name: name.into(), handle: name.into(), ..self }
    }

    /// Doors know their players by name, so no two nodes may have the same.
    pub fn guest(node: u32) -> Self {
        Self { record: node, ..Self::named(&format!("Guest {node}")) }
    }
}

/// The n of DORINFOn.DEF, for the nodes from 1 on.
const NODE_SIGNS: &str = "1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";
