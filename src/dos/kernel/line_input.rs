//! Reading a line with DOS's editing keys, which copy from the line before: the template.

use super::console::CONTROL_C;
use super::streams::{STANDARD_INPUT, STANDARD_OUTPUT};
use super::{CallError, CallResult, Dos};
use crate::text::END_OF_FILE;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The longest line that a cooked read from CON returns, without its CR and LF.
const MAX_COOKED_LINE: usize = 127;
const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const ESCAPE: u8 = 0x1B;
const DELETE_CHARACTER: u8 = 0x7F;

// Scan codes.
const F1: u8 = 0x3B;
const F2: u8 = 0x3C;
const F3: u8 = 0x3D;
const F4: u8 = 0x3E;
const F5: u8 = 0x3F;
const F6: u8 = 0x40;
const LEFT: u8 = 0x4B;
const RIGHT: u8 = 0x4D;
const INSERT: u8 = 0x52;
const DELETE: u8 = 0x53;

/// What the next byte means.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Expecting {
    #[default]
    Character,
    ScanCode,
    /// After F2 and F4: the character up to which the template is copied, or skipped.
    Goal {
        copies: bool,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Editor {
    text: Vec<u8>,
    /// The columns that each character of the text has taken.
    widths: Vec<u8>,
    limit: usize,
    template: Vec<u8>,
    /// The position in the template.
    passed: usize,
    inserts: bool,
    expecting: Expecting,
    echo: Vec<u8>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LineInput {
    editor: Editor,
    /// Whether the last line from a file ended in a CR, whose LF is still to come.
    follows_return: bool,
    /// The unread rest of the last line from CON, and that whole line as the next template.
    cooked: VecDeque<u8>,
    cooked_template: Vec<u8>,
}

impl LineInput {
    pub fn is_valid(&self) -> bool {
        let Editor { text, limit, passed, .. } = &self.editor;
        text.len() <= *limit && *passed < usize::MAX / 2
    }
}

impl Editor {
    fn append(&mut self, byte: u8) {
        if self.text.len() >= self.limit {
            return self.echo.push(BELL);
        }
        let column: usize = self.widths.iter().copied().map(usize::from).sum();
        let shown = match byte {
            b'\t' => vec![b' '; 8 - column % 8],
            ..b' ' => vec![b'^', byte + b'@'],
            _ => vec![byte],
        };
        self.text.push(byte);
        self.widths.push(shown.len() as u8);
        self.echo.extend(shown);
    }

    fn erase(&mut self) {
        self.text.pop();
        let width = self.widths.pop().unwrap_or(0);
        self.echo.extend([BACKSPACE, b' ', BACKSPACE].repeat(width.into()));
        if !self.inserts {
            self.passed = self.passed.saturating_sub(1);
        }
    }

    fn copy(&mut self, count: usize) {
        self.inserts = false;
        for _ in 0..count.min(self.limit - self.text.len()) {
            let Some(&byte) = self.template.get(self.passed) else { break };
            self.passed += 1;
            self.append(byte);
        }
    }

    fn start_again(&mut self, mark: u8) {
        self.echo.extend([mark, b'\r', b'\n']);
        self.text.clear();
        self.widths.clear();
        self.passed = 0;
    }

    fn take_scan_code(&mut self, code: u8) {
        match code {
            F1 | RIGHT => self.copy(1),
            F2 | F4 => self.expecting = Expecting::Goal { copies: code == F2 },
            F3 => self.copy(usize::MAX),
            F5 => {
                self.template = self.text.clone();
                self.start_again(b'@');
            }
            F6 => self.append(END_OF_FILE),
            LEFT => self.erase(),
            INSERT => self.inserts = !self.inserts,
            DELETE => self.passed += 1,
            _ => {}
        }
    }

    /// Returns whether the line is complete.
    fn take(&mut self, byte: u8) -> bool {
        match (std::mem::take(&mut self.expecting), byte) {
            (Expecting::ScanCode, _) => self.take_scan_code(byte),
            (_, 0) => self.expecting = Expecting::ScanCode,
            (Expecting::Goal { copies }, _) => {
                let distance = self.template.iter().skip(self.passed + 1).position(|&known| known == byte);
                match distance {
                    Some(distance) if copies => self.copy(distance + 1),
                    Some(distance) => self.passed += distance + 1,
                    None => {}
                }
            }
            (_, b'\r') => {
                self.echo.push(b'\r');
                return true;
            }
            (_, b'\n') => self.echo.extend(b"\r\n"),
            (_, BACKSPACE | DELETE_CHARACTER) => self.erase(),
            (_, ESCAPE) => self.start_again(b'\\'),
            _ => {
                self.passed += usize::from(!self.inserts);
                self.append(byte);
            }
        }
        false
    }
}

impl Dos<'_> {
    /// Reads from standard input and echoes to standard output, or with `is_console` from and to CON.
    pub(super) fn read_line(
        &mut self,
        limit: usize,
        template: &[u8],
        is_console: bool,
    ) -> CallResult<Vec<u8>> {
        if !self.kernel.is_retry {
            self.kernel.line.editor = Editor { limit, template: template.to_vec(), ..Editor::default() };
        }
        let is_file = !is_console && !self.is_console(STANDARD_INPUT);
        loop {
            let mut byte = if is_console { self.read_console()? } else { self.read_character()? };
            let line = &mut self.kernel.line;
            if byte == CONTROL_C && line.editor.expecting != Expecting::ScanCode {
                return Err(CallError::Break);
            }
            if is_file {
                let follows_return = std::mem::replace(&mut line.follows_return, byte == b'\r');
                match byte {
                    b'\n' if follows_return => continue,
                    b'\n' => byte = b'\r',
                    // The last line of a file may have no line end.
                    END_OF_FILE if self.kernel.ends_met > 0 && !line.editor.text.is_empty() => byte = b'\r',
                    END_OF_FILE if self.kernel.ends_met > 0 => continue,
                    _ => {}
                }
            }
            let is_complete = line.editor.take(byte);
            let echo = std::mem::take(&mut line.editor.echo);
            if is_console {
                self.write_console(&echo);
            } else {
                self.print(STANDARD_OUTPUT, &echo)?;
            }
            if is_complete {
                return Ok(std::mem::take(&mut self.kernel.line.editor).text);
            }
        }
    }

    /// A read from CON in cooked mode, which returns one line at a time. Ctrl+Z ends the input.
    pub(super) fn read_cooked(&mut self, most: usize) -> CallResult<Vec<u8>> {
        if self.kernel.line.cooked.is_empty() && most > 0 {
            let text = self.read_line(MAX_COOKED_LINE, &self.kernel.line.cooked_template.clone(), true)?;
            self.write_console(b"\n");
            let line = &mut self.kernel.line;
            match text.iter().position(|&byte| byte == END_OF_FILE) {
                Some(end) => line.cooked.extend(&text[..end]),
                None => line.cooked.extend(text.iter().chain(b"\r\n")),
            }
            line.cooked_template = text;
        }
        let cooked = &mut self.kernel.line.cooked;
        Ok(cooked.drain(..most.min(cooked.len())).collect())
    }
}
