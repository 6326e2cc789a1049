//! Times and errors as the menu writes them.

use crate::Error;
use crate::bios::DateTime;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub fn short_time(DateTime { month, day, hour, minute, .. }: DateTime) -> String {
    format!("{day} {} {hour:02}:{minute:02}", MONTHS[usize::from(month) - 1])
}

pub fn long_time(date: DateTime) -> String {
    date.to_string().replace('T', " at ")
}

/// An error as a sentence.
pub fn sentence(error: &Error) -> String {
    let mut letters = error.summary().chars();
    format!("{}{}.", letters.next().unwrap_or_default().to_uppercase(), letters.as_str())
}
