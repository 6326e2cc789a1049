//! The board, which is all of the emulated state, and the DOS that works on it.

pub mod ansi;
mod board;
pub mod console;
pub mod drive;
mod drivers;
pub mod error;
mod frame;
pub mod kernel;
mod log;
mod processor;
mod surroundings;
pub mod text;
mod transcript;

pub use board::Board;
pub use log::Log;
pub use surroundings::Surroundings;
