//! Drop files, in which a BBS tells a door about its caller. Each has one field per line.

mod read;
#[cfg(test)]
mod tests;
mod write;

#[cfg(any(fuzzing, test))]
pub use read::parse;
pub use read::read;
pub use write::{NodeInfo, write_all};

use std::time::Duration;

/// What is known of a caller.
#[derive(Clone, Debug, PartialEq)]
pub struct CallerInfo {
    pub name: String,
    pub handle: String,
    location: String,
    /// The caller's user number on the BBS.
    record: u32,
    security: u32,
    has_ansi: bool,
    rows: u32,
    pub time_left: Option<Duration>,
    pub node: Option<u32>,
    bbs_name: String,
    sysop: String,
    /// The descriptor of the caller's telnet connection.
    pub socket: Option<i32>,
    /// The lines of the BBS's DOOR.SYS, which has many fields that the other formats lack.
    door_sys: Vec<String>,
}

impl CallerInfo {
    /// A caller with default values for all but the name.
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
            bbs_name: "b800".into(),
            sysop: "Sysop".into(),
            socket: None,
            door_sys: Vec::new(),
        }
    }

    /// Doors identify players by name, so each node's guest has a different one.
    pub fn guest(node: u32) -> Self {
        Self { record: node, ..Self::named(&format!("Guest {node}")) }
    }
}

/// The n of DORINFOn.DEF, for the nodes from 1 on.
const NODE_CHARACTERS: &str = "1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";
