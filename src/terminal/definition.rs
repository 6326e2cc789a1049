//! A terminal definition: what a TERMLIB set says about a console.

use super::control::ControlString;
use super::psf::{Set, number};
use crate::Error;
use crate::error::suggestion;
use crate::pc::Key;

pub const KIND: &str = "TERMLIB";
/// NEWTERM converts the versions before it.
pub const VERSION: u32 = 4;

/// Every field, in the order in which TERMSET asks for them.
pub const FIELDS: [&str; 24] = [
    "description",
    "driver",
    "scan-lines",
    "rows",
    "columns",
    "clear",
    "address",
    "home",
    "up",
    "down",
    "left",
    "right",
    "erase-line",
    "standout-on",
    "standout-off",
    "standout-takes-cell",
    "cursor-off",
    "cursor-on",
    "key-up",
    "key-down",
    "key-left",
    "key-right",
    "eight-bit",
    "unprintable",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Driver {
    /// Control strings, sent to the console.
    #[default]
    Strings,
    /// The PC's BIOS and video memory, without and with colour.
    Mono,
    Color,
}

/// An empty control string means that the terminal lacks the capability.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    pub driver: Driver,
    /// The height of a character, for a BIOS that reports the wrong cursor shape.
    pub scan_lines: Option<u8>,
    pub rows: u8,
    pub columns: u8,
    pub clear: ControlString,
    pub address: ControlString,
    pub home: ControlString,
    pub up: ControlString,
    pub down: ControlString,
    pub left: ControlString,
    pub right: ControlString,
    pub erase_line: ControlString,
    pub standout_on: ControlString,
    pub standout_off: ControlString,
    pub standout_takes_cell: bool,
    pub cursor_off: ControlString,
    pub cursor_on: ControlString,
    /// What the arrow keys send. A key may have several sequences, and none is empty.
    pub arrows: Vec<(Vec<u8>, Key)>,
    pub is_eight_bit: bool,
    pub unprintable: Vec<u8>,
}

pub fn yes_or_no(text: &str) -> Result<bool, String> {
    match text.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(true),
        "" | "n" | "no" => Ok(false),
        _ => Err("expected yes or no".into()),
    }
}

impl Definition {
    /// Reads a set of the file `path`.
    pub fn from_set(path: &str, set: &Set) -> Result<Self, Error> {
        let at_heading = |cause: String| Error::at(path, set.line, cause);
        match set.version {
            VERSION => {}
            old @ ..VERSION => return Err(at_heading(format!("version {old} is old; NEWTERM converts it"))),
            new => return Err(at_heading(format!("this b800 reads version {VERSION}, not {new}"))),
        }
        let mut definition = Self::default();
        set.read(path, |field, value| definition.set(field, value))?;
        definition.check().map_err(at_heading)?;
        Ok(definition)
    }

    pub fn set(&mut self, field: &str, value: &str) -> Result<(), String> {
        match field {
            "description" => {}
            "driver" => {
                self.driver = match value.to_lowercase().as_str() {
                    "" | "strings" => Driver::Strings,
                    "mono" => Driver::Mono,
                    "color" | "colour" => Driver::Color,
                    _ => return Err("expected strings, mono or color".into()),
                }
            }
            "scan-lines" => {
                self.scan_lines = (!value.is_empty()).then(|| number(value, 2, 32)).transpose()?
            }
            "rows" => self.rows = number(value, 12, u8::MAX)?,
            "columns" => self.columns = number(value, 80, u8::MAX)?,
            "clear" => self.clear = ControlString::parse(value)?,
            "address" => self.address = ControlString::parse_address(value)?,
            "home" => self.home = ControlString::parse(value)?,
            "up" => self.up = ControlString::parse(value)?,
            "down" => self.down = ControlString::parse(value)?,
            "left" => self.left = ControlString::parse(value)?,
            "right" => self.right = ControlString::parse(value)?,
            "erase-line" => self.erase_line = ControlString::parse(value)?,
            "standout-on" => self.standout_on = ControlString::parse(value)?,
            "standout-off" => self.standout_off = ControlString::parse(value)?,
            "standout-takes-cell" => self.standout_takes_cell = yes_or_no(value)?,
            "cursor-off" => self.cursor_off = ControlString::parse(value)?,
            "cursor-on" => self.cursor_on = ControlString::parse(value)?,
            "key-up" => self.add_arrow(Key::Up, value)?,
            "key-down" => self.add_arrow(Key::Down, value)?,
            "key-left" => self.add_arrow(Key::Left, value)?,
            "key-right" => self.add_arrow(Key::Right, value)?,
            "eight-bit" => self.is_eight_bit = yes_or_no(value)?,
            "unprintable" => self.unprintable = ControlString::parse(value)?.bytes(),
            _ => return Err(format!("there is no such field{}", suggestion(field, FIELDS))),
        }
        Ok(())
    }

    fn add_arrow(&mut self, key: Key, sequences: &str) -> Result<(), String> {
        for sequence in sequences.replace(" OR ", " or ").split(" or ") {
            let bytes = ControlString::parse(sequence)?.bytes();
            self.arrows.extend((!bytes.is_empty()).then_some((bytes, key)));
        }
        Ok(())
    }

    /// Checks that the definition has the fields that drawing needs.
    fn check(&self) -> Result<(), String> {
        let steps = [&self.home, &self.up, &self.down, &self.left, &self.right];
        let missing = if self.rows == 0 || self.columns == 0 {
            "rows and columns"
        } else if self.driver != Driver::Strings {
            return Ok(());
        } else if self.clear.is_empty() {
            "a string for clear"
        } else if self.address.is_empty() && steps.iter().any(|step| step.is_empty()) {
            "a string for address, or else for home, up, down, left and right"
        } else if self.standout_on.is_empty() != self.standout_off.is_empty() {
            "both standout-on and standout-off, or neither"
        } else {
            return Ok(());
        };
        Err(format!("a definition needs {missing}"))
    }

    pub fn has_standout(&self) -> bool {
        !self.standout_on.is_empty() && !self.standout_takes_cell
    }

    /// Whether sending this CP437 byte shows its glyph.
    pub fn can_show(&self, byte: u8) -> bool {
        let is_text = !byte.is_ascii_control() && (byte.is_ascii() || self.is_eight_bit);
        self.driver != Driver::Strings || (is_text && !self.unprintable.contains(&byte))
    }
}
