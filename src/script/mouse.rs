//! The words of the commands `mouse`, `click` and `pointer`.

use super::Command;
use super::words::Word;
use crate::hardware::mouse::{Button, Place, Report};

const BUTTON_NAMES: [&str; 3] = ["left", "right", "middle"];

type Words = std::vec::IntoIter<Word>;

pub enum Target {
    /// A column and a row, which count from 1.
    Cell(usize, usize),
    Text(String),
}

impl Target {
    /// `screen` has a line for each row. Text is hit in the middle, where it first appears.
    pub fn find(&self, screen: &str) -> Result<Place, String> {
        let columns = screen.lines().next().map_or(0, |line| line.chars().count());
        let rows = screen.lines().count();
        let (column, row) = match self {
            &Self::Cell(column, row) if column <= columns && row <= rows => (column - 1, row - 1),
            Self::Cell(column, row) => {
                return Err(format!("a screen of {columns}x{rows} has no column {column} of row {row}"));
            }
            Self::Text(text) => {
                let find_in = |(row, line): (usize, &str)| {
                    let (before, _) = line.split_once(text)?;
                    Some((before.chars().count() + text.chars().count() / 2, row))
                };
                screen
                    .lines()
                    .enumerate()
                    .find_map(find_in)
                    .ok_or(format!("{text:?} is not on the screen"))?
            }
        };
        Ok(Place::of_cell(column, row, (columns, rows)))
    }
}

fn number<T: std::str::FromStr>(word: Option<Word>, what: &str) -> Result<T, String> {
    let text = word.ok_or_else(|| format!("expected {what}"))?.into_text();
    text.parse().map_err(|_| format!("expected {what}, not {text:?}"))
}

fn target(words: &mut Words) -> Result<Target, String> {
    let count = |word, what| number::<std::num::NonZeroUsize>(word, what).map(usize::from);
    match words.next() {
        Some(Word::Quoted(text)) if !text.is_empty() => Ok(Target::Text(text)),
        column => Ok(Target::Cell(
            count(column, "\"text\" in quotes or a column, counted from 1")?,
            count(words.next(), "a row, counted from 1")?,
        )),
    }
}

fn button(word: Word) -> Result<Button, String> {
    let text = word.into_text();
    let index = BUTTON_NAMES.iter().position(|name| name.eq_ignore_ascii_case(&text));
    index
        .map(|index| Button::ALL[index])
        .ok_or_else(|| format!("expected left, right or middle, not {text:?}"))
}

pub(super) fn parse_move(words: &mut Words) -> Result<Command, String> {
    Ok(Command::Mouse(target(words)?, None))
}

pub(super) fn parse_click(words: &mut Words) -> Result<Command, String> {
    Ok(Command::Mouse(target(words)?, Some(words.next().map_or(Ok(Button::Left), button)?)))
}

pub fn parse_report(words: &mut Words) -> Result<Report, String> {
    let mut coordinate = || number(words.next(), "a number from 0 to 65535");
    let mut report = Report { place: Place { x: coordinate()?, y: coordinate()? }, buttons: 0 };
    for word in words {
        report = report.with(button(word)?, true);
    }
    Ok(report)
}

pub fn report_line(report: Report) -> String {
    let mut line = format!("pointer {} {}", report.place.x, report.place.y);
    for (button, name) in Button::ALL.into_iter().zip(BUTTON_NAMES) {
        if report.holds(button) {
            line += &format!(" {name}");
        }
    }
    line
}
