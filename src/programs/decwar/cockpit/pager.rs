//! A text over the whole screen, a page at a time: long help, or the dialogue that has scrolled away.

use crate::pc::Key;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Reading,
    ScrollBack,
}

pub struct Pager {
    pub purpose: Purpose,
    rows: Vec<String>,
    height: usize,
    top: usize,
    /// Going down as far as this closes the scroll-back.
    end: usize,
}

/// What a key does to the pager.
pub enum Response {
    Stays,
    Closes,
    /// It closes, and the key is meant for the game.
    Yields,
}

impl Pager {
    pub fn reading(rows: Vec<String>, height: usize) -> Self {
        Self { purpose: Purpose::Reading, end: rows.len().saturating_sub(height), rows, height, top: 0 }
    }

    /// It starts at the screenful that is on show, which is one row higher than the pager.
    /// With rows that are `folded` away there is something to see even if none has scrolled off.
    pub fn scroll_back(rows: Vec<String>, height: usize, folded: bool) -> Self {
        let end = rows.len().saturating_sub(height + 1).max(usize::from(folded));
        Self { purpose: Purpose::ScrollBack, rows, height, top: end, end }
    }

    pub fn press(&mut self, key: Key) -> Response {
        let (page, is_reading) = (self.height - 1, self.purpose == Purpose::Reading);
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
            _ => return Response::Yields,
        };
        self.top = self.top.min(self.end);
        if is_reading || self.top < self.end { Response::Stays } else { Response::Closes }
    }

    pub fn visible_rows(&self) -> &[String] {
        &self.rows[self.top..self.rows.len().min(self.top + self.height)]
    }

    pub fn legend(&self) -> String {
        let below = self.end - self.top;
        match self.purpose {
            Purpose::ScrollBack => {
                format!("Scroll-back, {below} lines up.  PgUp, PgDn and the arrows move; End returns.")
            }
            Purpose::Reading if below > 0 => {
                format!("Space shows more ({below} to go), PgUp goes back, Esc closes.  Or just type on.")
            }
            Purpose::Reading => "That is all.  Space or Esc closes.  Or just type on.".into(),
        }
    }
}
