//! Draws the menu: a list, a panel with the selected entry's picture and help, and a bar of keys.

use super::entry::{Action, Details, Page};
use super::{Menu, View, keyboard};
use crate::hardware::video::{COLUMNS, ROWS};
use crate::pc::Colour::{Black, Blue, Cyan, Green, LightBlue, LightCyan, LightGrey, White, Yellow};
use crate::pc::mouse::ClickTarget;
use crate::pc::{Canvas, Key};
use crate::render::{Area, Fit, Inset, draw_blocks};
use crate::text::{shortened, shortened_at_start, wrap};

const PANEL_TOP: usize = 2;
const PANEL_BOTTOM: usize = ROWS - 2;
const PANEL_HEIGHT: usize = PANEL_BOTTOM - PANEL_TOP + 1;
pub const VISIBLE_ENTRIES: usize = PANEL_HEIGHT - 2;
const WIDE_LIST: usize = 36;
/// This leaves 45 columns beside it, which is the width of a FILE_ID.DIZ.
const NARROW_LIST: usize = 29;
const FRAME: u8 = Cyan.on(Blue);
const TITLE: u8 = Yellow.on(Blue);
const PLAIN: u8 = LightGrey.on(Blue);
const SELECTED: u8 = Black.on(Cyan);
const BAR: u8 = Black.on(LightGrey);

fn width(text: &str) -> usize {
    text.chars().count()
}

fn panel(canvas: &mut Canvas, left: usize, width: usize, title: &str) {
    canvas.frame(PANEL_TOP, left, PANEL_HEIGHT, width, FRAME);
    if !title.is_empty() {
        canvas.text(PANEL_TOP, left + 2, &format!(" {} ", shortened(title, width - 6)), TITLE);
    }
}

pub fn draw(menu: &Menu, heading: &str, status: &str, has_pad: bool) -> (Canvas, Option<Inset>) {
    let (mut canvas, view) = (Canvas::new(PLAIN), &menu.view);
    let heading = shortened_at_start(heading, COLUMNS - 8 - width(status));
    canvas.text(1, 3, &heading, White.on(Blue));
    canvas.text(1, COLUMNS - 3 - width(status), status, LightCyan.on(Blue));
    draw_bar(&mut canvas, menu, has_pad);
    if let Page::Keyboard(_) = view.page {
        draw_keyboard(&mut canvas, view, &menu.details.text);
        return (canvas, None);
    }
    let list_width = if view.page.has_pictures() { NARROW_LIST } else { WIDE_LIST };
    draw_list(&mut canvas, view, list_width);
    let inset = draw_details(&mut canvas, &menu.details, 1 + list_width);
    (canvas, inset)
}

fn draw_bar(canvas: &mut Canvas, menu: &Menu, has_pad: bool) {
    let action = menu.view.entries.get(menu.view.selected).and_then(|entry| entry.action.as_ref());
    let mut hints = Vec::from_iter(menu.details.buttons.iter().map(|button| (button.key, button.text)));
    match action {
        Some(Action::Turn(..)) => hints.push((Key::Right, "Change")),
        Some(_) if hints.is_empty() => hints.push((Key::Enter, "Select")),
        _ => {}
    }
    hints.push((Key::Escape, if menu.view.page == Page::Main { "Resume" } else { "Back" }));
    canvas.fill(ROWS - 1, 0, 1, COLUMNS, ' ', BAR);
    let mut column = canvas.text(ROWS - 1, 3, "↑↓ Choose", BAR);
    for (key, text) in hints {
        let name = match (key, has_pad) {
            (Key::Enter, false) => "Enter",
            (Key::Enter, true) => "Enter/A",
            (Key::Escape, false) => "Esc",
            (Key::Escape, true) => "Esc/B",
            (Key::Char(_), false) => "Space",
            (Key::Char(_), true) => "Space/X",
            (Key::Delete, _) => "Del",
            _ => "←→",
        };
        let start = column + if has_pad { 2 } else { 3 };
        column = canvas.text(ROWS - 1, start, &format!("{name} {text}"), BAR);
        canvas.add_hotspot(ROWS - 1, start..column, ClickTarget::Key(key, 1));
    }
}

fn draw_list(canvas: &mut Canvas, view: &View, list_width: usize) {
    panel(canvas, 1, list_width, view.page.name());
    let (left, right) = (3, list_width - 1);
    let first_row = PANEL_TOP + if view.entries.len() < VISIBLE_ENTRIES { 2 } else { 1 };
    for (row, (index, entry)) in (first_row..PANEL_BOTTOM).zip(view.entries.iter().enumerate().skip(view.top))
    {
        if entry.is_gap() {
            continue;
        }
        let (label, note) = match (index == view.selected, entry.action.is_some()) {
            (true, true) => (SELECTED, SELECTED),
            (true, false) => (Blue.on(Cyan), Blue.on(Cyan)),
            (false, true) => (White.on(Blue), FRAME),
            (false, false) => (LightBlue.on(Blue), LightBlue.on(Blue)),
        };
        canvas.fill(row, left - 1, 1, right - left + 2, ' ', label);
        let text = shortened(&entry.note, (right - left) * 2 / 3);
        let note_left = right - width(&text);
        canvas.text(row, note_left, &text, note);
        let room = note_left - left - usize::from(!text.is_empty());
        canvas.text(row, left, &shortened(&entry.label, room), label);
        canvas.add_hotspot(row, left - 1..right + 1, ClickTarget::Item(index));
        if index == view.selected && matches!(entry.action, Some(Action::Turn(..))) {
            canvas.add_hotspot(row, note_left - 1..note_left + 2, ClickTarget::Key(Key::Left, 1));
        }
    }
    let count = view.entries.len();
    let Some(hidden @ 1..) = count.checked_sub(VISIBLE_ENTRIES) else { return };
    let thumb = (VISIBLE_ENTRIES * VISIBLE_ENTRIES / count).max(1);
    let above = (view.top * (VISIBLE_ENTRIES - thumb) + hidden / 2) / hidden;
    canvas.fill(first_row, list_width, VISIBLE_ENTRIES, 1, '░', FRAME);
    canvas.fill(first_row + above, list_width, thumb, 1, '█', PLAIN);
    let arrows =
        [(PANEL_TOP, '▲', Key::PageUp, view.top > 0), (PANEL_BOTTOM, '▼', Key::PageDown, view.top < hidden)];
    for (row, arrow, key, _) in arrows.into_iter().filter(|&(.., has_more)| has_more) {
        let end = canvas.text(row, right - 8, &format!(" {arrow} more "), FRAME);
        canvas.add_hotspot(row, right - 8..end, ClickTarget::Key(key, 1));
    }
}

/// Lines that fit keep their spaces, since a description may be laid out with them.
fn lines_of(text: &str, room: usize) -> Vec<String> {
    let lines = |line: &str| {
        if width(line.trim_end()) <= room { vec![line.trim_end().into()] } else { wrap(line, room) }
    };
    text.lines().flat_map(lines).collect()
}

fn draw_details(canvas: &mut Canvas, details: &Details, left: usize) -> Option<Inset> {
    panel(canvas, left, COLUMNS - 1 - left, &details.title);
    let (left, room) = (left + 2, COLUMNS - 5 - left);
    // 80 by 25 cells have the shape of a monitor.
    let rows = (room * ROWS + COLUMNS / 2) / COLUMNS;
    let top = PANEL_TOP + 2;
    let columns = room.min((rows * COLUMNS + ROWS / 2) / ROWS);
    let inset = details.picture.clone().map(|image| Inset {
        cells: Area { columns: left..left + columns, lines: top..top + rows },
        image,
        fit: Fit::Screen,
    });
    if let Some(inset) = &inset {
        draw_blocks(&inset.image, &inset.cells, canvas);
    }
    let text_top = if inset.is_some() { top + rows + 1 } else { top };
    let end = if details.buttons.is_empty() { PANEL_BOTTOM } else { PANEL_BOTTOM - 2 };
    for (row, line) in (text_top..end).zip(lines_of(&details.text, room)) {
        canvas.text(row, left, &line, PLAIN);
    }
    let mut column = left;
    for button in &details.buttons {
        let attribute = if button.key == Key::Enter { White.on(Green) } else { BAR };
        let end = canvas.text(PANEL_BOTTOM - 1, column, &format!("  {}  ", button.text), attribute);
        // A finger is taller than a row.
        for row in PANEL_BOTTOM - 2..=PANEL_BOTTOM {
            canvas.add_hotspot(row, column..end, ClickTarget::Key(button.key, 1));
        }
        column = end + 2;
    }
    inset
}

fn draw_keyboard(canvas: &mut Canvas, view: &View, help: &str) {
    panel(canvas, 1, COLUMNS - 2, view.page.name());
    canvas.text(PANEL_TOP + 2, 4, help, PLAIN);
    for (index, (name, row, columns)) in keyboard::layout().into_iter().enumerate() {
        let row = PANEL_TOP + 4 + 2 * row;
        let attribute = if index == view.selected { White.on(Green) } else { BAR };
        canvas.text(row, columns.start, &format!(" {name} "), attribute);
        for row in row..row + 2 {
            canvas.add_hotspot(row, columns.clone(), ClickTarget::Item(index));
        }
    }
}
