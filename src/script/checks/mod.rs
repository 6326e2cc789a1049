//! The checks on files, colours and tones: their words, and their verdicts.

mod colour;
mod file;
mod tone;

pub use colour::ColourCheck;
pub use file::FileCheck;
pub use tone::{ToneCheck, list_tones};
