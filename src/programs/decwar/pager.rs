//! Shows a text a page at a time on the whole screen: long help, or the dialogue that has scrolled away.

use crate::pc::Key;

#[derive(Clone, Copy, PartialEq)]
pub enum PagerKind {
    Reading,
    ScrollBack,
}

pub struct Pager<Row> {
    pub kind: PagerKind,
    rows: Vec<Row>,
    height: usize,
    top: usize,
    /// The largest `top`. The scroll-back closes when it gets there.
    end: usize,
}

/// What a key does to the pager.
pub enum Response {
    Stays,
    Closes,
    /// The pager closes, and the key is passed to the game.
    Unhandled,
}

impl<Row> Pager<Row> {
    pub fn reading(rows: Vec<Row>, height: usize) -> Self {
        Self { kind: PagerKind::Reading, end: rows.len().saturating_sub(height), rows, height, top: 0 }
    }

    /// Starts at the current screen, which is one row taller than the pager. If rows are `folded`, it can scroll up
    /// even if nothing has scrolled away.
    pub fn scroll_back(rows: Vec<Row>, height: usize, folded: bool) -> Self {
        let end = rows.len().saturating_sub(height + 1).max(usize::from(folded));
        Self { kind: PagerKind::ScrollBack, rows, height, top: end, end }
    }

    pub fn press(&mut self, key: Key) -> Response {
        let (page, is_reading) = (self.height - 1, self.kind == PagerKind::Reading);
        self.top = match key {
            Key::Char(' ') | Key::PageDown if is_reading && self.top >= self.end => return Response::Closes,
            Key::Char(' ') if is_reading => self.top + page,
            Key::PageDown => self.top + page,
            Key::PageUp => self.top.saturating_sub(page),
            Key::Down => self.top + 1,
            Key::Up => self.top.saturating_sub(1),
            Key::Home => 0,
            Key::End if is_reading => self.end,
            Key::End | Key::Escape => return Response::Closes,
            _ => return Response::Unhandled,
        };
        self.top = self.top.min(self.end);
        if is_reading || self.top < self.end { Response::Stays } else { Response::Closes }
    }

    pub fn visible_rows(&self) -> &[Row] {
        &self.rows[self.top..self.rows.len().min(self.top + self.height)]
    }

    pub fn legend(&self) -> String {
        let below = self.end - self.top;
        match self.kind {
            PagerKind::ScrollBack => {
                format!("Scroll-back, {below} lines up.  PgUp, PgDn and the arrows move; End returns.")
            }
            PagerKind::Reading if below > 0 => {
                format!("Space shows more ({below} to go), PgUp goes back, Esc closes.  Or just type on.")
            }
            PagerKind::Reading => "That is all.  Space or Esc closes.  Or just type on.".into(),
        }
    }
}
