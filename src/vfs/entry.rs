//! A DOS directory entry.

use super::name::ShortName;
use crate::bios::DateTime;
use serde::{Deserialize, Serialize};

/// The bits of [`DirEntry::attributes`].
pub mod attribute {
    pub const READ_ONLY: u8 = 0x01;
    pub const HIDDEN: u8 = 0x02;
    pub const SYSTEM: u8 = 0x04;
    pub const VOLUME_LABEL: u8 = 0x08;
    pub const DIRECTORY: u8 = 0x10;
    pub const ARCHIVE: u8 = 0x20;
    /// Those that a program may set and clear.
    pub const CHANGEABLE: u8 = READ_ONLY | HIDDEN | SYSTEM | ARCHIVE;
}

const FIRST_YEAR: u16 = 1980;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp {
    /// From the top: seven bits of years since 1980, four of the month, five of the day.
    pub date: u16,
    /// From the top: five bits of hours, six of minutes, five of seconds in twos.
    pub time: u16,
}

impl Stamp {
    /// Returns `None` for an invalid date or time, which a program is free to store.
    pub fn moment(self) -> Option<DateTime> {
        let Self { date, time } = self;
        let [month, day, hour, minute, second] =
            [date >> 5 & 0x0F, date & 0x1F, time >> 11, time >> 5 & 0x3F, (time & 0x1F) * 2]
                .map(|part| part as u8);
        DateTime::new(FIRST_YEAR + (date >> 9), month, day, hour, minute, second)
    }
}

impl From<DateTime> for Stamp {
    fn from(moment: DateTime) -> Self {
        let [month, day, hour, minute, second] =
            [moment.month, moment.day, moment.hour, moment.minute, moment.second].map(u16::from);
        Self {
            date: moment.year.saturating_sub(FIRST_YEAR) << 9 | month << 5 | day,
            time: hour << 11 | minute << 5 | (second / 2),
        }
    }
}

impl Default for Stamp {
    /// The date of a file that was given none: the clock of headless runs.
    fn default() -> Self {
        DateTime::default().into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DirEntry {
    pub name: ShortName,
    pub attributes: u8,
    pub stamp: Stamp,
    /// 0 for a folder.
    pub size: u32,
}

impl DirEntry {
    pub fn is_folder(&self) -> bool {
        self.attributes & attribute::DIRECTORY != 0
    }
}
