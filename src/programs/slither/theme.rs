//! The symbols and colours that the game is drawn in.

use super::rules::Tile;
use crate::cp437;
use crate::hardware::video::Cell;
use crate::pc::Colour::{self, *};
use crate::terminal::control::ControlString;
use crate::terminal::definition::{Definition, Driver};
use crate::terminal::display::STANDOUT;
use std::fmt;

pub const SYMBOL_NAMES: [&str; 4] = ["snake", "second-snake", "rock", "border"];
/// CP437 bytes, in the order of [`SYMBOL_NAMES`].
pub type Symbols = [u8; 4];
pub const STANDARD_SYMBOLS: Symbols = *b"*%@#";

/// A symbol is typed as itself or by its code, and must differ from the `others`.
pub fn parse_symbol(text: &str, others: &[u8]) -> Result<u8, String> {
    let bytes = match text.chars().collect::<Vec<_>>()[..] {
        [glyph] => Vec::from_iter(cp437::from_char(glyph)),
        _ => ControlString::parse(text)?.bytes(),
    };
    match bytes[..] {
        [byte] if byte.is_ascii_digit() => Err("a digit would look like food".into()),
        [byte] if cp437::to_char(byte).is_whitespace() => Err("a blank could not be seen".into()),
        [byte] if others.contains(&byte) => Err("that symbol is taken".into()),
        [byte] => Ok(byte),
        _ => Err("expected one character of the PC's, or its code as in <219>".into()),
    }
}

#[rustfmt::skip]
pub const COLOUR_NAMES: [&str; 16] = [
    "black", "blue", "green", "cyan", "red", "magenta", "brown", "light gray",
    "dark gray", "light blue", "light green", "light cyan", "light red", "light magenta", "yellow", "white",
];
/// Only the first eight colours can be backgrounds. The others would blink.
const BACKGROUNDS: u8 = 8;

/// A colour, on a background of its own or on the common one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink {
    colour: u8,
    background: Option<u8>,
}

fn parse_colour(text: &str, is_background: bool) -> Result<u8, String> {
    let squeezed = |text: &str| text.replace([' ', '-'], "").replace("grey", "gray");
    let found = (0..)
        .zip(COLOUR_NAMES)
        .find(|&(code, name)| squeezed(text) == squeezed(name) || text.trim().parse() == Ok(code));
    match found {
        Some((BACKGROUNDS.., _)) if is_background => Err("a background is one of the colors 0 to 7".into()),
        Some((code, _)) => Ok(code),
        None => Err("expected a color's name, or its number from 0 to 15".into()),
    }
}

impl Ink {
    const fn of(colour: Colour) -> Self {
        Self { colour: colour as u8, background: None }
    }

    const fn on(self, background: Colour) -> Self {
        Self { background: Some(background as u8), ..self }
    }

    /// Reads `yellow`, `14` or `yellow on blue`, for the part `index` of [`INK_NAMES`].
    pub fn parse(text: &str, index: usize) -> Result<Self, String> {
        let text = text.to_lowercase().replace(char::is_whitespace, " ");
        Ok(match text.split_once(" on ").filter(|_| index != BACKGROUND) {
            Some((colour, behind)) => {
                Self { colour: parse_colour(colour, false)?, background: Some(parse_colour(behind, true)?) }
            }
            None => Self { colour: parse_colour(&text, index == BACKGROUND)?, background: None },
        })
    }
}

impl fmt::Display for Ink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(COLOUR_NAMES[usize::from(self.colour)])?;
        self.background.iter().try_for_each(|&code| write!(f, " on {}", COLOUR_NAMES[usize::from(code)]))
    }
}

pub const INK_NAMES: [&str; 9] =
    ["background", "text", "headings", "bars", "border", "snake", "second-snake", "food", "rock"];
const BACKGROUND: usize = 0;
/// In the order of [`INK_NAMES`].
pub type Inks = [Ink; 9];
pub const STANDARD_INKS: Inks = [
    Ink::of(Black),
    Ink::of(LightGrey),
    Ink::of(Yellow),
    Ink::of(White).on(Blue),
    Ink::of(Black).on(Brown),
    Ink::of(Yellow).on(Green),
    Ink::of(LightCyan).on(Magenta),
    Ink::of(White).on(Red),
    Ink::of(LightGrey),
];

pub fn attributes(inks: &Inks) -> [u8; 9] {
    let mut attributes = inks.map(|ink| ink.background.unwrap_or(inks[BACKGROUND].colour) << 4 | ink.colour);
    attributes[BACKGROUND] = inks[BACKGROUND].colour << 4 | LightGrey as u8;
    attributes
}

const PLAIN: u8 = LightGrey.on(Black);
const BRIGHT: u8 = White.on(Black);
const BACKGROUND_BITS: u8 = 0xF0;

/// Symbols and attributes, made to fit one console.
pub struct Theme {
    pub symbols: Symbols,
    pub background: u8,
    pub text: u8,
    pub heading: u8,
    pub bar: u8,
    /// For the names of keys in a bar.
    pub bar_key: u8,
    pub border: u8,
    /// The attribute of the logo's blocks, if the console can draw the logo quickly.
    pub logo: Option<u8>,
    snakes: [u8; 2],
    /// In colour, a head is drawn in its body's background colour, on grey.
    heads: [u8; 2],
    dead_head: u8,
    food: u8,
    rock: u8,
}

impl Theme {
    pub fn new(definition: &Definition, symbols: Symbols, inks: &Inks) -> Self {
        let symbols =
            if symbols.iter().all(|&byte| definition.can_show(byte)) { symbols } else { STANDARD_SYMBOLS };
        let driver = definition.driver;
        let [background, text, heading, bar, border, first, second, food, rock] = match driver {
            Driver::Color => attributes(inks),
            Driver::Mono => [PLAIN, PLAIN, BRIGHT, STANDOUT, PLAIN, BRIGHT, BRIGHT, BRIGHT, PLAIN],
            // On a serial line every change of attribute costs time that the game needs.
            Driver::Strings => [PLAIN, PLAIN, STANDOUT, PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, PLAIN],
        };
        let in_colour = |coloured, otherwise| if driver == Driver::Color { coloured } else { otherwise };
        Self {
            symbols,
            background,
            text,
            heading,
            bar,
            bar_key: in_colour(bar & BACKGROUND_BITS | heading & !BACKGROUND_BITS, bar),
            border,
            logo: (driver != Driver::Strings)
                .then_some(in_colour(first, STANDOUT))
                .filter(|logo| logo & BACKGROUND_BITS != background & BACKGROUND_BITS),
            snakes: [first, second],
            heads: [first, second].map(|body| in_colour(STANDOUT | body >> 4, body)),
            dead_head: in_colour(Yellow.on(Red), STANDOUT),
            food,
            rock,
        }
    }

    pub fn cell(&self, tile: Tile) -> Cell {
        let [_, _, rock, _] = self.symbols;
        let (character, attribute) = match tile {
            Tile::Empty => (b' ', self.background),
            Tile::Food(value) => (b'0' + value, self.food),
            Tile::Rock => (rock, self.rock),
            Tile::Body(snake) => (self.symbols[snake], self.snakes[snake]),
            Tile::Head(snake) => (self.symbols[snake], self.heads[snake]),
            Tile::DeadBody(snake) => (self.symbols[snake], self.text),
            Tile::DeadHead(snake) => (self.symbols[snake], self.dead_head),
        };
        Cell { character, attribute }
    }
}
