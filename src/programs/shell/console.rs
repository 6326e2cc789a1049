//! The shell's output, and the commands that only print.

use super::keys::is_break;
use super::redirect::device;
use super::{Shell, ShellResult, fail, wildcard};
use crate::dos::ansi::{Parser, Token};
use crate::dos::kernel::{Device, STANDARD_ERROR};
use crate::hardware::video::COLUMNS;
use crate::pc::Key;
use crate::programs::type_file::{console_bytes, prepare_screen};
use crate::terminal::database;
use crate::terminal::display::Display;
use crate::{Error, cp437};

/// A page leaves room for its prompt on a terminal of 24 rows.
const PAGE_ROWS: usize = 23;
const MORE_PROMPT: &str = "-- More --";
/// Output is sent in pieces, between which Ctrl+C can stop it.
const CHUNK_SIZE: usize = 256;
/// A prompt that contains one of these is written as raw bytes.
pub const PROMPT_CODES: [char; 3] = ['\x1b', '\x08', '\x07'];

/// Encodes text for a file. Control codes other than line ends are replaced.
pub fn file_bytes(text: &str) -> Vec<u8> {
    text.split('\n').map(cp437::encode).collect::<Vec<_>>().join(&b"\r\n"[..])
}

/// Encodes text, keeping its control codes.
pub fn stream_bytes(text: &str) -> Vec<u8> {
    text.replace('\n', "\r\n").chars().filter_map(cp437::stream_byte).collect()
}

impl Shell {
    /// Prints text, in which no control character but `\n` has any effect.
    pub(super) async fn print(&mut self, text: &str) -> ShellResult {
        for line in text.split_inclusive('\n') {
            let body = line.trim_end_matches('\n');
            let mut bytes = body.split('\t').map(cp437::encode).collect::<Vec<_>>().join(&b'\t');
            bytes.extend(line.ends_with('\n').then_some(b"\r\n").into_iter().flatten());
            if !self.capture(&bytes).await? {
                self.pc.print(line).await;
                self.check_break().await?;
            }
        }
        Ok(())
    }

    /// Sends bytes as they are, escape sequences included.
    pub(super) async fn write(&mut self, bytes: &[u8]) -> ShellResult {
        if !self.capture(bytes).await? {
            for piece in bytes.chunks(CHUNK_SIZE) {
                self.pc.write(piece).await;
                // The reply to a cursor position request in a file must not become input at the prompt.
                self.pc.take_replies();
                self.check_break().await?;
            }
        }
        Ok(())
    }

    pub(super) async fn report_error(&mut self, error: &Error) {
        self.failure = Some(error.status());
        if !self.has_run_binary {
            self.error_level = error.status();
        }
        let text = format!("{error}\n");
        if self.pc.is_redirected(STANDARD_ERROR) {
            self.pc.write_handle(STANDARD_ERROR, &file_bytes(&text)).await.ok();
        } else {
            self.pc.report(&text).await;
        }
    }

    pub(super) async fn pause(&mut self) -> ShellResult {
        match self.ask("Press any key to continue . . .").await? {
            Some(_) => self.print("\n").await,
            None => Ok(()),
        }
    }

    pub(super) async fn clear_screen(&mut self) -> ShellResult {
        match self.pc.terminal() {
            _ if self.is_output_redirected() => Ok(()),
            Some(_) => {
                Display::open(&self.pc, database::current(&self.pc)?).close().await;
                Ok(())
            }
            None => self.write(b"\x1b[2J").await,
        }
    }

    pub(super) async fn echo(&mut self, rest: &str) -> ShellResult {
        // One character separates the command from its text: a space, or the dot of `ECHO.`
        let text = rest.char_indices().nth(1).map_or("", |(at, _)| &rest[at..]);
        let has_own_codes = self.batches.last().is_some_and(|batch| batch.line().contains(['\x1b', '\x07']));
        match rest.trim().to_uppercase().as_str() {
            "" => return self.print(if self.echoes { "ECHO is on\n" } else { "ECHO is off\n" }).await,
            "ON" => self.echoes = true,
            "OFF" => self.echoes = false,
            // Escapes and the bell work if they are in the batch file's own line, but not from an argument.
            _ if has_own_codes => {
                self.write(&stream_bytes(&format!("{text}\n"))).await?;
                self.pc.end_sequence();
            }
            _ => self.print(&format!("{text}\n")).await?,
        }
        Ok(())
    }

    pub(super) async fn type_files(&mut self, patterns: &[String]) -> ShellResult {
        if patterns.is_empty() {
            return fail("name a file: TYPE FILE");
        }
        self.show_files(patterns, false).await
    }

    pub(super) async fn more(&mut self, patterns: &[String]) -> ShellResult {
        if !patterns.is_empty() {
            return self.show_files(patterns, true).await;
        }
        match self.take_input().await? {
            Some(input) => self.page(&console_bytes(&input)).await,
            None => fail("name a file: MORE FILE"),
        }
    }

    async fn show_files(&mut self, patterns: &[String], in_pages: bool) -> ShellResult {
        for pattern in patterns.iter().filter(|pattern| device(pattern) != Some(Device::Nothing)) {
            let paths = wildcard::files(&mut self.pc.drive(), pattern)?;
            for path in paths {
                let file = self.pc.drive().read(&path)?;
                if !self.is_output_redirected() {
                    prepare_screen(&self.pc, &path, &file)?;
                }
                let bytes = console_bytes(&file);
                if in_pages { self.page(&bytes).await } else { self.write(&bytes).await }?;
                self.pc.end_sequence();
            }
        }
        Ok(())
    }

    /// Columns and rows.
    pub(super) fn page_size(&self) -> (usize, usize) {
        if !self.pc.has_screen() {
            return (COLUMNS, PAGE_ROWS);
        }
        let last_row = usize::from(self.pc.board().bios().last_row());
        (self.screen_columns(), last_row.saturating_sub(1).max(1))
    }

    /// Pauses after each screenful. Enter then shows one more row, and Q or Esc stops.
    pub(super) async fn page(&mut self, bytes: &[u8]) -> ShellResult {
        if self.is_output_redirected() || self.pc.is_batch() {
            return self.write(bytes).await;
        }
        let (columns, page_rows) = self.page_size();
        let mut rows_left = page_rows;
        for row in rows(bytes, columns) {
            if rows_left == 0 {
                // The text may have come through a pipe, but the answer comes from the keyboard.
                self.pc.print(MORE_PROMPT).await;
                self.steps = 0;
                let answer = self.console_key().await;
                if answer.is_some_and(is_break) {
                    return self.interrupt().await;
                }
                self.write(format!("\r{}\r", " ".repeat(MORE_PROMPT.len())).as_bytes()).await?;
                rows_left = match answer {
                    Some(Key::Escape | Key::Char('q' | 'Q')) => break,
                    Some(Key::Enter) => 1,
                    _ => page_rows,
                };
            }
            self.write(row).await?;
            rows_left -= 1;
        }
        Ok(())
    }
}

/// Splits after each line feed, and where the screen would wrap.
fn rows(bytes: &[u8], columns: usize) -> impl Iterator<Item = &[u8]> {
    let (mut parser, mut column) = (Parser::default(), 0);
    bytes.split_inclusive(move |&byte| {
        column = match parser.feed(byte) {
            Some(Token::Byte(b'\n')) => columns,
            Some(Token::Byte(b'\r')) => 0,
            Some(Token::Byte(b'\t')) => (column + 1usize).next_multiple_of(8),
            Some(Token::Byte(_)) => column + 1,
            _ => column,
        };
        let is_full = column >= columns;
        column %= columns;
        is_full
    })
}
