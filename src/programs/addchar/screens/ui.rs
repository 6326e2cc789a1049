//! The frame that every screen shares, and the keys that work everywhere.

use super::help::HelpTopic;
use crate::hardware::video::{COLUMNS, ROWS};
use crate::pc::Colour::{Black, Blue, Cyan, LightCyan, LightGreen, LightGrey, LightRed, White, Yellow};
use crate::pc::mouse::{ClickTarget, Controls, UiEvent};
use crate::pc::{Canvas, Key, Pc, Random};
use crate::text::wrap;

/// On the MDA these come out as normal (`PLAIN`, `FAINT`), reverse (`BAR`, `SELECTED`) or bright.
pub const PLAIN: u8 = LightGrey.on(Blue);
pub const FAINT: u8 = Cyan.on(Blue);
pub const BRIGHT: u8 = White.on(Blue);
pub const TITLE: u8 = Yellow.on(Blue);
pub const GOOD: u8 = LightGreen.on(Blue);
pub const WARNING: u8 = LightRed.on(Blue);
pub const ACCENT: u8 = LightCyan.on(Blue);
pub const SELECTED: u8 = Black.on(Cyan);
pub const BAR: u8 = Black.on(LightGrey);

/// The work area, inside the left frame.
pub const TOP: usize = 2;
pub const LEFT: usize = 2;
pub const WIDTH: usize = 48;
pub const HEIGHT: usize = 16;
/// The note, below the work area.
const NOTE_TOP: usize = TOP + HEIGHT + 1;
const NOTE_HEIGHT: usize = 4;
/// The panel on the right.
pub const SIDEBAR_LEFT: usize = LEFT + WIDTH + 4;
pub const SIDEBAR_WIDTH: usize = COLUMNS - SIDEBAR_LEFT - 2;
pub const SIDEBAR_HEIGHT: usize = ROWS - 4;

const BOX_WIDTH: usize = 62;

/// Why a screen ended without a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cancel {
    Back,
    Menu,
}

pub type ScreenResult<T = ()> = Result<T, Cancel>;

/// Turns Back from a nested screen into `None`, so that the calling screen stays open.
pub fn catch_back<T>(step: ScreenResult<T>) -> ScreenResult<Option<T>> {
    match step {
        Err(Cancel::Back) => Ok(None),
        other => other.map(Some),
    }
}

/// What the panel on the right shows.
#[derive(Clone, Default)]
pub struct Sidebar {
    pub title: &'static str,
    pub lines: Vec<(String, u8)>,
}

/// A screen being drawn.
#[derive(Clone)]
pub struct Page {
    pub canvas: Canvas,
    topic: &'static HelpTopic,
    /// Shown below the work area, unless there is an error.
    pub note: (String, u8),
}

pub struct Ui<'p> {
    pub pc: &'p Pc,
    pub random: Random,
    /// The world and the version, for the top line.
    pub heading: String,
    /// Whether leaving for the menu would lose work.
    pub has_unsaved_work: bool,
    error: Option<String>,
    controls: Controls,
}

/// `text` as a sentence.
fn sentence(text: &str) -> String {
    let starts_with_file = text.split(' ').next().is_some_and(|word| word.contains(['.', ':']));
    let (first, rest) =
        text.split_at(if starts_with_file { 0 } else { text.chars().next().map_or(0, char::len_utf8) });
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    format!("{}{rest}{stop}", first.to_uppercase())
}

pub fn titled_frame(canvas: &mut Canvas, [row, column, height, width]: [usize; 4], title: &str) {
    canvas.frame(row, column, height, width, FAINT);
    canvas.text(row, column + 2, &format!(" {title:.*} ", width - 6), TITLE);
}

pub fn key_bar(canvas: &mut Canvas, keys: &str) {
    canvas.fill(ROWS - 1, 0, 1, COLUMNS, ' ', BAR);
    canvas.hints(ROWS - 1, 1, keys, BAR);
}

impl Page {
    /// Writes on the lower edge of the work area.
    pub fn status(&mut self, text: &str) {
        self.canvas.text(NOTE_TOP - 1, LEFT, &format!(" {text} "), TITLE);
    }

    /// Names the pages of a list on the upper edge of the work area, against its right corner.
    pub fn tabs(&mut self, names: &[String], current: usize) {
        let width: usize = names.iter().map(|name| name.chars().count() + 2).sum();
        let mut column = (LEFT + WIDTH + 1).saturating_sub(width);
        for (index, name) in names.iter().enumerate() {
            let (text, colour) =
                if index == current { (format!("[{name}]"), TITLE) } else { (format!(" {name} "), PLAIN) };
            let end = self.canvas.text(TOP - 1, column, &text, colour);
            let key = if index < current { Key::Left } else { Key::Right };
            self.canvas.add_hotspot(TOP - 1, column..end, ClickTarget::Key(key, index.abs_diff(current)));
            column = end;
        }
    }

    pub fn set_note(&mut self, text: &str) {
        self.note = (text.replace('\n', " "), PLAIN);
    }

    pub fn warn(&mut self, text: &str) {
        self.note = (sentence(text), WARNING);
    }
}

impl<'p> Ui<'p> {
    pub fn new(pc: &'p Pc) -> Self {
        Self {
            pc,
            random: pc.random(),
            heading: String::new(),
            has_unsaved_work: false,
            error: None,
            controls: pc.controls(),
        }
    }

    /// The two bars and nothing between them.
    pub fn blank_page(&self, topic: &'static HelpTopic) -> Page {
        let mut canvas = Canvas::new(PLAIN);
        canvas.fill(0, 0, 1, COLUMNS, ' ', BAR);
        canvas.text(0, 1, &format!("ADDCHAR 2.3   {}", self.heading), BAR);
        let always = "F1 Help  F2 Back  F10 Menu";
        canvas.hints(0, COLUMNS - 1 - always.len(), always, BAR);
        key_bar(&mut canvas, topic.keys);
        Page { canvas, topic, note: (String::new(), PLAIN) }
    }

    pub fn page(&self, topic: &'static HelpTopic, sidebar: &Sidebar) -> Page {
        let mut page = self.blank_page(topic);
        let canvas = &mut page.canvas;
        titled_frame(canvas, [1, 0, ROWS - 2, WIDTH + 4], topic.title);
        canvas.text(NOTE_TOP - 1, 0, &format!("├{}┤", "─".repeat(WIDTH + 2)), FAINT);
        titled_frame(canvas, [1, SIDEBAR_LEFT - 2, ROWS - 2, SIDEBAR_WIDTH + 4], sidebar.title);
        for (row, (line, colour)) in (TOP..).zip(&sidebar.lines).take(SIDEBAR_HEIGHT) {
            canvas.text(row, SIDEBAR_LEFT, &format!("{line:.SIDEBAR_WIDTH$}"), *colour);
        }
        page
    }

    /// Shows the error, if any, on the next screen. Returns whether `result` is `Ok`.
    pub fn check(&mut self, result: Result<(), impl ToString>) -> bool {
        self.error = result.err().map(|reason| reason.to_string());
        self.error.is_none()
    }

    pub fn show_error(&mut self, reason: impl ToString) {
        self.error = Some(reason.to_string());
    }

    /// Shows the page and waits for a key other than the global ones.
    pub async fn key(&mut self, page: Page) -> ScreenResult<Key> {
        loop {
            if let UiEvent::Key(key) = self.action(page.clone()).await? {
                return Ok(key);
            }
        }
    }

    /// Like [`Self::key`], on a screen that has items to point at.
    pub async fn action(&mut self, mut page: Page) -> ScreenResult<UiEvent> {
        if let Some(error) = self.error.take() {
            page.warn(&error);
            page.canvas.put(NOTE_TOP, LEFT - 1, '►', WARNING);
        }
        let (note, colour) = &page.note;
        let mut lines = wrap(note, WIDTH);
        if lines.len() > NOTE_HEIGHT {
            lines[NOTE_HEIGHT - 1] = format!("{:.1$}...", lines[NOTE_HEIGHT - 1], WIDTH - 3);
        }
        for (row, line) in (NOTE_TOP..).zip(lines).take(NOTE_HEIGHT) {
            page.canvas.text(row, LEFT, &line, *colour);
        }
        loop {
            self.pc.show(&page.canvas).await;
            let action = self.controls.action(&page.canvas).await;
            self.pc.set_notice(None);
            let UiEvent::Key(key) = action else { return Ok(action) };
            match key {
                Key::Function(1) => {
                    self.alert(&page.canvas, &format!("Help: {}", page.topic.title), page.topic.text).await
                }
                Key::Function(2) => return Err(Cancel::Back),
                Key::Function(10) | Key::Ctrl('C') if !self.confirm_discard(&page.canvas).await => {}
                Key::Function(10) | Key::Ctrl('C') => return Err(Cancel::Menu),
                _ => return Ok(action),
            }
        }
    }

    /// Like [`Self::key`], on a screen where Backspace has no text to erase.
    pub async fn choice_key(&mut self, page: Page) -> ScreenResult<Key> {
        self.key(page).await.and_then(|key| if key == Key::Backspace { Err(Cancel::Back) } else { Ok(key) })
    }

    pub async fn confirm_discard(&self, behind: &Canvas) -> bool {
        let question = "This character has not been saved. Leave it and go to the menu?";
        !self.has_unsaved_work || self.confirm(behind, "Leave", question).await
    }

    async fn dialog(&self, behind: &Canvas, title: &str, text: &str, keys: &str) -> Key {
        let (mut canvas, lines) = (behind.clone(), wrap(text, BOX_WIDTH - 6));
        let height = (lines.len() + 4).min(ROWS - 2);
        let (top, left) = ((ROWS - height) / 2, (COLUMNS - BOX_WIDTH) / 2);
        canvas.frame(top, left, height, BOX_WIDTH, BAR);
        canvas.centre(top, &format!(" {title} "), BAR);
        for (row, line) in (top + 2..).zip(lines).take(height - 4) {
            canvas.text(row, left + 3, &line, BAR);
        }
        canvas.cursor(ROWS, 0);
        // A click anywhere else counts as Space, which closes a message but does not answer a question.
        for row in 0..ROWS {
            canvas.add_hotspot(row, 0..COLUMNS, ClickTarget::Key(Key::Char(' '), 1));
        }
        key_bar(&mut canvas, keys);
        self.pc.show(&canvas).await;
        loop {
            if let UiEvent::Key(key) = self.controls.action(&canvas).await {
                return key;
            }
        }
    }

    pub async fn alert(&self, behind: &Canvas, title: &str, text: &str) {
        self.dialog(behind, title, text, "Any key goes on").await;
    }

    pub async fn confirm(&self, behind: &Canvas, title: &str, question: &str) -> bool {
        loop {
            match self.dialog(behind, title, &format!("{question} (Y/N)"), "Y Yes   N No").await {
                Key::Char('y' | 'Y') => return true,
                Key::Char('n' | 'N') | Key::Escape | Key::Function(2) => return false,
                _ => {}
            }
        }
    }
}
