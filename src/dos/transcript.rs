//! Converts a batch job's BIOS screen output to a stream of text.

use crate::bios::Position;

const NEW_LINE: &[u8] = b"\r\n";
const MAX_RUN: u16 = 80;

#[derive(Default)]
pub struct Transcript {
    /// The cell that follows the text so far.
    end: Position,
    /// A program that wants colour writes a cell, and then the same character again to move the cursor.
    unconfirmed: Option<u8>,
}

impl Transcript {
    /// The text for `count` equal cells at the cursor. Blanks count only as gaps between other characters.
    pub fn cells(&mut self, cursor: Position, character: u8, count: u16) -> Vec<u8> {
        self.unconfirmed = None;
        if character <= b' ' {
            return Vec::new();
        }
        let mut text = Vec::new();
        if self.end.column > 0 && (cursor.row != self.end.row || cursor.column < self.end.column) {
            text.extend(NEW_LINE);
            self.end.column = 0;
        }
        let count = count.min(MAX_RUN) as u8;
        text.extend(vec![b' '; usize::from(cursor.column - self.end.column)]);
        text.extend(vec![character; usize::from(count)]);
        self.end = Position { row: cursor.row, column: cursor.column.saturating_add(count) };
        self.unconfirmed = Some(character);
        text
    }

    pub fn note_move(&mut self) {
        self.unconfirmed = None;
    }

    /// The text for characters that have left the cursor at `cursor`.
    pub fn teletype(&mut self, cursor: Position, mut characters: Vec<u8>) -> Vec<u8> {
        self.end = cursor;
        if self.unconfirmed.take().is_some_and(|written| characters == [written]) {
            characters.clear();
        }
        characters
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(row: u8, column: u8) -> Position {
        Position { row, column }
    }

    #[test]
    fn cells_keep_their_gaps_and_rows() {
        let mut transcript = Transcript::default();
        let cells = [(at(3, 0), b' ', 2_000), (at(3, 0), b'a', 1), (at(3, 3), b'b', 1), (at(4, 1), b'-', 3)];
        let text = cells.map(|(cursor, character, count)| transcript.cells(cursor, character, count));
        assert_eq!(text.concat(), b"a  b\r\n ---");
    }

    #[test]
    fn a_character_that_is_coloured_and_then_typed_counts_once() {
        let (mut transcript, mut text) = (Transcript::default(), Vec::new());
        for (column, character) in (0..).zip(*b"oo h") {
            text.extend(transcript.cells(at(0, column), character, 1));
            text.extend(transcript.teletype(at(0, column + 1), vec![character]));
        }
        assert_eq!(text, b"oo h");
    }
}
