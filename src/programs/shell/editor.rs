//! The command line while it is typed. It needs only Backspace of the console, so any terminal will do.

use super::Shell;
use super::console::is_break;
use super::syntax::LONGEST_LINE;
use crate::cp437;
use crate::hardware::video::COLUMNS;
use crate::pc::Key;
use crate::pc::editor::{Edit, LineEditor};

const HISTORY_SIZE: usize = 100;
/// After a prompt that leaves less room than this, the line gets a row of its own.
const NARROWEST: usize = 20;
const BACKSPACE: u8 = 0x08;

/// A line that is too long for its row slides sideways.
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
        Self { editor: LineEditor::new(LONGEST_LINE), width, first: 0, shown: Vec::new(), shown_cursor: 0 }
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
        (self.shown, self.shown_cursor) = (view, cursor);
        bytes
    }

    /// The bytes that leave the whole line on show, on as many rows as it takes.
    fn finish(&self) -> Vec<u8> {
        if self.editor.length() <= self.width {
            return Vec::new();
        }
        [vec![BACKSPACE; self.shown_cursor], cp437::encode(self.editor.text())].concat()
    }
}

impl Shell {
    /// `None` at the end of a batch job's input.
    pub(super) async fn read_command(&mut self) -> Option<String> {
        if self.pc.is_batch() {
            return self.read_unseen().await;
        }
        if self.pc.has_screen() {
            self.pc.board().bios().show_cursor(true);
        }
        let prompt = if self.echoes { format!("\n{}", self.prompt()) } else { String::new() };
        let line = self.edit_line(&prompt, false).await.unwrap_or_default();
        if !line.trim().is_empty() && self.history.last() != Some(&line) {
            self.history.push(line.clone());
            self.history.drain(..self.history.len().saturating_sub(HISTORY_SIZE));
        }
        Some(line)
    }

    /// A line of a batch job's input. One that is too long stays too long, and so is refused, not run in part.
    pub(super) async fn read_unseen(&mut self) -> Option<String> {
        let mut line = String::new();
        loop {
            match self.key().await {
                None => return Some(line).filter(|line| !line.is_empty()),
                Some(Key::Enter) => return Some(line),
                Some(_) if line.len() > LONGEST_LINE => {}
                Some(Key::Char(glyph)) => line.push(glyph),
                Some(Key::Tab) => line.push(' '),
                Some(_) => {}
            }
        }
    }

    /// `None` after Ctrl+C. In the text of a file, Ctrl+Z or F6 ends the line with the end-of-file mark.
    pub(super) async fn edit_line(&mut self, prompt: &str, is_for_file: bool) -> Option<String> {
        let taken = prompt.rsplit('\n').next().unwrap_or_default().chars().count();
        let is_cramped = taken + NARROWEST >= COLUMNS;
        self.pc.print(&format!("{prompt}{}", if is_cramped { "\n" } else { "" })).await;
        let mut line = Line::new(COLUMNS - 1 - if is_cramped { 0 } else { taken });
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
                    (row[column], column) = (byte, column + 1);
                }
            }
            assert_eq!(row, format!("{:8.8}", &line.editor.text()[line.first..]).as_bytes());
            assert_eq!(line.first + column, line.editor.cursor());
        }
    }
}
