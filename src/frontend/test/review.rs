//! `--review`: shows each snapshot that is missing or differs, and asks whether to store it.

use super::result::TestResult;
use super::snapshots::{self, shot_at};
use crate::frontend::tty::style::CellStyle;
use crate::os::streams::{print_line, record_write_result};
use crate::script::snapshot::{ACTUAL, Change, DIFF, Grid, Mismatch, Snapshot};
use crate::{Error, cp437};
use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;

const QUESTION: &str = "Store it? [y]es, [n]o, [a]ll the rest, [w]hole screens, [q]uit: ";
const PLAIN: &str = "\x1b[0m";

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    No,
    All,
    Quit,
}

pub fn run(results: &mut [TestResult]) -> Result<(), Error> {
    let all = snapshots::pending(results);
    if all.is_empty() {
        print_line("\nnothing to review");
        return Ok(());
    }
    let (mut answer, mut stored) = (Answer::No, 0);
    for (number, pending) in (1..).zip(&all) {
        if answer != Answer::All {
            answer = ask(shot_at(results, pending.first), &format!("{number} of {}", all.len()));
        }
        match answer {
            Answer::Yes | Answer::All => snapshots::store(results, pending)?,
            Answer::No => continue,
            Answer::Quit => break,
        }
        stored += 1;
    }
    print_line(&format!("\nstored {stored} of {}", all.len()));
    Ok(())
}

/// The end of the input quits.
fn ask(shot: &Snapshot, count: &str) -> Answer {
    let Some(change) = &shot.change else { return Answer::No };
    let mut is_whole = false;
    show(shot, change, count, is_whole);
    loop {
        record_write_result(write!(io::stdout(), "{QUESTION}").and_then(|()| io::stdout().flush()));
        let mut line = String::new();
        let has_ended = !matches!(io::stdin().read_line(&mut line), Ok(1..));
        if has_ended || !io::stdin().is_terminal() {
            print_line(line.trim());
        }
        match line.trim().to_lowercase().as_str() {
            _ if has_ended => return Answer::Quit,
            "y" | "yes" => return Answer::Yes,
            "n" | "no" => return Answer::No,
            "a" | "all" => return Answer::All,
            "q" | "quit" => return Answer::Quit,
            "w" | "whole" => {
                is_whole = !is_whole;
                show(shot, change, count, is_whole);
            }
            _ => {}
        }
    }
}

/// The name comes last, since the screens may fill the terminal.
fn show(shot: &Snapshot, change: &Change, count: &str, is_whole: bool) {
    let (request, grid) = (&shot.request, &change.screen.grid);
    print_line("");
    let Some(Mismatch { stored, cells, report, .. }) = &change.mismatch else {
        print_whole("new", grid);
        return print_line(&format!("{count}: {}: snapshot {} is new", request.location, request.name));
    };
    if is_whole || stored.grid.size() != grid.size() {
        print_whole("stored", &stored.grid);
        print_whole("new", grid);
    } else {
        let rows = Vec::from_iter(BTreeSet::from_iter(cells.iter().map(|cell| cell / grid.columns)));
        for rows in rows.chunk_by(|one, next| one + 1 == *next) {
            let (first, last) = (rows[0], rows[rows.len() - 1]);
            let place = if first == last {
                format!("row {}", first + 1)
            } else {
                format!("rows {} to {}", first + 1, last + 1)
            };
            print_rows(&format!("{place}, stored"), &stored.grid, first..last + 1, &BTreeSet::new());
            print_rows(&format!("{place}, new"), grid, first..last + 1, cells);
        }
    }
    print_line(&format!("{count}: {}: snapshot {} differs", request.location, request.name));
    print_line(report.lines().next().unwrap_or_default());
    print_line(&format!("  see {} and {}", request.path(ACTUAL).display(), request.path(DIFF).display()));
}

fn print_whole(title: &str, grid: &Grid) {
    print_rows(title, grid, 0..grid.size().1, &BTreeSet::new());
}

/// Prints the rows at the screen's width, with a `^` under each marked cell.
fn print_rows(title: &str, grid: &Grid, rows: Range<usize>, marked: &BTreeSet<usize>) {
    let has_colour =
        io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    print_line(&format!("{:─<1$}", format!("── {title} "), grid.columns));
    for row in rows {
        let cells = &grid.cells[row * grid.columns..][..grid.columns];
        let mut line = String::new();
        for run in cells.chunk_by(|one, next| one.attribute == next.attribute) {
            if has_colour {
                line += &CellStyle::standard(run[0].attribute & 0x0F, run[0].attribute >> 4).sequence();
            }
            // No glyph of the code page is a control code.
            line.extend(run.iter().map(|cell| cp437::to_char(cell.character)));
        }
        record_write_result(writeln!(io::stdout(), "{line}{}", if has_colour { PLAIN } else { "" }));
        let mark = |column: usize| if marked.contains(&(row * grid.columns + column)) { '^' } else { ' ' };
        let marks: String = (0..grid.columns).map(mark).collect();
        if marks.contains('^') {
            print_line(marks.trim_end());
        }
    }
}
