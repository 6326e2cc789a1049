//! The hall of fame, and HOF.DAT, which holds it.

use crate::bios::DateTime;
use crate::text::{TextFile, decode, numbered_lines};
use crate::{Error, cp437};

pub const PLACES: usize = 6;
/// The width of a name, and of a date.
pub const WIDTH: usize = 17;
const HEADING: &str = "HOF 1";
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Winner {
    /// Printable in CP437, and at most [`WIDTH`] long.
    pub name: String,
    date: DateTime,
}

impl Winner {
    pub fn new(name: &str, date: DateTime) -> Self {
        let spaced: String = name.trim().replace(char::is_whitespace, " ").chars().take(WIDTH).collect();
        Self { name: cp437::decode(&cp437::encode(spaced.trim_end())), date }
    }

    /// As in `February 24, 1992`. Only September can make that too long.
    pub fn date_text(&self) -> String {
        let DateTime { year, month, day, .. } = self.date;
        let full = format!("{} {day}, {year}", MONTHS[usize::from(month) - 1]);
        if full.len() > WIDTH { full.replace("September", "Sept.") } else { full }
    }
}

/// The winners, newest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hall(pub Vec<Winner>);

impl Hall {
    pub fn enter(&mut self, winner: Winner) {
        self.0.insert(0, winner);
        self.0.truncate(PLACES);
    }

    /// Whether a file holds only a byte order mark, white space and an end-of-file mark.
    pub fn is_blank(bytes: &[u8]) -> bool {
        let file = TextFile::parse(bytes);
        file.text.trim().is_empty() && file.trailer.trim_ascii().len() <= 1
    }

    pub fn parse(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        let text = decode(bytes);
        let mut lines = numbered_lines(&text);
        let is_heading = |line: &str| line.to_uppercase().split_whitespace().eq(HEADING.split(' '));
        if !Self::is_blank(bytes) && !lines.next().is_some_and(|(_, line)| is_heading(line)) {
            let cause = format!("expected `{HEADING}`; this file is from another HOF, so move it away");
            return Err(Error::at(path, 1, cause));
        }
        let mut hall = Self::default();
        for (number, line) in lines {
            let winner = line
                .split_once(char::is_whitespace)
                .and_then(|(date, name)| Some(Winner::new(name, date.parse().ok()?)));
            let mistake = "expected a date and a name, as in `1992-02-24 Night Owl`";
            hall.0.push(winner.ok_or_else(|| Error::at(path, number, mistake))?);
            if hall.0.len() > PLACES {
                return Err(Error::at(path, number, format!("the hall has only {PLACES} places")));
            }
        }
        Ok(hall)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let line = |Winner { name, date }: &Winner| {
            format!("{}-{:02}-{:02} {name}\r\n", date.year, date.month, date.day)
        };
        format!("{HEADING}\r\n{}", self.0.iter().map(line).collect::<String>()).into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn winner(name: &str, date: &str) -> Winner {
        Winner::new(name, date.parse().unwrap())
    }

    #[test]
    fn september_is_shortened_only_where_it_must_be() {
        let texts =
            ["1992-02-24", "1992-09-09", "1992-09-10", "2001-05-01"].map(|on| winner("A", on).date_text());
        assert_eq!(texts, ["February 24, 1992", "September 9, 1992", "Sept. 10, 1992", "May 1, 2001"]);
    }

    #[test]
    fn names_are_cut_and_carry_no_control_bytes() {
        assert_eq!(winner("Bartholomew the Unready", "1992-01-01").name, "Bartholomew the U");
        assert_eq!(winner(" a\x1b[2J\tb\x07\x7f←é€ ", "1992-01-01").name, "a?[2J b???é?");
    }

    #[test]
    fn the_stored_hall_opens_and_is_what_we_write() {
        let stored = include_bytes!("../../../tests/formats/hof-1.dat");
        let hall = Hall(vec![winner("Zoë", "1992-09-24"), winner("Night Owl", "1992-02-24")]);
        assert_eq!(hall.to_bytes(), stored);
        assert_eq!(Hall::parse("HOF.DAT", stored), Ok(hall));
    }

    #[test]
    fn a_file_that_is_not_ours_is_refused_at_its_line() {
        let seven = format!("HOF 1\n{}", "1992-01-01 A\n".repeat(7));
        for (text, line) in [("\x1a\0\0", 1), ("HOF 2\n", 1), ("HOF 1\n\n1992-02-30 A\n", 3), (&seven, 8)] {
            let error = Hall::parse("HOF.DAT", text.as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(&format!("HOF.DAT:{line}: ")), "{error}");
        }
    }
}
