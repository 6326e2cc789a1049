//! The command line editor. It uses only Backspace to move the cursor, so it works on any terminal.

use super::console::{PROMPT_CODES, stream_bytes};
use super::keys::is_break;
use super::syntax::MAX_LINE;
use super::{Shell, ShellResult, Stop};
use crate::cp437;
use crate::dos::ansi::{Parser, Token};
use crate::pc::Key;
use crate::pc::editor::{Edit, LineEditor};

const HISTORY_SIZE: usize = 100;
/// After a prompt that leaves less room than this, the line gets a row of its own.
const MIN_WIDTH: usize = 20;
const BACKSPACE: u8 = 0x08;

/// A line that is too long for its row scrolls horizontally.
struct Line {
    editor: LineEditor,
    width: usize,
    /// The first character in view.
    first: usize,
    /// What the console shows, and where its cursor is in that.
    shown: Vec<u8>,
    shown_cursor: usize,
}

impl Line {
    fn new(width: usize) -> Self {
        Self { editor: LineEditor::new(MAX_LINE), width, first: 0, shown: Vec::new(), shown_cursor: 0 }
    }

    fn edit(&mut self, key: Key) {
        let edit = match key {
            Key::Char(glyph) => Edit::Type(glyph),
            Key::Tab => Edit::Type(' '),
            Key::Backspace => Edit::Backspace,
            Key::Delete => Edit::Delete,
            Key::Left | Key::Ctrl('B') => Edit::Left,
            Key::Right | Key::Ctrl('F' | 'L') => Edit::Right,
            Key::Home | Key::Ctrl('A') => Edit::Home,
            Key::End | Key::Ctrl('E') => Edit::End,
            Key::Insert => Edit::ToggleOverwrite,
            Key::Escape | Key::Ctrl('U') => Edit::Clear,
            _ => return,
        };
        self.editor.apply(edit);
    }

    /// The bytes that bring the console up to date.
    fn redraw(&mut self) -> Vec<u8> {
        if !(self.first..=self.first + self.width).contains(&self.editor.cursor()) {
            self.first = self.editor.cursor().saturating_sub(self.width / 2);
        }
        if self.editor.length() <= self.width {
            self.first = 0;
        }
        let in_view: String = self.editor.text().chars().skip(self.first).take(self.width).collect();
        let mut view = cp437::encode(&in_view);
        view.resize(view.len().max(self.shown.len()), b' ');
        let cursor = self.editor.cursor() - self.first;
        let differs = |&at: &usize| self.shown.get(at) != Some(&view[at]);
        let start = (0..view.len()).find(differs).unwrap_or(view.len()).min(self.shown_cursor).min(cursor);
        let end = (0..view.len()).rfind(differs).map_or(0, |last| last + 1).max(cursor);
        let bytes =
            [&vec![BACKSPACE; self.shown_cursor - start], &view[start..end], &vec![BACKSPACE; end - cursor]]
                .concat();
        self.shown = view;
        self.shown_cursor = cursor;
        bytes
    }

    /// The bytes that display the whole line, on as many rows as it takes.
    fn finish(&self) -> Vec<u8> {
        if self.editor.length() <= self.width {
            return Vec::new();
        }
        [vec![BACKSPACE; self.shown_cursor], cp437::encode(self.editor.text())].concat()
    }
}

impl Shell {
    /// `None` at the end of the input.
    pub(super) async fn read_command(&mut self) -> ShellResult<Option<String>> {
        let has_user = !self.pc.is_batch();
        if self.pc.has_screen() {
            self.restore_screen();
            self.pc.board().bios().show_cursor(true);
        }
        let prompt = if self.echoes && has_user { format!("\n{}", self.prompt()) } else { String::new() };
        let line = match self.read_line(&prompt, false).await {
            Err(Stop::Break) => Some(String::new()),
            line => line?,
        };
        if let Some(line) =
            line.as_ref().filter(|&line| !line.trim().is_empty() && self.history.last() != Some(line))
        {
            self.history.push(line.clone());
            self.history.drain(..self.history.len().saturating_sub(HISTORY_SIZE));
        }
        Ok(line)
    }

    /// `None` at the end of the input. In the text of a file, Ctrl+Z or F6 ends the line with that mark.
    pub(super) async fn read_line(&mut self, prompt: &str, is_for_file: bool) -> ShellResult<Option<String>> {
        if self.pc.is_batch() {
            return self.read_plain_line(false).await;
        }
        // COPY CON FILE >NUL still shows what is typed.
        if !self.is_input_redirected() && (is_for_file || !self.is_output_redirected()) {
            return self.edit_line(prompt, is_for_file).await.ok_or(Stop::Break).map(Some);
        }
        self.write(&stream_bytes(prompt)).await?;
        self.read_plain_line(true).await
    }

    /// An overlong line is kept just over the limit, so that it is rejected instead of run in part.
    async fn read_plain_line(&mut self, echoes: bool) -> ShellResult<Option<String>> {
        let mut line = String::new();
        loop {
            let key = self.key().await;
            let echo = match key {
                None if line.is_empty() => return Ok(None),
                None | Some(Key::Enter) => "\n".into(),
                Some(key) if echoes && is_break(key) => {
                    return self.print("^C\n").await.and(Err(Stop::Break));
                }
                Some(_) if line.len() > MAX_LINE => continue,
                Some(Key::Backspace) if echoes && line.pop().is_some() => "\x08 \x08".into(),
                Some(key @ (Key::Char(_) | Key::Tab)) => {
                    let glyph = if let Key::Char(glyph) = key { glyph } else { ' ' };
                    line.push(glyph);
                    glyph.to_string()
                }
                Some(_) => continue,
            };
            let bytes = stream_bytes(&echo);
            if echoes && !self.capture(&bytes).await? {
                self.pc.write(&bytes).await;
            }
            if matches!(key, None | Some(Key::Enter)) {
                return Ok(Some(line));
            }
        }
    }

    /// Returns the column in which the prompt ends.
    async fn show_prompt(&self, prompt: &str) -> usize {
        if !prompt.contains(PROMPT_CODES) {
            self.pc.print(prompt).await;
            return prompt.rsplit('\n').next().unwrap_or_default().chars().count();
        }
        let bytes = stream_bytes(prompt);
        self.pc.write(&bytes).await;
        self.pc.end_sequence();
        if self.pc.has_screen() {
            return self.pc.board().bios().active_cursor().column.into();
        }
        let mut parser = Parser::default();
        bytes.into_iter().fold(0, |column: usize, byte| match parser.feed(byte) {
            Some(Token::Byte(b'\r' | b'\n')) => 0,
            Some(Token::Byte(BACKSPACE)) => column.saturating_sub(1),
            Some(Token::Byte(_)) => column + 1,
            _ => column,
        })
    }

    /// `None` after Ctrl+C.
    async fn edit_line(&mut self, prompt: &str, is_for_file: bool) -> Option<String> {
        let taken = self.show_prompt(prompt).await;
        let columns = self.page_size().0;
        let is_cramped = taken + MIN_WIDTH >= columns;
        if is_cramped {
            self.pc.print("\n").await;
        }
        let mut line = Line::new(columns - 1 - if is_cramped { 0 } else { taken });
        let mut recalled = self.history.len();
        let (echo, ending) = loop {
            // Ctrl+K, Ctrl+J and Ctrl+L are the arrows of an ADM-3A.
            let wanted = match self.key().await? {
                Key::Enter => break ("\n", Some("")),
                Key::Ctrl('Z') | Key::Function(6) if is_for_file => break ("^Z\n", Some("\x1a")),
                key if is_break(key) => break ("^C\n", None),
                Key::Up | Key::Function(3) | Key::Ctrl('P' | 'K') => recalled.saturating_sub(1),
                Key::Down | Key::Ctrl('N' | 'J' | 'V') => self.history.len().min(recalled + 1),
                key => {
                    line.edit(key);
                    recalled
                }
            };
            if wanted != recalled {
                recalled = wanted;
                line.editor.set(self.history.get(recalled).map_or("", String::as_str));
            }
            self.pc.write(&line.redraw()).await;
        };
        line.edit(Key::End);
        self.pc.write(&[line.redraw(), line.finish()].concat()).await;
        self.pc.print(echo).await;
        ending.map(|ending| line.editor.text().to_owned() + ending)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pc::Random;

    #[test]
    fn the_row_always_shows_the_text_round_the_cursor() {
        use Key::{Backspace, Char, Delete, End, Home, Insert, Left, Right};
        let mut random = Random::new(1);
        let mut line = Line::new(8);
        let (mut row, mut column) = ([b' '; 8], 0);
        for _ in 0..5_000 {
            let letter = Char(char::from(b'a' + random.below(26) as u8));
            let keys = [letter, letter, letter, Backspace, Backspace, Delete, Left, Right, Home, End, Insert];
            line.edit(if random.below(200) == 0 { Key::Escape } else { *random.pick(&keys).unwrap() });
            for byte in line.redraw() {
                if byte == BACKSPACE {
                    column -= 1;
                } else {
                    row[column] = byte;
                    column += 1;
                }
            }
            assert_eq!(row, format!("{:8.8}", &line.editor.text()[line.first..]).as_bytes());
            assert_eq!(line.first + column, line.editor.cursor());
        }
    }
}
