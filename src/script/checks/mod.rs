//! Parsing and evaluation of the checks on files, colours and tones.

mod colour;
mod file;
mod tone;

pub use colour::{ColourCheck, colour_names};
pub use file::FileCheck;
pub use tone::{ToneCheck, list_tones};
