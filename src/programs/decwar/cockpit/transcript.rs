//! All that the teletype would have printed, as lines that can be laid out at any width.

use crate::cp437;
use crate::hardware::video::COLUMNS;
use std::collections::VecDeque;
use std::ops::Range;

const REMEMBERED_LINES: usize = 2_000;
/// The rest of a longer line is dropped.
const LONGEST_LINE: usize = 1_000;
const BACKSPACE: u8 = 0x08;
const INDENT: &str = "  ";
/// A battle report is broken before this word if possible.
const REPORT_VERB: [char; 7] = [' ', 'm', 'a', 'k', 'e', 's', ' '];
const FOLD_MARK: &str = "[PgUp shows that again.]";

#[derive(Default)]
struct Line {
    text: String,
    /// The line was shown in the pager, so the narrow dialogue leaves it out.
    is_folded: bool,
}

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Line>,
    current: Line,
    /// A CR was printed, so the next character replaces the line.
    has_returned: bool,
    bytes_fed: usize,
    /// The lines that hold these bytes are folded. The range counts from the first byte ever fed.
    fold: Range<usize>,
}

/// Breaks a line at spaces where it can, and indents what it carries over. Runs of spaces inside a row stay.
pub fn break_line(line: &str, width: usize) -> Vec<String> {
    let (mut rows, mut rest): (Vec<String>, Vec<char>) = (Vec::new(), line.chars().collect());
    while rest.len() > width {
        let mut places = (INDENT.len() + 1..=width).rev();
        let verb = places.clone().find(|&index| rest[index..].starts_with(&REPORT_VERB));
        let space = verb.or_else(|| places.find(|&index| rest[index] == ' '));
        rows.push(rest.drain(..space.unwrap_or(width)).collect());
        rest = INDENT.chars().chain(rest.into_iter().skip_while(|&glyph| glyph == ' ')).collect();
    }
    rows.push(rest.into_iter().collect());
    rows
}

impl Transcript {
    pub fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.current.is_folded |= self.fold.contains(&self.bytes_fed);
            self.bytes_fed += 1;
            match byte {
                b'\r' => self.has_returned = true,
                b'\n' => self.end_line(),
                BACKSPACE => drop(self.current.text.pop()),
                _ if byte.is_ascii_control() => {}
                _ => self.put(cp437::to_char(byte)),
            }
        }
    }

    fn put(&mut self, glyph: char) {
        if std::mem::take(&mut self.has_returned) {
            self.current.text.clear();
        }
        if self.current.text.len() < LONGEST_LINE {
            self.current.text.push(glyph);
        }
    }

    fn end_line(&mut self) {
        if self.lines.len() == REMEMBERED_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(std::mem::take(&mut self.current));
        self.has_returned = false;
    }

    /// Folds the lines that hold these bytes. The range counts from the next byte to be fed.
    pub fn fold(&mut self, bytes: Range<usize>) {
        self.fold = self.bytes_fed + bytes.start..self.bytes_fed + bytes.end;
    }

    pub fn has_fold(&self) -> bool {
        self.lines.iter().any(|line| line.is_folded)
    }

    /// The line that the cursor is on, unless it is folded.
    pub fn prompt(&self) -> &str {
        if self.current.is_folded { "" } else { &self.current.text }
    }

    /// Every row at `width`, with nothing folded.
    pub fn all_rows(&self, width: usize) -> Vec<String> {
        self.lines.iter().chain([&self.current]).flat_map(|line| break_line(&line.text, width)).collect()
    }

    /// The last `height` rows at `width`. The last row leaves room for the cursor.
    pub fn last_rows(&self, width: usize, height: usize, folds: bool) -> Vec<String> {
        let mut rows = VecDeque::from(break_line(self.prompt(), width - 1));
        let mut is_in_fold = false;
        for line in self.lines.iter().rev() {
            if rows.len() >= height {
                break;
            }
            let was_in_fold = std::mem::replace(&mut is_in_fold, folds && line.is_folded);
            if !is_in_fold {
                let text = line.text.trim_end();
                // Prose keeps a one-column margin. A scan's rows end in digits, and need the last column.
                let margin =
                    usize::from(width < COLUMNS && !text.ends_with(|glyph: char| glyph.is_ascii_digit()));
                for row in break_line(text, width - margin).into_iter().rev() {
                    rows.push_front(row);
                }
            } else if !was_in_fold {
                rows.push_front(FOLD_MARK.into());
            }
        }
        rows.split_off(rows.len().saturating_sub(height)).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_breaks_at_a_space_or_else_at_the_edge() {
        assert_eq!(break_line("one  two three", 8), ["one  two", "  three"]);
        assert_eq!(break_line("abcdefghijklm", 6), ["abcdef", "  ghij", "  klm"]);
        assert_eq!(break_line("Wolf makes a hit on", 17), ["Wolf", "  makes a hit on"]);
        assert_eq!(break_line("", 6), [""]);
    }

    #[test]
    fn backspace_and_carriage_return_change_the_line() {
        let mut transcript = Transcript::default();
        transcript.feed(b"Time 9\rTime 8\r\n\x07> ab\x08 \x08c");
        assert_eq!(transcript.last_rows(20, 5, true), ["Time 8", "> ac"]);
        assert_eq!(transcript.last_rows(20, 1, true), ["> ac"]);
    }
}
