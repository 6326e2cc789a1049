//! `expect-colour`: the attribute of a cell, or of each cell of a text.

use crate::error::nearest;
use crate::machine::Machine;
use crate::script::arguments::Arguments;
use crate::script::target::Target;

/// In the order of their numbers.
#[rustfmt::skip]
const NAMES: [&str; 16] = [
    "black", "blue", "green", "cyan", "red", "magenta", "brown", "light-grey",
    "dark-grey", "light-blue", "light-green", "light-cyan", "light-red", "light-magenta", "yellow", "white",
];
const FOREGROUND: u8 = 0x0F;
const BACKGROUND: u8 = 0x70;
/// In some modes it makes the background bright instead.
const BLINKING: u8 = 0x80;

pub struct ColourCheck {
    target: Target,
    attribute: u8,
    /// The bits of the attribute that the script has named.
    bits: u8,
}

fn colour(word: &str) -> Result<u8, String> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "").replace("gray", "grey");
    let number = NAMES.iter().position(|name| plain(name) == plain(word));
    number.map(|number| number as u8).ok_or_else(|| match nearest(word, NAMES) {
        Some(name) => format!("there is no colour called {word:?}; did you mean {name}?"),
        None => format!("there is no colour called {word:?}; they are {}", NAMES.join(", ")),
    })
}

/// An attribute in the words of `expect-colour`.
pub fn colour_names(attribute: u8) -> String {
    describe(attribute, u8::MAX)
}

fn describe(attribute: u8, bits: u8) -> String {
    let mut words = String::from(NAMES[usize::from(attribute & FOREGROUND)]);
    if bits & BACKGROUND != 0 {
        words += &format!(" on {}", NAMES[usize::from((attribute & BACKGROUND) >> 4)]);
    }
    if attribute & BLINKING != 0 {
        words += " blinking";
    }
    words
}

impl ColourCheck {
    pub fn parse(arguments: &mut Arguments) -> Result<Self, String> {
        let target = Target::parse(arguments)?;
        let first = arguments.text("colours such as yellow on blue, or an attribute such as 1E")?;
        if let Some(attribute) = u8::from_str_radix(&first, 16).ok().filter(|_| first.len() == 2) {
            return Ok(Self { target, attribute, bits: u8::MAX });
        }
        let (mut attribute, mut bits) = (colour(&first)?, FOREGROUND);
        if arguments.take("on") {
            attribute |= colour(&arguments.text("a colour")?)? << 4;
            bits = u8::MAX;
        }
        if arguments.take("blinking") {
            attribute |= BLINKING;
            bits |= BLINKING;
        }
        Ok(Self { target, attribute, bits })
    }

    pub fn evaluate(&self, machine: &Machine) -> Result<(), String> {
        let (cells, columns) = (machine.cells(), machine.geometry().columns);
        let mut wanted = self.target.find(&machine.text())?;
        let Some(index) = wanted.find(|&index| cells[index].attribute & self.bits != self.attribute) else {
            return Ok(());
        };
        let (row, column, found) = (index / columns + 1, index % columns + 1, cells[index].attribute);
        let (actual, expected) = (describe(found, u8::MAX), describe(self.attribute, self.bits));
        Err(format!("row {row}, column {column} is {actual} ({found:02X}), not {expected}"))
    }
}
