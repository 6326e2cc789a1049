//! All that DECWAR prints about a war, in its three lengths.

pub mod list;
mod output;
pub mod points;
pub mod replies;
pub mod reports;
pub mod scan;
pub mod status;

pub use output::Output;

use super::rules::{Device, Object, SHIPS, Sector, ShipId, Side};
use super::words::Word;

pub const BANNER: &str = "[DECWAR Version 2.2, 25-Dec-79]";
pub const SYNTAX_ERROR: &str = "%Syntax error";

#[rustfmt::skip]
const SHIP_NAMES: [&str; SHIPS] = [
    "Excalibur", "Farragut", "Intrepid", "Lexington", "Nimitz", "Savannah", "Trenton", "Vulcan", "Yorktown",
    "Buzzard", "Cobra", "Demon", "Goblin", "Hawk", "Jackal", "Manta", "Panther", "Wolf",
];

/// Long, medium and short.
const DEVICE_NAMES: [[&str; 3]; Device::ALL.len()] = [
    ["Deflector Shields", "Shields", "SH"],
    ["Warp Engines", "Warp", "WA"],
    ["Impulse Engines", "Impulse", "IM"],
    ["Life Support", "Life Sup", "LS"],
    ["Torpedo Tubes", "Torps", "TO"],
    ["Phasers", "Phasers", "PH"],
    ["Computer", "Computer", "CO"],
    ["Radio", "Radio", "RA"],
    ["Tractor Beam", "Tractor", "TR"],
];

pub fn ship_name(id: ShipId) -> &'static str {
    SHIP_NAMES[id.index()]
}

impl Word {
    /// The first ship whose name this abbreviates.
    pub fn ship(&self) -> Option<ShipId> {
        ShipId::all().find(|&id| self.is(ship_name(id)))
    }
}

pub fn side_name(side: Side) -> &'static str {
    ["Federation", "Empire"][side.index()]
}

pub fn device_names(device: Device) -> [&'static str; 3] {
    DEVICE_NAMES[device as usize]
}

/// The long name and the symbol.
pub fn object_names(object: Object) -> [&'static str; 2] {
    match object {
        Object::Ship(id) => [ship_name(id), &ship_name(id)[..1]],
        Object::Base(Side::Federation) => ["Fed Base", "[]"],
        Object::Base(Side::Empire) => ["Emp Base", "()"],
        Object::Planet(None) => ["Neu planet", " @"],
        Object::Planet(Some(Side::Federation)) => ["Fed planet", "+@"],
        Object::Planet(Some(Side::Empire)) => ["Emp planet", "-@"],
        Object::Romulan => ["Romulan", "~~"],
        Object::Star => ["Star", "*"],
        Object::BlackHole => ["Black Hole", "BH"],
    }
}

pub fn plural(count: i32) -> &'static str {
    if count == 1 { "" } else { "s" }
}

pub fn clock(seconds: u64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60)
}

pub fn romulan_option(is_on: bool) -> &'static str {
    if is_on { "There are Romulans in this game." } else { "Romulans are NOT in this game." }
}

pub fn black_hole_option(is_on: bool) -> &'static str {
    if is_on { "There are Black holes in this game." } else { "Black holes are NOT in this game." }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Length {
    #[default]
    Long,
    Medium,
    Short,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coordinates {
    #[default]
    Absolute,
    Relative,
    Both,
}

/// One captain's output format.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub length: Length,
    pub coordinates: Coordinates,
    /// Where relative coordinates count from.
    pub origin: Sector,
}

impl Style {
    /// The long, the medium or the short one.
    pub fn pick<T>(&self, [long, medium, short]: [T; 3]) -> T {
        match self.length {
            Length::Long => long,
            Length::Medium => medium,
            Length::Short => short,
        }
    }

    pub fn is_long(&self) -> bool {
        self.length == Length::Long
    }

    pub fn is_short(&self) -> bool {
        self.length == Length::Short
    }

    pub fn long_or<T>(&self, long: T, shorter: T) -> T {
        if self.is_long() { long } else { shorter }
    }

    pub fn unless_short<'a>(&self, text: &'a str) -> &'a str {
        if self.is_short() { "" } else { text }
    }

    pub fn name(&self, object: Object) -> &'static str {
        object_names(object)[self.long_or(0, 1)]
    }

    fn with_sign(&self, sign: &str, tenths: u64, width: usize) -> String {
        let whole = format!("{sign}{}", tenths / 10);
        if self.is_short() { format!("{whole:>width$}") } else { format!("{whole:>width$}.{}", tenths % 10) }
    }

    /// Formats a number of tenths. Its whole part fills `width` columns.
    pub fn tenths(&self, tenths: impl Into<i64>, width: usize) -> String {
        let tenths = tenths.into();
        self.with_sign(if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs(), width)
    }

    /// The sign says whether the shields are up.
    pub fn shields(&self, strength: i32, are_up: bool, width: usize) -> String {
        self.with_sign(if are_up { "+" } else { "-" }, strength.unsigned_abs().into(), width)
            + self.unless_short("%")
    }

    /// A position with no `@`. In a table, V and H each fill `width` columns.
    pub fn position(&self, at: Sector, width: usize) -> String {
        let offset = |offset: i32| {
            let signed = if offset == 0 { "0".into() } else { format!("{offset:+}") };
            format!("{signed:>0$}", width + 1)
        };
        let absolute = || format!("{:width$}-{:width$}", at.v, at.h);
        let relative = || format!("{},{}", offset(at.v - self.origin.v), offset(at.h - self.origin.h));
        // In a sentence, one's own sector needs no offsets.
        let is_own = at == self.origin && width == 0;
        match self.coordinates {
            Coordinates::Relative if is_own => String::new(),
            Coordinates::Relative => relative(),
            Coordinates::Both if !is_own => format!("{} {}", absolute(), relative()),
            _ => absolute(),
        }
    }

    /// A position, with the `@` that goes before an absolute one.
    pub fn place(&self, at: Sector, width: usize) -> String {
        let mark = if self.coordinates == Coordinates::Relative { "" } else { self.unless_short("@") };
        format!("{mark}{}", self.position(at, width))
    }
}
