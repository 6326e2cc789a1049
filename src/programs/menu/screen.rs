//! The menu's screen: its layout, the list, and the bar at the bottom.

use super::heading::{HEADING_ROWS, Heading};
use super::labels::{too_wide, width};
use super::{Choice, Menu, MenuLabels};
use crate::bios::DateTime;
use crate::hardware::video::{Adapter, COLUMNS, ROWS};
use crate::pc::Colour::{Black, Blue, Cyan, LightGrey, White, Yellow};
use crate::pc::mouse::ClickTarget;
use crate::pc::{Canvas, Key};
use crate::text::shortened;

pub const PANEL_TOP: usize = HEADING_ROWS;
pub const PANEL_HEIGHT: usize = 14;
pub const PANEL_BOTTOM: usize = PANEL_TOP + PANEL_HEIGHT - 1;
pub const VISIBLE_CHOICES: usize = PANEL_HEIGHT - 4;
const BAR: u8 = Black.on(LightGrey);
const BAR_ROW: usize = ROWS - 1;
const BAR_MARGIN: usize = 3;
/// The columns between two hints.
const GAP: usize = 3;

/// The columns of the list's panel and of the details panel.
#[derive(Clone, Copy)]
pub struct Panels {
    list_left: usize,
    list_width: usize,
    /// From a panel's edge to the bar or the text inside it.
    pub margin: usize,
    pub title_width: usize,
    pub text_left: usize,
    pub text_width: usize,
}

impl Panels {
    const NORMAL: Self =
        Self { list_left: 3, list_width: 25, margin: 3, title_width: 17, text_left: 32, text_width: 42 };
    /// A FILE_ID.DIZ has 45 columns.
    const WIDE: Self =
        Self { list_left: 1, list_width: 28, margin: 2, title_width: 22, text_left: 32, text_width: 45 };
    /// The widest that the list's title, the word `more` and the start button can be.
    pub const LONGEST_WORD: usize = 16;
}

impl MenuLabels {
    pub(super) fn switch_word<'a>(&'a self, word: &'a str) -> &'a str {
        self.switch_words.get(word).map_or(word, String::as_str)
    }

    pub(super) fn panels(&self) -> Panels {
        if self.is_exhibition { Panels::WIDE } else { Panels::NORMAL }
    }

    /// Drops the year and maker, which collections add in brackets, from a title that is too wide for the list.
    pub(super) fn listed_title<'a>(&self, title: &'a str) -> &'a str {
        let bracket = [" (", " ["].into_iter().filter_map(|bracket| title.find(bracket)).min();
        let is_too_wide = self.is_exhibition && width(title) > self.panels().title_width;
        bracket.filter(|_| is_too_wide).map_or(title, |bracket| &title[..bracket])
    }

    fn clock_at(&self, now: DateTime) -> String {
        let parts =
            [("{month}", now.month), ("{day}", now.day), ("{hour}", now.hour), ("{minute}", now.minute)];
        let clock = self.clock.replace("{year}", &now.year.to_string());
        parts.iter().fold(clock, |clock, (name, number)| clock.replace(name, &format!("{number:02}")))
    }

    /// Warnings about the labels that would be cut off.
    pub fn cuts(&self) -> Vec<String> {
        let bar = [self.choose.clone(), self.start.clone(), self.clock_at(DateTime::default())];
        let words = [
            too_wide("the word `programs`", &self.programs, Panels::LONGEST_WORD),
            too_wide("the word `more`", &self.more, Panels::LONGEST_WORD),
            too_wide("the word `start_button`", &self.start_button, Panels::LONGEST_WORD),
            too_wide("the line that names the Home key", &self.footer, COLUMNS),
            too_wide("the bottom line", &bar.join(&" ".repeat(GAP)), COLUMNS - 2 * BAR_MARGIN),
        ];
        Heading::new(self, Adapter::Vga).cuts().into_iter().chain(words.into_iter().flatten()).collect()
    }
}

impl Menu {
    pub(super) fn draw(&self) -> Canvas {
        let mut canvas = Canvas::new(LightGrey.on(Blue));
        Heading::new(&self.labels, self.pc.adapter()).draw(&mut canvas);
        self.draw_list(&mut canvas);
        self.draw_scrolling(&mut canvas);
        self.draw_details(&mut canvas);
        canvas.centre(PANEL_BOTTOM + 1, &self.pc.settings().menu.hint, Cyan.on(Blue));
        if !self.labels.footer.is_empty() {
            canvas.centre(BAR_ROW - 1, &self.labels.footer, Cyan.on(Blue));
        }
        self.draw_bar(&mut canvas);
        canvas
    }

    fn draw_bar(&self, canvas: &mut Canvas) {
        canvas.fill(BAR_ROW, 0, 1, COLUMNS, ' ', BAR);
        let clock = self.labels.clock_at(self.pc.date());
        canvas.text(BAR_ROW, (COLUMNS - BAR_MARGIN).saturating_sub(width(&clock)), &clock, BAR);
        if self.asked_to_quit {
            return canvas.hints(BAR_ROW, BAR_MARGIN, "Switch off?   Y yes   Any other key no", BAR);
        }
        let start = canvas.text(BAR_ROW, BAR_MARGIN, &self.labels.choose, BAR) + GAP;
        let end = canvas.text(BAR_ROW, start, &self.labels.start, BAR);
        canvas.add_hotspot(BAR_ROW, start..end, ClickTarget::Key(Key::Enter, 1));
        if !self.pc.is_restricted() {
            let more = if self.can_browse { "F2 Browse   Esc Switch off" } else { "Esc Switch off" };
            canvas.hints(BAR_ROW, end + GAP, more, BAR);
        }
    }

    fn draw_list(&self, canvas: &mut Canvas) {
        let Panels { list_left, list_width, margin, title_width, .. } = self.labels.panels();
        canvas.frame(PANEL_TOP, list_left, PANEL_HEIGHT, list_width, Cyan.on(Blue));
        let name = shortened(&self.labels.programs, Panels::LONGEST_WORD);
        canvas.text(PANEL_TOP, list_left + 2, &format!(" {name} "), Yellow.on(Blue));
        let (bar_left, bar_end) = (list_left + margin - 1, list_left + list_width + 1 - margin);
        let shown = self.choices.iter().enumerate().skip(self.top).take(VISIBLE_CHOICES);
        for (row, (index, Choice { entry, .. })) in (PANEL_TOP + 2..).zip(shown) {
            let (digit, name) = if index == self.selected {
                (Black.on(Cyan), Black.on(Cyan))
            } else {
                (Yellow.on(Blue), White.on(Blue))
            };
            canvas.fill(row, bar_left, 1, bar_end - bar_left, ' ', name);
            let shortcut = match index.checked_sub(self.first_program) {
                Some(number @ ..9) => (number + 1).to_string(),
                Some(_) => String::new(),
                None => "►".into(),
            };
            let column = canvas.text(row, bar_left, &format!(" {shortcut:margin$}"), digit);
            canvas.text(row, column, &shortened(self.labels.listed_title(&entry.title), title_width), name);
            canvas.add_hotspot(row, list_left + 1..list_left + list_width - 1, ClickTarget::Item(index));
        }
    }

    /// Draws the scroll bar on the list's right edge, and the arrows above and below that turn a page.
    fn draw_scrolling(&self, canvas: &mut Canvas) {
        let Panels { list_left, list_width, margin, .. } = self.labels.panels();
        let (count, edge) = (self.choices.len(), list_left + list_width - 1);
        let Some(hidden @ 1..) = count.checked_sub(VISIBLE_CHOICES) else { return };
        let thumb = (VISIBLE_CHOICES * VISIBLE_CHOICES / count).max(1);
        let above = (self.top * (VISIBLE_CHOICES - thumb) + hidden / 2) / hidden;
        canvas.fill(PANEL_TOP + 2, edge, VISIBLE_CHOICES, 1, '░', Cyan.on(Blue));
        canvas.fill(PANEL_TOP + 2 + above, edge, thumb, 1, '█', LightGrey.on(Blue));
        let place = format!(" {}/{count} ", self.selected + 1);
        canvas.text(PANEL_BOTTOM, edge - 1 - width(&place), &place, Cyan.on(Blue));
        let mut draw_arrow = |arrow: char, row: usize, frame_row: usize, meaning: ClickTarget| {
            let text = format!("{arrow} {}", shortened(&self.labels.more, Panels::LONGEST_WORD));
            canvas.text(row, list_left + 2 * margin, &text, Cyan.on(Blue));
            for row in [row, frame_row] {
                canvas.add_hotspot(row, list_left..edge + 1, meaning);
            }
        };
        if self.top > 0 {
            let first = self.top.saturating_sub(VISIBLE_CHOICES);
            draw_arrow('▲', PANEL_TOP + 1, PANEL_TOP, ClickTarget::Key(Key::Up, self.selected - first));
        }
        if self.top < hidden {
            let last = (self.top + 2 * VISIBLE_CHOICES).min(count) - 1;
            draw_arrow(
                '▼',
                PANEL_BOTTOM - 1,
                PANEL_BOTTOM,
                ClickTarget::Key(Key::Down, last - self.selected),
            );
        }
    }
}
