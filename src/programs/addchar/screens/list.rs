//! A scrolling list with a selection bar.

use super::help::HelpTopic;
use super::ui::{
    BRIGHT, Cancel, FAINT, GOOD, HEIGHT, LEFT, PLAIN, Page, SELECTED, ScreenResult, Sidebar, TOP, Ui, WIDTH,
};
use crate::pc::Key;
use crate::pc::mouse::{ClickTarget, UiEvent};

/// The first row of the work area holds the column heads.
const VISIBLE: usize = HEIGHT - 1;
pub const CHOSEN: char = '√';
const DISABLED: char = 'x';
/// A key that no screen acts on, so that the list is only redrawn.
const NO_KEY: Key = Key::Other(0);

/// The mark of a row that is chosen `count` times.
pub fn count_mark(count: i32) -> Option<char> {
    match count {
        ..=0 => None,
        1 => Some(CHOSEN),
        _ => char::from_digit(count as u32, 10).or(Some('+')),
    }
}

#[derive(Default)]
pub struct Row {
    pub label: String,
    /// Set against the right edge.
    pub detail: String,
    pub mark: Option<char>,
    pub note: String,
    /// Why the row cannot be chosen.
    pub rejection: Option<String>,
}

impl Row {
    pub fn new(label: &str, detail: &str, note: &str) -> Self {
        Self { label: label.into(), detail: detail.into(), note: note.into(), ..Self::default() }
    }

    pub fn chosen_if(self, is_chosen: bool) -> Self {
        Self { mark: is_chosen.then_some(CHOSEN), ..self }
    }

    pub fn disabled_by(self, rejection: Option<String>) -> Self {
        Self { rejection, ..self }
    }
}

#[derive(Default)]
pub struct List {
    pub index: usize,
    top: usize,
    /// The letters typed so far to find a row.
    typed: String,
}

/// Where an arrow or paging key takes a bar among `count` places, if it is such a key.
pub fn moved(index: usize, count: usize, key: Key) -> Option<usize> {
    let last = count.checked_sub(1)?;
    match key {
        Key::Up | Key::Left | Key::BackTab => Some(index.checked_sub(1).unwrap_or(last)),
        Key::Down | Key::Right | Key::Tab => Some((index + 1) % count),
        Key::PageUp => Some(index.saturating_sub(VISIBLE)),
        Key::PageDown => Some((index + VISIBLE).min(last)),
        Key::Home => Some(0),
        Key::End => Some(last),
        _ => None,
    }
}

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|glyph| glyph.is_alphanumeric()).collect()
}

/// Whether some name has a space right after the letters typed, so that a typed space is part of the search.
fn is_word_end(rows: &[Row], typed: &str) -> bool {
    rows.iter().any(|row| row.label.match_indices(' ').any(|(at, _)| letters(&row.label[..at]) == typed))
}

impl List {
    /// With the bar on the row that is chosen, or else on the first that is open.
    pub fn over(rows: &[Row]) -> Self {
        let chosen = rows.iter().position(|row| row.mark.is_some() && row.rejection.is_none());
        let index = chosen.or(rows.iter().position(|row| row.rejection.is_none())).unwrap_or(0);
        Self { index, ..Self::default() }
    }

    /// For a list with several pages: turns the page if `key` is a paging key, and says whether it was.
    pub fn turn_page(&mut self, key: Key, page: &mut usize, pages: usize) -> bool {
        let turns = matches!(key, Key::Left | Key::Right | Key::Tab | Key::BackTab);
        if turns {
            *self = Self::default();
            *page = moved(*page, pages, key).unwrap_or(0);
        }
        turns
    }

    /// Whether `glyph` is the next in a name that is being typed, as `-` is after `two`. If not, the search ends.
    pub fn continues_name(&mut self, glyph: char, rows: &[Row]) -> bool {
        let is_typed = |start: &str| start.ends_with(char::is_alphanumeric) && letters(start) == self.typed;
        let continues =
            rows.iter().any(|row| row.label.match_indices(glyph).any(|(at, _)| is_typed(&row.label[..at])));
        if !continues {
            self.typed.clear();
        }
        continues
    }

    /// Handles navigation and search keys, and returns any other key.
    pub fn navigate(&mut self, key: Key, rows: &[Row]) -> Option<Key> {
        let typed = std::mem::take(&mut self.typed);
        match (moved(self.index, rows.len(), key), key) {
            (Some(index), Key::PageUp | Key::PageDown) => {
                self.top = (self.top + index).saturating_sub(self.index);
                self.index = index;
            }
            (Some(index), _) => self.index = index,
            (None, Key::Char(' ')) if is_word_end(rows, &typed) => self.typed = typed,
            (None, Key::Char(glyph)) if glyph != ' ' => self.search(&typed, glyph, rows),
            _ => return Some(key),
        }
        None
    }

    /// A letter that continues no name starts a new search, from below the bar.
    fn search(&mut self, typed: &str, glyph: char, rows: &[Row]) {
        let find = |start: String, from: usize| {
            let mut order = (0..rows.len()).map(|step| (from + step) % rows.len());
            order.find(|&index| letters(&rows[index].label).starts_with(&start)).map(|index| (index, start))
        };
        let found = find(letters(&format!("{typed}{glyph}")), 0);
        let found = found.or_else(|| find(letters(&glyph.to_string()), self.index + 1));
        if let Some((index, typed)) = found {
            self.index = index;
            self.typed = typed;
        }
    }

    /// Draws the rows under their heads, and the note of the one with the bar.
    pub fn draw(&mut self, page: &mut Page, heads: [&str; 2], rows: &[Row]) {
        let line = |mark: char, label: &str, detail: &str| {
            let room = (WIDTH - 3).saturating_sub(label.chars().count());
            format!("{:.1$}", format!(" {mark} {label} {detail:>room$.room$} "), WIDTH + 2)
        };
        self.top = self.top.min(rows.len().saturating_sub(VISIBLE));
        self.top = self.top.clamp((self.index + 1).saturating_sub(VISIBLE), self.index);
        page.canvas.text(TOP, LEFT - 1, &line(' ', heads[0], heads[1]), FAINT);
        for (screen_row, (index, row)) in
            (TOP + 1..).zip(rows.iter().enumerate().skip(self.top).take(VISIBLE))
        {
            let (mark, colour) = match (row.mark, &row.rejection) {
                (Some(mark), _) => (mark, GOOD),
                (None, Some(_)) => (DISABLED, FAINT),
                (None, None) => (' ', BRIGHT),
            };
            let colour = if index == self.index { SELECTED } else { colour };
            page.canvas.text(screen_row, LEFT - 1, &line(mark, &row.label, &row.detail), colour);
            page.canvas.add_hotspot(screen_row, LEFT - 1..LEFT + WIDTH + 1, ClickTarget::Item(index));
        }
        if rows.len() > VISIBLE {
            let (edge, thumb) = (LEFT + WIDTH + 1, self.index * (VISIBLE - 1) / (rows.len() - 1));
            page.canvas.fill(TOP + 1, edge, VISIBLE, 1, '░', FAINT);
            page.canvas.put(TOP + 1 + thumb, edge, '█', PLAIN);
            for step in 0..VISIBLE {
                let is_above = if step == thumb { thumb > VISIBLE / 2 } else { step < thumb };
                let key = if is_above { Key::PageUp } else { Key::PageDown };
                page.canvas.add_hotspot(TOP + 1 + step, edge..edge + 1, ClickTarget::Key(key, 1));
            }
        }
        match rows.get(self.index) {
            Some(Row { rejection: Some(rejection), .. }) => page.warn(rejection),
            Some(row) => page.set_note(&row.note),
            None => page.warn("The data files offer nothing here"),
        }
    }
}

impl Ui<'_> {
    /// Like [`Self::choice_key`]. The bar of `list` follows the pointer, and a click on a row is Return.
    pub async fn list_key(&mut self, page: Page, list: &mut List) -> ScreenResult<Key> {
        let (index, key) = match self.action(page).await? {
            UiEvent::Key(Key::Backspace) => return Err(Cancel::Back),
            UiEvent::Key(key) => return Ok(key),
            UiEvent::Point(index) => (index, NO_KEY),
            UiEvent::Click(index) => (index, Key::Enter),
        };
        list.index = index;
        Ok(key)
    }

    /// Lets the user pick an enabled row with Return. `sidebar` may depend on the row that has the bar.
    pub async fn pick(
        &mut self,
        topic: &'static HelpTopic,
        heads: [&str; 2],
        rows: &[Row],
        list: &mut List,
        sidebar: &dyn Fn(usize) -> Sidebar,
    ) -> ScreenResult<usize> {
        loop {
            let mut page = self.page(topic, &sidebar(list.index));
            list.draw(&mut page, heads, rows);
            let key = self.list_key(page, list).await?;
            let Some(key) = list.navigate(key, rows) else { continue };
            match (key, rows.get(list.index)) {
                (Key::Escape, _) => return Err(Cancel::Back),
                (Key::Enter, Some(row)) if self.check(row.rejection.as_ref().map_or(Ok(()), Err)) => {
                    return Ok(list.index);
                }
                _ => {}
            }
        }
    }
}
