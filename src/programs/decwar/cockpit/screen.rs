//! The dialogue's colours, and the bar at the foot of the screen.

use crate::hardware::video::COLUMNS;
use crate::pc::Canvas;
use crate::pc::Colour::{self, *};
use crate::programs::decwar::rules::{Object, ShipId, Side};
use crate::programs::decwar::text::ship_name;

/// The width of a full SCAN.
pub const DIALOGUE_WIDTH: usize = 48;
pub const TEXT: u8 = LightGrey.on(Black);
pub const BAR: u8 = Black.on(Cyan);
const FOOTER: u8 = Black.on(LightGrey);
const PROMPTS: [&str; 2] = ["Command: ", "PG> "];
const SIDE_COLOURS: [Colour; 2] = [LightCyan, LightRed];

pub fn colour(object: Object) -> Colour {
    match (object, object.side()) {
        (_, Some(side)) => SIDE_COLOURS[side.index()],
        (Object::Romulan, _) => LightGreen,
        (Object::Star, _) => Yellow,
        _ => White,
    }
}

fn word_colour(word: &str) -> Colour {
    match word.trim_end_matches([',', '.', ':']) {
        "Fed" | "Federation" => SIDE_COLOURS[Side::Federation.index()],
        "Emp" | "Empire" => SIDE_COLOURS[Side::Empire.index()],
        "Romulan" => colour(Object::Romulan),
        alarm if alarm.ends_with("!!") => Yellow,
        name => {
            ShipId::all().find(|&id| ship_name(id) == name).map_or(LightGrey, |id| colour(Object::Ship(id)))
        }
    }
}

/// Draws rows of dialogue from `top` down. Returns the row and column after the last character.
pub fn draw_rows(canvas: &mut Canvas, top: usize, rows: &[String]) -> (usize, usize) {
    let mut end = (top, 0);
    for (row, text) in (top..).zip(rows) {
        let mut column = 0;
        if let Some(prompt) = PROMPTS.iter().find(|prompt| text.starts_with(prompt.trim_end())) {
            canvas.text(row, 0, prompt, LightGreen.on(Black));
            column =
                canvas.text(row, prompt.len(), text.get(prompt.len()..).unwrap_or_default(), White.on(Black));
        } else {
            for word in text.split_inclusive(' ') {
                column = canvas.text(row, column, word, word_colour(word.trim_end()).on(Black));
            }
        }
        end = (row, column);
    }
    end
}

/// Returns the column after the text.
pub fn draw_footer(canvas: &mut Canvas, row: usize, text: &str) -> usize {
    canvas.fill(row, 0, 1, COLUMNS, ' ', FOOTER);
    canvas.text(row, 1, text, FOOTER)
}

pub fn draw_advice(canvas: &mut Canvas, row: usize, reason: &str, command: &str) {
    const KEYS: &str = "HELP  QUIT  PgUp";
    let column = draw_footer(canvas, row, &format!("{reason}  Try "));
    let end = canvas.text(row, column, &format!(" {command} "), Yellow.on(Blue));
    let keys_column = COLUMNS - 1 - KEYS.len();
    if end < keys_column {
        canvas.text(row, keys_column, KEYS, Blue.on(LightGrey));
    }
}
