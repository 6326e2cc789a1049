//! The panel that describes the selected program.

use super::labels::{too_tall, too_wide, width};
use super::screen::{PANEL_BOTTOM, PANEL_HEIGHT, PANEL_TOP, Panels, VISIBLE_CHOICES, shortened};
use super::switches::FIRST_KEY;
use super::{Choice, Menu, MenuLabels};
use crate::pc::Colour::{Black, Blue, Cyan, Green, LightGrey, Red, White, Yellow};
use crate::pc::mouse::ClickTarget;
use crate::pc::{Canvas, Key, MenuEntry};
use crate::text::wrap;

/// Shown for a program that has no caption. The label covers the second and third rows.
#[rustfmt::skip]
const DISKETTE: [&str; 10] = [
    "████████████████████████",
    "███████████████████████▀",
    "███████████████████████▄",
    "████████████████████████",
    "█████████▀    ▀█████████",
    "█████████      ███▀█████",
    "██████████▄▄▄▄██████████",
    "███████████▀▀███████████",
    "███████████  ███████████",
    "███████████▄▄███████████",
];
const LABEL_WIDTH: usize = 20;
const LABEL_ROWS: usize = 2;
/// The columns of the panel's top edge that the corners and the spaces around the title take.
const FRAME_TRIM: usize = 6;
/// The width of a switch's name.
const NAME_WIDTH: usize = 12;

impl MenuLabels {
    /// A FILE_ID.DIZ is laid out with spaces, so lines that fit are left as they are.
    fn caption_lines(&self, entry: &MenuEntry) -> Vec<String> {
        let (caption, room) = (entry.caption.trim_end(), self.panels().text_width);
        if self.is_exhibition && caption.lines().all(|line| width(line) <= room) {
            caption.lines().map(String::from).collect()
        } else {
            wrap(caption, room)
        }
    }

    /// The rows available for a caption. In an exhibition, a long caption also uses the margins.
    fn caption_rows(&self, entry: &MenuEntry) -> usize {
        match entry.switches.len() {
            0 if self.is_exhibition => PANEL_HEIGHT - 2,
            switches => VISIBLE_CHOICES.min((PANEL_HEIGHT - 3).saturating_sub(switches)),
        }
    }

    /// Warnings about the parts of an entry that would be cut off.
    pub fn cuts_of(&self, entry: &MenuEntry) -> Vec<String> {
        let Panels { title_width, text_width, margin, .. } = self.panels();
        let title = too_wide("the title in the list", self.listed_title(&entry.title), title_width)
            .or_else(|| too_wide("the title", &entry.title, text_width + 2 * margin - FRAME_TRIM));
        let caption = too_tall("the caption", &self.caption_lines(entry), self.caption_rows(entry));
        title.into_iter().chain(caption).collect()
    }
}

impl Menu {
    pub(super) fn draw_details(&self, canvas: &mut Canvas) {
        let Panels { text_left, text_width, margin, .. } = self.labels.panels();
        canvas.frame(PANEL_TOP, text_left - margin, PANEL_HEIGHT, text_width + 2 * margin, Cyan.on(Blue));
        let Some(choice @ Choice { entry, .. }) = self.choices.get(self.selected) else { return };
        let title = format!(" {} ", shortened(&entry.title, text_width + 2 * margin - FRAME_TRIM));
        canvas.text(PANEL_TOP, text_left - margin + 2, &title, Yellow.on(Blue));
        let mut lines = self.labels.caption_lines(entry);
        lines.truncate(self.labels.caption_rows(entry));
        let top = PANEL_TOP + if lines.len() > VISIBLE_CHOICES { 1 } else { 2 };
        for (row, line) in (top..).zip(&lines) {
            canvas.text(row, text_left, line, LightGrey.on(Blue));
        }
        if lines.is_empty() && self.labels.is_exhibition {
            let left = text_left + (text_width - width(DISKETTE[0])) / 2;
            draw_diskette(canvas, (top, left), &entry.title, self.pc.adapter().is_monochrome());
        }
        self.draw_switches(canvas, choice);
        if self.pc.settings().menu.is_touch && !self.labels.start_button.is_empty() {
            let button = format!("  {} ►  ", shortened(&self.labels.start_button, Panels::LONGEST_WORD));
            let left = text_left + text_width - width(&button);
            let end = canvas.text(PANEL_BOTTOM, left, &button, White.on(Green));
            // The hotspot is two rows high, for touch screens.
            for row in PANEL_BOTTOM..=PANEL_BOTTOM + 1 {
                canvas.add_hotspot(row, left..end, ClickTarget::Key(Key::Enter, 1));
            }
        }
    }

    /// Draws the switches at the bottom of the panel.
    fn draw_switches(&self, canvas: &mut Canvas, choice: &Choice) {
        let Panels { text_left, text_width, .. } = self.labels.panels();
        let top = PANEL_BOTTOM - choice.positions.len();
        for ((row, key), (name, position)) in (top..).zip(FIRST_KEY..).zip(choice.switches()) {
            let (name, position) = (self.labels.switch_word(name), self.labels.switch_word(position));
            canvas.fill(row, text_left, 1, text_width, ' ', LightGrey.on(Blue));
            let column = canvas.text(row, text_left, &format!("F{key}  "), Yellow.on(Blue));
            let name = format!("{:NAME_WIDTH$}", format!("{} ", shortened(name, Panels::LONGEST_WORD)));
            let column = canvas.text(row, column, &name, LightGrey.on(Blue));
            let position = shortened(position, text_left + text_width - column);
            let end = canvas.text(row, column, &position, White.on(Blue));
            canvas.add_hotspot(row, text_left..end, ClickTarget::Key(Key::Function(key), 1));
        }
    }
}

fn draw_diskette(canvas: &mut Canvas, (top, left): (usize, usize), title: &str, is_monochrome: bool) {
    let (sleeve, label) = if is_monochrome { (LightGrey, White.on(Black)) } else { (Black, White.on(Red)) };
    for (row, line) in (top..).zip(DISKETTE) {
        canvas.text(row, left, line, sleeve.on(Blue));
    }
    let label_left = left + (width(DISKETTE[0]) - LABEL_WIDTH) / 2;
    canvas.fill(top + 1, label_left, LABEL_ROWS, LABEL_WIDTH, ' ', label);
    for (row, line) in (top + 1..).zip(wrap(title, LABEL_WIDTH - 2)).take(LABEL_ROWS) {
        canvas.text(row, label_left, &format!("{line:^LABEL_WIDTH$}"), label);
    }
}
