//! Drop files, in which a BBS tells a door about its caller. All but PCBOARD.SYS have one field per line.

mod pcboard;
mod read;
#[cfg(test)]
mod tests;
mod write;

#[cfg(any(fuzzing, test))]
pub use read::parse;
pub use read::{has_drop_file_name, read};
pub use write::write_all;

use crate::bios::DateTime;
use std::time::Duration;

/// WWIV's drop file, which is written but not read.
const CHAIN: &str = "CHAIN.TXT";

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
    /// False for DORINFO1.DEF, which many BBSes write on every node.
    pub is_node_certain: bool,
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
            is_node_certain: true,
            bbs_name: "b800".into(),
            sysop: "Sysop".into(),
            socket: None,
            door_sys: Vec::new(),
        }
    }

    /// With these names in place of the drop file's, where they are given.
    pub fn on_board(self, bbs_name: Option<&str>, sysop: Option<&str>) -> Self {
        Self {
            bbs_name: bbs_name.map_or(self.bbs_name, String::from),
            sysop: sysop.map_or(self.sysop, String::from),
            ..self
        }
    }

    /// Doors identify players by name, so each node's guest has a different one.
    pub fn guest(node: u32) -> Self {
        Self { record: node, ..Self::named(&format!("Guest {node}")) }
    }
}

/// Doors store the seconds as a signed 16-bit value.
const LONGEST_TIME: Duration = Duration::from_mins(546);

/// The fields that come from b800, not from the BBS.
pub struct NodeInfo {
    pub node: u32,
    pub folder: String,
    pub baud: u32,
    pub time_left: Option<Duration>,
    pub now: DateTime,
}

impl NodeInfo {
    fn seconds(&self) -> u64 {
        self.time_left.unwrap_or(LONGEST_TIME).min(LONGEST_TIME).as_secs()
    }

    /// At least 1, since a door that reads 0 ends the call at once.
    fn minutes(&self) -> u64 {
        (self.seconds() / 60).max(1)
    }

    fn time(&self) -> String {
        format!("{:02}:{:02}", self.now.hour, self.now.minute)
    }

    fn date(&self) -> String {
        format!("{:02}/{:02}/{:02}", self.now.month, self.now.day, self.now.year % 100)
    }
}

/// The n of DORINFOn.DEF, for the nodes from 1 on, as RBBS and ENiGMA½ count. Synchronet counts in hexadecimal.
const NODE_CHARACTERS: &str = "1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";
