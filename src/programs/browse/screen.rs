//! Drawing the file browser.

use super::listing::{Item, ItemKind, Listing};
use crate::bios::DateTime;
use crate::cp437;
use crate::hardware::video::{COLUMNS, ROWS};
use crate::pc::Colour::{Black, Blue, Cyan, LightCyan, LightGrey, White, Yellow};
use crate::pc::mouse::ClickTarget;
use crate::pc::{Canvas, Key, Pc};
use crate::text::{shortened, shortened_at_start, wrap};

const MARGIN: usize = 2;
const PANEL_TOP: usize = 3;
const PANEL_HEIGHT: usize = 19;
const PANEL_BOTTOM: usize = PANEL_TOP + PANEL_HEIGHT - 1;
pub const VISIBLE_ITEMS: usize = PANEL_HEIGHT - 4;
const LIST_WIDTH: usize = 26;
const NAME_WIDTH: usize = LIST_WIDTH - 8;
const TEXT_LEFT: usize = MARGIN + LIST_WIDTH + 3;
/// A FILE_ID.DIZ has lines of up to 45 characters.
const TEXT_WIDTH: usize = 45;
const DESCRIPTION_TOP: usize = PANEL_TOP + 6;
const TYPED_ROW: usize = PANEL_BOTTOM + 1;
const BAR: u8 = Black.on(LightGrey);
const FRAME: u8 = Cyan.on(Blue);
const TITLE: u8 = Yellow.on(Blue);
const PLAIN: u8 = LightGrey.on(Blue);

const ADVICE: &str = if cfg!(target_family = "wasm") {
    "To bring in a program or a zip file, drop it on this screen."
} else {
    "To bring in a folder or a zip file, start with b800 run PATH, or add --mount D=PATH."
};

/// A host file name with its control codes replaced.
pub fn printable(name: &str) -> String {
    cp437::decode(&cp437::encode(name))
}

pub fn draw(pc: &Pc, listing: &Listing, selected: usize, top: usize, typed: &str) -> Canvas {
    let mut canvas = Canvas::new(PLAIN);
    let column = canvas.text(1, MARGIN + 2, "Folder  ", FRAME);
    canvas.text(1, column, &shortened_at_start(&listing.folder, COLUMNS - MARGIN - column), White.on(Blue));
    draw_list(&mut canvas, &listing.items, selected, top);
    canvas.frame(PANEL_TOP, TEXT_LEFT - 2, PANEL_HEIGHT, TEXT_WIDTH + 4, FRAME);
    let item = listing.items.get(selected);
    if let Some(item) = item {
        draw_details(&mut canvas, pc, item);
    }
    draw_description(&mut canvas, listing);
    if !typed.is_empty() {
        let column = canvas.text(TYPED_ROW, MARGIN + 2, "> ", TITLE);
        let end = canvas.text(
            TYPED_ROW,
            column,
            &shortened_at_start(typed, COLUMNS - MARGIN - column),
            White.on(Blue),
        );
        canvas.cursor(TYPED_ROW, end);
    }
    let leaving = if typed.is_empty() { "Esc Leave" } else { "Esc Clear" };
    let keys = match item.map(Item::is_program) {
        Some(true) => format!("↑↓ Choose   A-Z Find   Enter Start   Space Add arguments   {leaving}"),
        Some(false) => format!("↑↓ Choose   A-Z Find   Enter Open   {leaving}"),
        None => leaving.into(),
    };
    canvas.fill(ROWS - 1, 0, 1, COLUMNS, ' ', BAR);
    canvas.hints(ROWS - 1, MARGIN + 1, &keys, BAR);
    canvas
}

fn draw_list(canvas: &mut Canvas, items: &[Item], selected: usize, top: usize) {
    canvas.frame(PANEL_TOP, MARGIN, PANEL_HEIGHT, LIST_WIDTH, FRAME);
    canvas.text(PANEL_TOP, MARGIN + 2, " Browse ", TITLE);
    let columns = MARGIN + 1..MARGIN + LIST_WIDTH - 1;
    for (row, (index, item)) in (PANEL_TOP + 2..).zip(items.iter().enumerate().skip(top).take(VISIBLE_ITEMS))
    {
        let (mark, colour) = match item.kind {
            ItemKind::Parent => ('◄', LightCyan),
            ItemKind::Program { .. } => (' ', White),
            ItemKind::Folder => ('►', LightCyan),
            ItemKind::Drive => ('■', Yellow),
        };
        let attribute = if index == selected { Black.on(Cyan) } else { colour.on(Blue) };
        canvas.text(
            row,
            MARGIN + 2,
            &format!("   {:NAME_WIDTH$} ", shortened(&item.name, NAME_WIDTH)),
            attribute,
        );
        canvas.put(row, MARGIN + 3, mark, attribute);
        canvas.add_hotspot(row, columns.clone(), ClickTarget::Item(index));
    }
    if top > 0 {
        canvas.put(PANEL_TOP + 1, MARGIN + 3, '▲', FRAME);
        canvas.text(PANEL_TOP + 1, MARGIN + 5, &format!("{top} more"), FRAME);
        let presses = 1 + usize::from(selected + 1 == top + VISIBLE_ITEMS);
        canvas.add_hotspot(PANEL_TOP + 1, columns.clone(), ClickTarget::Key(Key::PageUp, presses));
    }
    if let Some(below @ 1..) = items.len().checked_sub(top + VISIBLE_ITEMS) {
        canvas.put(PANEL_BOTTOM - 1, MARGIN + 3, '▼', FRAME);
        canvas.text(PANEL_BOTTOM - 1, MARGIN + 5, &format!("{below} more"), FRAME);
        let presses = 1 + usize::from(selected == top);
        canvas.add_hotspot(PANEL_BOTTOM - 1, columns, ClickTarget::Key(Key::PageDown, presses));
    }
}

fn with_commas(number: u64) -> String {
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1_000), number % 1_000),
    }
}

fn draw_details(canvas: &mut Canvas, pc: &Pc, item: &Item) {
    canvas.text(PANEL_TOP, TEXT_LEFT, &format!(" {} ", shortened(&item.name, TEXT_WIDTH - 2)), TITLE);
    let column = canvas.text(PANEL_TOP + 2, TEXT_LEFT, item.kind_name(), White.on(Blue));
    let ItemKind::Program { size, .. } = item.kind else { return };
    let unit = if size == 1 { "byte" } else { "bytes" };
    canvas.text(PANEL_TOP + 2, column, &format!(" of {} {unit}", with_commas(size)), PLAIN);
    if let Some(date) = pc.drive().details(&item.path).ok().and_then(|details| details.stamp.moment()) {
        let DateTime { year, month, day, hour, minute, .. } = date;
        let text = format!("Dated {year}-{month:02}-{day:02}  {hour:02}:{minute:02}");
        canvas.text(PANEL_TOP + 3, TEXT_LEFT, &text, PLAIN);
    }
}

fn draw_description(canvas: &mut Canvas, listing: &Listing) {
    let lines = match &listing.description {
        // A description is often ASCII art, so its spaces are preserved.
        Some(description)
            if description.lines().all(|line| line.trim_end().chars().count() <= TEXT_WIDTH) =>
        {
            description.lines().map(|line| line.trim_end().into()).collect()
        }
        Some(description) => wrap(description, TEXT_WIDTH),
        None if listing.items.iter().any(Item::is_program) => return,
        None if !listing.programs_below.is_empty() => {
            let paths = listing.programs_below.iter().map(|path| shortened_at_start(path, TEXT_WIDTH));
            ["The programs are in folders:".into(), String::new()].into_iter().chain(paths).collect()
        }
        None => wrap(&format!("There is no .COM, .EXE or .BAT file in this folder.\n\n{ADVICE}"), TEXT_WIDTH),
    };
    let mut top = PANEL_TOP + 2;
    if !listing.items.is_empty() {
        canvas.fill(DESCRIPTION_TOP - 1, TEXT_LEFT, 1, TEXT_WIDTH, '─', FRAME);
        top = DESCRIPTION_TOP;
    }
    for (row, line) in (top..PANEL_BOTTOM).zip(lines) {
        canvas.text(row, TEXT_LEFT, &line, PLAIN);
    }
}
