//! The output buffer of one terminal.

use crate::cp437;

const TAB_WIDTH: usize = 8;
const BELLS: &[u8] = b"\x07\x07\x07\x07";

#[derive(Default)]
pub struct Output {
    pub bytes: Vec<u8>,
    column: usize,
    /// The last line that was ended had nothing on it.
    follows_blank: bool,
}

impl Output {
    /// Of all control characters, only line ends and tabs have an effect.
    pub fn put(&mut self, text: &str) {
        for glyph in text.chars() {
            match glyph {
                '\n' => {
                    self.bytes.extend(b"\r\n");
                    self.follows_blank = self.column == 0;
                    self.column = 0;
                }
                '\t' => self.put(&" ".repeat(TAB_WIDTH - self.column % TAB_WIDTH)),
                _ if glyph.is_control() => {}
                _ => {
                    self.bytes.push(cp437::printable(glyph).unwrap_or(b'?'));
                    self.column += 1;
                }
            }
        }
    }

    pub fn line(&mut self, text: &str) {
        self.put(text);
        self.put("\n");
    }

    /// Starts a new line, but never makes two blank ones in a row.
    pub fn gap(&mut self) {
        if self.column > 0 || !self.follows_blank {
            self.put("\n");
        }
    }

    /// A line after a blank one.
    pub fn paragraph(&mut self, text: &str) {
        self.gap();
        self.line(text);
    }

    /// Ends the line, if anything is on it.
    pub fn finish_line(&mut self) {
        if self.column > 0 {
            self.put("\n");
        }
    }

    pub fn column(&self) -> usize {
        self.column
    }

    pub fn ring(&mut self) {
        self.bytes.extend(BELLS);
    }

    /// Erases the last `count` characters with backspaces.
    pub fn erase(&mut self, count: usize) {
        self.bytes.extend(b"\x08 \x08".repeat(count));
        self.column = self.column.saturating_sub(count);
    }

    /// Sends a CR and the terminal's code for erasing the line.
    pub fn restart_line(&mut self, erase_code: &[u8]) {
        self.bytes.push(b'\r');
        self.bytes.extend(erase_code);
        self.column = 0;
    }
}
