//! The menu's picture.

use super::Choice;
use super::switches::FIRST_KEY;
use crate::dos::text::wrap;
use crate::hardware::video::{Adapter, COLUMNS};
use crate::pc::Colour::{Black, Blue, Cyan, LightBlue, LightCyan, LightGrey, White, Yellow};
use crate::pc::mouse::Meaning;
use crate::pc::{Canvas, HOTKEYS_VARIABLE, Key, Pc, TITLE_VARIABLE};

#[rustfmt::skip]
const LOGO: [&str; 5] = [
    "██       ▄█▀▀▀█▄  ▄█▀▀▀█▄  ▄█▀▀▀█▄",
    "██▄▄▄▄   ██   ██  ██  ▄██  ██  ▄██",
    "██   ██  ▄█▀▀▀█▄  ██▄█▀██  ██▄█▀██",
    "██   ██  ██   ██  ██▀  ██  ██▀  ██",
    "▀▀▀▀▀▀    ▀▀▀▀▀    ▀▀▀▀▀    ▀▀▀▀▀ ",
];
const PANEL_TOP: usize = 8;
const PANEL_HEIGHT: usize = 14;
const VISIBLE_CHOICES: usize = PANEL_HEIGHT - 4;
const LIST_LEFT: usize = 3;
const LIST_WIDTH: usize = 25;
const TEXT_LEFT: usize = LIST_LEFT + LIST_WIDTH + 4;
const TEXT_WIDTH: usize = COLUMNS - TEXT_LEFT - 6;
const BAR: u8 = Black.on(LightGrey);

/// The first choice on show, after the keys have selected one.
pub fn top_for(selected: usize) -> usize {
    (selected + 1).saturating_sub(VISIBLE_CHOICES)
}

pub fn draw(
    pc: &Pc,
    choices: &[Choice],
    (selected, top): (usize, usize),
    asked_to_quit: bool,
    can_browse: bool,
) -> Canvas {
    let mut canvas = Canvas::new(LightGrey.on(Blue));
    draw_heading(&mut canvas, pc);
    draw_list(&mut canvas, choices, selected, top);
    canvas.frame(PANEL_TOP, TEXT_LEFT - 3, PANEL_HEIGHT, TEXT_WIDTH + 6, Cyan.on(Blue));
    if let Some(choice @ Choice { entry, .. }) = choices.get(selected) {
        canvas.text(PANEL_TOP, TEXT_LEFT - 1, &format!(" {:.TEXT_WIDTH$} ", entry.title), Yellow.on(Blue));
        for (row, line) in (PANEL_TOP + 2..).zip(wrap(&entry.caption, TEXT_WIDTH)).take(VISIBLE_CHOICES) {
            canvas.text(row, TEXT_LEFT, &line, LightGrey.on(Blue));
        }
        draw_switches(&mut canvas, choice);
    }
    canvas.centre(22, &pc.variable(HOTKEYS_VARIABLE).unwrap_or_default(), Cyan.on(Blue));
    canvas.fill(24, 0, 1, COLUMNS, ' ', BAR);
    let keys = match asked_to_quit {
        true => "Switch off?   Y yes   Any other key no",
        false if pc.is_kiosk() => "↑↓ Choose   Enter Start",
        false if can_browse => "↑↓ Choose   Enter Start   F2 Browse   Esc Switch off",
        false => "↑↓ Choose   Enter Start   Esc Switch off",
    };
    canvas.hints(24, LIST_LEFT, keys, BAR);
    let now = pc.date();
    let clock = format!("{}-{:02}-{:02}  {:02}:{:02}", now.year, now.month, now.day, now.hour, now.minute);
    canvas.text(24, COLUMNS - LIST_LEFT - clock.len(), &clock, BAR);
    canvas
}

/// They stand at the foot of the caption's panel.
fn draw_switches(canvas: &mut Canvas, choice: &Choice) {
    let top = PANEL_TOP + PANEL_HEIGHT - 1 - choice.positions.len();
    for ((row, key), (name, position)) in (top..).zip(FIRST_KEY..).zip(choice.switches()) {
        canvas.fill(row, TEXT_LEFT, 1, TEXT_WIDTH, ' ', LightGrey.on(Blue));
        let column = canvas.text(row, TEXT_LEFT, &format!("F{key}  "), Yellow.on(Blue));
        let column = canvas.text(row, column, &format!("{name:12}"), LightGrey.on(Blue));
        let end = canvas.text(row, column, position, White.on(Blue));
        canvas.add_spot(row, TEXT_LEFT..end, Meaning::Key(Key::Function(key), 1));
    }
}

fn draw_heading(canvas: &mut Canvas, pc: &Pc) {
    for ((row, line), colour) in (2..).zip(LOGO).zip([White, LightCyan, LightCyan, LightBlue, LightBlue]) {
        canvas.text(row, LIST_LEFT + 1, line, colour.on(Blue));
    }
    let title = pc
        .variable(TITLE_VARIABLE)
        .unwrap_or_else(|| "A text-mode PC, and programs that live again on it".into());
    let lines = wrap(&title, 31);
    let adapter = match pc.adapter() {
        Adapter::Mda(_) => "MDA",
        Adapter::Cga => "CGA",
        Adapter::Vga => "VGA",
    };
    for (row, line) in (2..5).zip(&lines) {
        canvas.text(row, 45, line, White.on(Blue));
    }
    canvas.text(5, 45, &format!("{adapter} · 80x25 · 640 KB"), Cyan.on(Blue));
}

fn draw_list(canvas: &mut Canvas, choices: &[Choice], selected: usize, first: usize) {
    canvas.frame(PANEL_TOP, LIST_LEFT, PANEL_HEIGHT, LIST_WIDTH, Cyan.on(Blue));
    canvas.text(PANEL_TOP, LIST_LEFT + 2, " Programs ", Yellow.on(Blue));
    let shown = choices.iter().enumerate().skip(first).take(VISIBLE_CHOICES);
    for (row, (index, Choice { entry, .. })) in (PANEL_TOP + 2..).zip(shown) {
        let (digit, name) = if index == selected {
            (Black.on(Cyan), Black.on(Cyan))
        } else {
            (Yellow.on(Blue), White.on(Blue))
        };
        let shortcut = if index < 9 { format!(" {}  ", index + 1) } else { " ".repeat(4) };
        let column = canvas.text(row, LIST_LEFT + 2, &shortcut, digit);
        canvas.text(row, column, &format!("{:1$.1$}", entry.title, LIST_WIDTH - 8), name);
        canvas.add_spot(row, LIST_LEFT + 1..LIST_LEFT + LIST_WIDTH - 1, Meaning::Item(index));
    }
    if first + VISIBLE_CHOICES < choices.len() {
        let (row, column) = (PANEL_TOP + PANEL_HEIGHT - 2, LIST_LEFT + 6);
        let end = canvas.text(row, column, "▼ more", Cyan.on(Blue));
        let last_of_next_page = (first + 2 * VISIBLE_CHOICES).min(choices.len()) - 1;
        canvas.add_spot(row, column..end, Meaning::Key(Key::Down, last_of_next_page - selected));
    }
}
