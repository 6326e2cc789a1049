//! SLITHER and its terminal tools, driven through the binary.

mod consoles;
mod files;
mod names;
mod play;
mod terminals;
mod termset;
mod timing;

use std::path::Path;
use tempfile::TempDir;

/// The screen's rows and columns that are inside the wall.
const ROWS: std::ops::Range<usize> = 2..22;
const COLUMNS: std::ops::Range<usize> = 1..79;
/// Where a lone snake's head starts.
const START: (usize, usize) = (12, 8);

#[derive(Clone, Debug, PartialEq)]
struct Screen(Vec<String>);

impl Screen {
    /// The row and column of each character inside the wall that is `wanted`, in reading order.
    fn find(&self, wanted: impl Fn(char) -> bool) -> Vec<(usize, usize)> {
        let cells = ROWS.flat_map(|row| COLUMNS.map(move |column| (row, column)));
        cells.filter(|&at| wanted(self.at(at))).collect()
    }

    fn at(&self, (row, column): (usize, usize)) -> char {
        self.0[row].chars().nth(column).unwrap()
    }

    fn snake(&self) -> Vec<(usize, usize)> {
        self.find(|glyph| glyph == '*')
    }

    fn contains(&self, text: &str) -> bool {
        self.0.iter().any(|line| line.contains(text))
    }
}

fn scratch() -> TempDir {
    TempDir::new().unwrap()
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/slither").join(name)).unwrap()
}

/// Runs `command` with `folder` as the drive, and gives the screens that the script printed.
fn screens(folder: &Path, options: &str, command: &str, script: &str) -> Vec<Screen> {
    let printed =
        crate::common::headless(folder, &format!("machine --drive . {options}\nrun {command}\n{script}"));
    printed
        .lines()
        .map(String::from)
        .collect::<Vec<_>>()
        .chunks(25)
        .map(|lines| Screen(lines.into()))
        .collect()
}

/// Runs SLITHER on an empty drive.
fn fresh(options: &str, script: &str) -> Vec<Screen> {
    screens(scratch().path(), options, "slither", script)
}

/// Script lines that go from the demo to a game, after `choices` at the Game screen.
fn start(choices: &str) -> String {
    format!("type \"p{choices}\"\nwait \"Enter Start\"\nwait-quiet\nkey Enter\n")
}

/// A script line that waits until a new snake, going straight, has its head in `column`.
fn head_reaches(column: usize) -> String {
    format!("wait /^#[ 1-9@]{{{}}}[*]{{5}}[^*]/\n", column - 5)
}

/// Script lines that, with seed 1, eat the first food of a game at level 5 and then hit the wall.
fn one_meal() -> String {
    let first = fresh("", &format!("{}sleep 1s\ntext -", start("l5")));
    let (row, column) = first[0].find(|glyph| glyph.is_ascii_digit())[0];
    format!("{}{}type \"{}\"\n", start("l5"), head_reaches(column), if row < START.0 { 'w' } else { 'x' })
}
