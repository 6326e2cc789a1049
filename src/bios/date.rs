//! The calendar.

use crate::hardware::cmos::EPOCH;
use jiff::civil::Date;
use std::fmt;
use std::str::FromStr;

/// A date and time of day on the machine's clock. It reads and prints as `1987-03-30T12:00:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct DateTime {
    /// From 1980, where DOS begins.
    pub year: u16,
    /// 1 to 12.
    pub month: u8,
    /// 1 to 31.
    pub day: u8,
    /// 0 to 23.
    pub hour: u8,
    /// 0 to 59.
    pub minute: u8,
    /// 0 to 59.
    pub second: u8,
}

impl DateTime {
    /// That moment, if it exists and lies in the years that DOS knows, 1980 to 2099.
    pub fn new(year: u16, month: u8, day: u8, hour: u8, minute: u8, second: u8) -> Option<Self> {
        let moment = Self { year, month, day, hour, minute, second };
        let is_valid = (1980..=2099).contains(&year) && hour < 24 && minute < 60 && second < 60;
        (is_valid && moment.date().is_some()).then_some(moment)
    }

    fn date(self) -> Option<Date> {
        Date::new(self.year.try_into().ok()?, self.month.try_into().ok()?, self.day.try_into().ok()?).ok()
    }

    pub(crate) fn from_counts(days: u16, seconds: u32) -> Self {
        let date = EPOCH.saturating_add(jiff::SignedDuration::from_hours(24 * i64::from(days)));
        let (month, day) = (date.month() as u8, date.day() as u8);
        let [hour, minute, second] = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(|part| part as u8);
        Self { year: date.year() as u16, month, day, hour, minute, second }
    }

    /// Days since 1 January 1980.
    pub(crate) fn days(self) -> u16 {
        self.date().map_or(0, |date| (date.duration_since(EPOCH).as_hours() / 24) as u16)
    }

    /// 0 is Sunday.
    pub(crate) fn weekday(self) -> u8 {
        self.date().map_or(0, |date| date.weekday().to_sunday_zero_offset() as u8)
    }

    pub(super) fn seconds_since_1980(self) -> u64 {
        u64::from(self.days()) * 86_400 + u64::from(self.seconds())
    }

    /// Seconds since midnight.
    pub(crate) fn seconds(self) -> u32 {
        (u32::from(self.hour) * 60 + u32::from(self.minute)) * 60 + u32::from(self.second)
    }
}

impl Default for DateTime {
    /// The clock of headless runs.
    fn default() -> Self {
        Self { year: 1987, month: 3, day: 30, hour: 12, minute: 0, second: 0 }
    }
}

impl fmt::Display for DateTime {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { year, month, day, hour, minute, second } = self;
        write!(f, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
    }
}

impl FromStr for DateTime {
    type Err = String;

    /// The seconds, or the whole time of day, may be left out.
    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (year, rest) = text.trim().split_once('-')?;
            let parts = rest.split(['-', 'T', 't', ' ', ':']).map(|part| part.parse().ok());
            let [month, day, hour, minute, second] = match parts.collect::<Option<Vec<u8>>>()?[..] {
                [month, day] => [month, day, 0, 0, 0],
                [month, day, hour, minute] => [month, day, hour, minute, 0],
                ref all => all.try_into().ok()?,
            };
            Self::new(year.parse().ok()?, month, day, hour, minute, second)
        };
        parse().ok_or_else(|| "expected a real date from 1980 to 2099, as YYYY-MM-DDTHH:MM:SS".into())
    }
}
