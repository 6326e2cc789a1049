//! A line of text being typed.

use super::ui::{BAR, PICKED};
use crate::pc::{Canvas, Key};

#[derive(Clone, Default)]
pub struct Input {
    pub text: String,
    /// A text that is merely offered makes way for the first key typed.
    is_offered: bool,
}

impl Input {
    pub fn offering(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_offered: true }
    }

    pub fn edit(&mut self, key: Key, longest: usize) {
        match key {
            Key::Char(_) | Key::Delete if self.is_offered => self.text.clear(),
            Key::Delete => self.text.clear(),
            Key::Backspace => drop(self.text.pop()),
            Key::Char(_) | Key::Right | Key::End => {}
            _ => return,
        }
        self.is_offered = false;
        if let Key::Char(glyph) = key
            && self.text.chars().count() < longest
        {
            self.text.push(glyph);
        }
    }

    /// Shows as much of the end as fits, and the cursor.
    pub fn draw(&self, canvas: &mut Canvas, row: usize, column: usize, width: usize) {
        let hidden = (self.text.chars().count() + 1).saturating_sub(width);
        let shown: String = self.text.chars().skip(hidden).collect();
        canvas.fill(row, column, 1, width, ' ', BAR);
        let end = canvas.text(row, column, &shown, if self.is_offered { PICKED } else { BAR });
        canvas.cursor(row, end);
    }
}
