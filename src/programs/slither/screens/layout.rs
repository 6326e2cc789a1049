//! What every screen has: a status line, the wall, and a bottom line that names the keys.

use super::App;
use crate::cp437;
use crate::hardware::video::COLUMNS;
use crate::pc::Canvas;
use crate::programs::slither::rules::field::{FULL_HEIGHT, WIDTH};

/// The row of the top wall.
pub const FIELD_TOP: usize = 1;
/// The first row and column for text inside the wall.
pub const TOP: usize = FIELD_TOP + 1;
pub const LEFT: usize = 3;

/// Keys, each with what it does.
pub type Hints<'a> = &'a [(&'a str, &'a str)];

pub const PLAY: (&str, &str) = ("P", "Play a game");
pub const INSTRUCTIONS: (&str, &str) = ("I", "Instructions");
pub const SCOREBOARD: (&str, &str) = ("S", "Scoreboard");
pub const MORE: (&str, &str) = ("Space", "More");
pub const BACK: (&str, &str) = ("Esc", "Back");

impl App {
    /// The field's height, including the wall. It is the same on all screens of 24 rows or more.
    pub(super) fn field_height(&self) -> usize {
        FULL_HEIGHT.min(self.display.rows() - 2)
    }

    /// The rows inside the wall.
    pub(super) fn inner_rows(&self) -> usize {
        self.field_height() - 2
    }

    pub(super) fn is_short(&self) -> bool {
        self.field_height() < FULL_HEIGHT
    }

    /// The top row of a block of `rows` rows that is centred in the field.
    pub(super) fn centred(&self, rows: usize) -> usize {
        TOP + self.inner_rows().saturating_sub(rows) / 2
    }

    pub(super) fn bottom_row(&self) -> usize {
        self.display.rows() - 1
    }

    pub(super) fn frame(&self, title: &str, hints: Hints) -> Canvas {
        let (theme, mut canvas) = (&self.theme, Canvas::new(self.theme.background));
        let [.., wall] = theme.symbols.map(cp437::to_char);
        canvas.fill(FIELD_TOP, 0, self.field_height(), WIDTH, wall, theme.border);
        canvas.fill(TOP, 1, self.inner_rows(), WIDTH - 2, ' ', theme.background);
        canvas.fill(0, 0, 1, COLUMNS, ' ', theme.bar);
        let after_name = canvas.text(0, 1, "SLITHER", theme.bar_key);
        canvas.text(0, after_name + 2, title, theme.bar);
        self.write_hints(&mut canvas, hints);
        canvas
    }

    /// A frame for a screen of text. Its last row shows the last file error, if any.
    pub(super) fn page(&self, title: &str, hints: Hints) -> Canvas {
        let mut canvas = self.frame(title, hints);
        if let Some(file_error) = &self.file_error {
            let line = format!("{:.1$}", format!("Not saved: {file_error}"), WIDTH - 2);
            canvas.centre(TOP + self.inner_rows() - 1, &line, self.theme.heading);
        }
        canvas
    }

    pub(super) fn write_hints(&self, canvas: &mut Canvas, hints: Hints) {
        let row = self.bottom_row();
        canvas.fill(row, 0, 1, COLUMNS, ' ', self.theme.bar);
        let mut column = 1;
        for (key, meaning) in hints {
            column = canvas.text(row, column, key, self.theme.bar_key);
            column = canvas.text(row, column + 1, meaning, self.theme.bar) + 3;
        }
    }

    /// Writes a key and what it has chosen, such as `T Targets: Bouncing`.
    pub(super) fn write_choice(&self, canvas: &mut Canvas, row: usize, column: usize, key: &str, text: &str) {
        let column = canvas.text(row, column, key, self.theme.heading);
        canvas.text(row, column + 2, text, self.theme.text);
    }
}
