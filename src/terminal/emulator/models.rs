//! How each emulated terminal behaves. Nothing here is shared with the definition database.

use super::screen::Command::{self, *};
use super::screen::Margin;
use crate::error::suggestion;

/// A code and what it does. In a code, [`ANY`] matches every byte.
pub type Codes = &'static [(&'static [u8], Command)];
pub const ANY: u8 = 0xFF;

#[derive(Clone, Copy)]
pub enum Addressing {
    /// Row, then column, each plus 32.
    Offset32,
    /// Row modulo 24, then column modulo 80, so that a sender can keep both out of the control codes.
    Microterm,
    /// Column modulo 96, then row modulo 32.
    Hazeltine,
    /// `ESC [` sequences, which the VT100 parses for itself.
    Ansi,
}

pub struct Model {
    pub name: &'static str,
    pub(super) rows: u8,
    pub(super) margin: Margin,
    /// Left from the first column goes to the end of the row above: terminfo's `bw`.
    pub(super) wraps_back: bool,
    /// Earlier tables override later ones.
    pub(super) codes: &'static [Codes],
    pub(super) addressing: Addressing,
    /// What up, down, left and right send.
    pub(super) arrows: [&'static [u8]; 4],
    /// Microseconds for which an action keeps the terminal busy.
    pub(super) slow: &'static [(Command, u64)],
    /// The number of bytes that the terminal buffers while it is busy. More are lost.
    pub(super) fifo: usize,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

const TELETYPE: Codes = &[(b"\x07", Bell), (b"\x08", Left), (b"\n", LineFeed), (b"\r", Return)];
const TABS: Codes = &[(b"\t", Tab)];
/// An unknown escape sequence still consumes the byte after the ESC.
const ESCAPES: Codes = &[(b"\x1b\xff", Nothing)];

#[rustfmt::skip]
const DEC: Codes = &[
    (b"\x1bA", Up), (b"\x1bB", Down), (b"\x1bC", Right), (b"\x1bD", Left), (b"\x1bH", Home),
    (b"\x1bJ", EraseBelow), (b"\x1bK", EraseLine),
];
const VT52: Codes = &[(b"\x1bY", Address), (b"\x1bI", ReverseLineFeed)];
const HEATH_AND_BEEHIVE: Codes = &[(b"\x1bE", Clear), (b"\x1bL", InsertLine), (b"\x1bM", DeleteLine)];
#[rustfmt::skip]
const HEATH: Codes = &[
    (b"\x1bp", Reverse(true)), (b"\x1bq", Reverse(false)), (b"\x1bx5", Cursor(false)), (b"\x1by5", Cursor(true)),
    (b"\x1bx\xff", Nothing), (b"\x1by\xff", Nothing),
];
const BEEHIVE: Codes = &[(b"\x1bF", Address), (b"\x1bdP", Reverse(true)), (b"\x1bd\xff", Reverse(false))];

const ADM: Codes = &[(b"\x0b", Up), (b"\x0c", Right), (b"\x1e", Home), (b"\x1b=", Address)];
const CTRL_Z_CLEARS: Codes = &[(b"\x1a", Clear)];
#[rustfmt::skip]
const ADM_EDITING: Codes = &[
    (b"\x1b;", Clear), (b"\x1b:", Clear), (b"\x1b*", Clear), (b"\x1b+", Clear), (b"\x1bT", EraseLine),
    (b"\x1bt", EraseLine), (b"\x1bY", EraseBelow), (b"\x1by", EraseBelow), (b"\x1bE", InsertLine),
    (b"\x1bR", DeleteLine),
];
#[rustfmt::skip]
const TELEVIDEO: Codes = &[
    (b"\x16", Down), (b"\x1bj", ReverseLineFeed), (b"\x1bG4", ReverseInCell(true)),
    (b"\x1bG\xff", ReverseInCell(false)), (b"\x1b.0", Cursor(false)), (b"\x1b.\xff", Cursor(true)),
];
/// Protected characters, between `ESC )` and `ESC (`, are how a Wyse shows standout without losing a cell.
#[rustfmt::skip]
const WYSE: Codes = &[
    (b"\x1b)", Reverse(true)), (b"\x1b(", Reverse(false)), (b"\x1b`0", Cursor(false)), (b"\x1b`1", Cursor(true)),
    (b"\x1b`\xff", Nothing), (b"\x1bH\xff", Nothing),
];
const KAYPRO: Codes =
    &[(b"\x18", EraseLine), (b"\x17", EraseBelow), (b"\x1bE", InsertLine), (b"\x1bR", DeleteLine)];
const OSBORNE: Codes = &[(b"\x1b(", Bright(true)), (b"\x1b)", Bright(false))];
#[rustfmt::skip]
const MICROTERM: Codes = &[
    (b"\x0c", Clear), (b"\x14", Address), (b"\x1a", Up), (b"\x0b", Down), (b"\x18", Right), (b"\x1d", Home),
    (b"\x1e", EraseLine), (b"\x1f", EraseBelow), (b"\x01", InsertLine), (b"\x17", DeleteLine),
];
#[rustfmt::skip]
const HAZELTINE: Codes = &[
    (b"\x10", Right), (b"~\x1c", Clear), (b"~\x11", Address), (b"~\x0f", EraseLine), (b"~\x18", EraseBelow),
    (b"~\x1f", Bright(true)), (b"~\x19", Bright(false)), (b"~\x0c", Up), (b"~\x0b", Down), (b"~\x12", Home),
    (b"~\x1a", InsertLine), (b"~\x13", DeleteLine), (b"~\xff", Nothing),
];

const ADM_FAMILY: Model = Model {
    name: "",
    rows: 24,
    margin: Margin::Wraps,
    wraps_back: false,
    codes: &[ADM_EDITING, ADM, TELETYPE, ESCAPES],
    addressing: Addressing::Offset32,
    arrows: [b"\x0b", b"\n", b"\x08", b"\x0c"],
    slow: &[],
    fifo: 1,
};
const DEC_FAMILY: Model = Model {
    margin: Margin::Stays,
    codes: &[VT52, DEC, TABS, TELETYPE, ESCAPES],
    arrows: [b"\x1bA", b"\x1bB", b"\x1bD", b"\x1bC"],
    ..ADM_FAMILY
};
const TELEVIDEO_FAMILY: Model = Model {
    codes: &[TELEVIDEO, CTRL_Z_CLEARS, ADM_EDITING, ADM, TABS, TELETYPE, ESCAPES],
    arrows: [b"\x0b", b"\x16", b"\x08", b"\x0c"],
    ..ADM_FAMILY
};
const MICROTERM_FAMILY: Model = Model {
    codes: &[MICROTERM, TELETYPE],
    addressing: Addressing::Microterm,
    arrows: [b"\x1a", b"\x0b", b"\x08", b"\x18"],
    slow: &[(Clear, 12_000), (EraseLine, 100)],
    ..ADM_FAMILY
};

pub static MODELS: [Model; 18] = [
    Model {
        name: "vt100",
        margin: Margin::WrapsLate,
        addressing: Addressing::Ansi,
        codes: &[TABS, TELETYPE],
        arrows: [b"\x1b[A", b"\x1b[B", b"\x1b[D", b"\x1b[C"],
        slow: &[(EraseBelow, 50_000), (Address, 5_000), (EraseLine, 3_000)],
        fifo: 64,
        ..ADM_FAMILY
    },
    Model { name: "vt52", ..DEC_FAMILY },
    Model { name: "vt50", rows: 12, codes: &[DEC, TABS, TELETYPE, ESCAPES], arrows: [b""; 4], ..DEC_FAMILY },
    Model { name: "vt50h", rows: 12, ..DEC_FAMILY },
    Model {
        name: "adm3a",
        codes: &[CTRL_Z_CLEARS, ADM, TELETYPE, ESCAPES],
        slow: &[(Clear, 1_000)],
        ..ADM_FAMILY
    },
    Model { name: "adm2", ..ADM_FAMILY },
    Model { name: "soroc", slow: &[(Clear, 2_000)], ..ADM_FAMILY },
    Model {
        name: "beehive",
        margin: Margin::Wraps,
        codes: &[BEEHIVE, HEATH_AND_BEEHIVE, DEC, TELETYPE, ESCAPES],
        ..DEC_FAMILY
    },
    Model { name: "act4", ..MICROTERM_FAMILY },
    Model { name: "act5", ..MICROTERM_FAMILY },
    Model {
        name: "h19",
        margin: Margin::Wraps,
        codes: &[HEATH, HEATH_AND_BEEHIVE, VT52, DEC, TABS, TELETYPE, ESCAPES],
        ..DEC_FAMILY
    },
    Model { name: "tvi910", arrows: ADM_FAMILY.arrows, ..TELEVIDEO_FAMILY },
    Model { name: "tvi925", wraps_back: true, ..TELEVIDEO_FAMILY },
    Model { name: "tvi950", margin: Margin::WrapsLate, ..TELEVIDEO_FAMILY },
    Model {
        name: "wy50",
        wraps_back: true,
        codes: &[WYSE, TELEVIDEO, CTRL_Z_CLEARS, ADM_EDITING, ADM, TABS, TELETYPE, ESCAPES],
        slow: &[(Clear, 20_000)],
        fifo: 32,
        ..ADM_FAMILY
    },
    Model {
        name: "hz1500",
        codes: &[HAZELTINE, TELETYPE],
        addressing: Addressing::Hazeltine,
        arrows: [b"~\x0c", b"\n", b"\x08", b"\x10"],
        ..ADM_FAMILY
    },
    Model {
        name: "kaypro",
        codes: &[KAYPRO, CTRL_Z_CLEARS, ADM, TELETYPE, ESCAPES],
        slow: &[(Clear, 1_000)],
        ..ADM_FAMILY
    },
    Model {
        name: "osborne",
        codes: &[OSBORNE, CTRL_Z_CLEARS, ADM_EDITING, ADM, TELETYPE, ESCAPES],
        ..ADM_FAMILY
    },
];

impl Model {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        MODELS.iter().find(|model| model.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = MODELS.iter().map(|model| model.name).collect();
            format!("the terminals are {}{}", names.join(", "), suggestion(name, names.iter().copied()))
        })
    }
}
