//! The panel that describes the selected program.

use super::labels::{too_tall, too_wide, width};
use super::screen::{PANEL_BOTTOM, PANEL_TOP, Panels};
use super::switches::FIRST_KEY;
use super::{Choice, Menu, MenuLabels};
use crate::pc::Colour::{Black, Blue, Cyan, Green, LightGrey, Red, White, Yellow};
use crate::pc::mouse::ClickTarget;
use crate::pc::{Canvas, Key, MenuEntry};
use crate::text::{shortened, wrap};
use std::ops::Range;

/// Shown for a program that has no picture, if its caption leaves room. The label covers the second and third rows.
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
/// The top edge of a panel that has room for pictures.
const TALL_PANEL_TOP: usize = 1;
/// A caption is cut to leave a picture this many rows.
const FEWEST_PICTURE_ROWS: usize = 7;
/// With this many rows, a 4:3 picture is nearly as wide as the caption.
const USUAL_PICTURE_ROWS: usize = 14;

/// Where the parts of an entry lie in the panel.
struct Placard {
    /// For the picture or the diskette. It may be empty.
    picture_rows: Range<usize>,
    caption_rows: Range<usize>,
    caption: Vec<String>,
}

impl MenuLabels {
    fn details_top(&self) -> usize {
        if self.has_tall_placard() { TALL_PANEL_TOP } else { PANEL_TOP }
    }

    /// A FILE_ID.DIZ is laid out with spaces, so lines that fit are left as they are.
    fn caption_lines(&self, entry: &MenuEntry) -> Vec<String> {
        let room = self.panels().text_width;
        let fitted = |line: &str| match line.trim_end() {
            "" => vec![String::new()],
            line if self.is_exhibition && width(line) <= room => vec![line.into()],
            line => wrap(line, room),
        };
        entry.caption.trim_end().lines().flat_map(fitted).collect()
    }

    fn placard(&self, entry: &MenuEntry) -> Placard {
        let (caption, top) = (self.caption_lines(entry), self.details_top() + 1);
        // A blank row lies above the switches.
        let bottom = match entry.switches.len() {
            0 => PANEL_BOTTOM,
            switches => PANEL_BOTTOM.saturating_sub(switches + 1).max(top),
        };
        let spare = (bottom - top).saturating_sub(caption.len());
        let is_tall = self.has_tall_placard();
        let picture = match spare {
            _ if entry.has_picture && caption.is_empty() => spare,
            _ if entry.has_picture && is_tall => {
                let margin = usize::from(entry.switches.is_empty());
                spare.saturating_sub(margin).clamp(FEWEST_PICTURE_ROWS, USUAL_PICTURE_ROWS).min(bottom - top)
            }
            FEWEST_PICTURE_ROWS.. if entry.has_picture => spare,
            _ if self.is_exhibition && caption.is_empty() => spare,
            _ if is_tall && spare > DISKETTE.len() => spare.min(DISKETTE.len() + 2),
            _ => 0,
        };
        let caption_rows = match picture {
            1.. => top + picture..bottom,
            // In an exhibition, a long caption also uses the margins.
            0 if self.is_exhibition && entry.switches.is_empty() && spare < 2 => top..bottom,
            0 if !entry.switches.is_empty() => top + 1..(bottom + 1).min(PANEL_BOTTOM - 1),
            0 => top + 1..bottom - 1,
        };
        Placard { picture_rows: top..top + picture, caption_rows, caption }
    }

    /// The columns and rows that the menu leaves empty for an entry's picture.
    pub fn picture_cells(&self, entry: &MenuEntry) -> Option<(Range<usize>, Range<usize>)> {
        let (Panels { text_left, text_width, .. }, rows) = (self.panels(), self.placard(entry).picture_rows);
        (entry.has_picture && !rows.is_empty()).then_some((text_left..text_left + text_width, rows))
    }

    /// Warnings about the parts of an entry that would be cut off.
    pub fn cuts_of(&self, entry: &MenuEntry) -> Vec<String> {
        let Panels { title_width, text_width, margin, .. } = self.panels();
        let title = too_wide("the title in the list", self.listed_title(&entry.title), title_width)
            .or_else(|| too_wide("the title", &entry.title, text_width + 2 * margin - FRAME_TRIM));
        let Placard { picture_rows, caption_rows, caption } = self.placard(entry);
        let picture = (entry.has_picture && picture_rows.is_empty())
            .then(|| "there is no room for the picture; shorten the caption, or narrow the logo".into());
        [title, too_tall("the caption", &caption, caption_rows.len()), picture]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Menu {
    pub(super) fn draw_details(&self, canvas: &mut Canvas) {
        let (Panels { text_left, text_width, margin, .. }, top) =
            (self.labels.panels(), self.labels.details_top());
        canvas.frame(top, text_left - margin, PANEL_BOTTOM + 1 - top, text_width + 2 * margin, Cyan.on(Blue));
        let Some(choice @ Choice { entry, .. }) = self.choices.get(self.selected) else { return };
        let title = format!(" {} ", shortened(&entry.title, text_width + 2 * margin - FRAME_TRIM));
        canvas.text(top, text_left - margin + 2, &title, Yellow.on(Blue));
        let Placard { picture_rows, caption_rows, caption } = self.labels.placard(entry);
        for (row, line) in caption_rows.zip(&caption) {
            canvas.text(row, text_left, line, LightGrey.on(Blue));
        }
        if let Some(spare) = picture_rows.len().checked_sub(DISKETTE.len()).filter(|_| !entry.has_picture) {
            let corner = (picture_rows.start + spare / 2, text_left + (text_width - width(DISKETTE[0])) / 2);
            draw_diskette(canvas, corner, &entry.title, self.pc.adapter().is_monochrome());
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
