//! The console of Windows, whose keys arrive whole and whose cells are written directly.

mod keyboard;
mod screen;

pub use keyboard::Keyboard;
pub use screen::{Screen, restore_terminal};
