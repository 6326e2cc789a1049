//! A line of text being typed.

use super::ui::{BAR, SELECTED};
use crate::pc::editor::{Edit, LineEditor};
use crate::pc::{Canvas, Key};

#[derive(Clone, Default)]
pub struct Input {
    line: LineEditor,
    /// The first character typed replaces a prefilled text.
    is_prefilled: bool,
}

impl Input {
    pub fn prefilled(text: impl ToString) -> Self {
        let mut line = LineEditor::default();
        line.set(&text.to_string());
        Self { line, is_prefilled: true }
    }

    pub fn text(&self) -> &str {
        self.line.text()
    }

    pub fn edit(&mut self, key: Key, longest: usize) {
        let edit = match key {
            Key::Char(glyph) => Edit::Type(glyph),
            Key::Backspace => Edit::Backspace,
            Key::Delete => Edit::Clear,
            Key::Right | Key::End => Edit::End,
            _ => return,
        };
        if self.is_prefilled && matches!(edit, Edit::Type(_)) {
            self.line.apply(Edit::Clear);
        }
        self.is_prefilled = false;
        self.line.limit = longest;
        self.line.apply(edit);
    }

    /// Shows as much of the end as fits, and the cursor.
    pub fn draw(&self, canvas: &mut Canvas, row: usize, column: usize, width: usize) {
        let hidden = (self.line.length() + 1).saturating_sub(width);
        let shown: String = self.text().chars().skip(hidden).collect();
        canvas.fill(row, column, 1, width, ' ', BAR);
        let end = canvas.text(row, column, &shown, if self.is_prefilled { SELECTED } else { BAR });
        canvas.cursor(row, end);
    }
}
