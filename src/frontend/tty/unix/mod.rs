//! A terminal that is a stream of bytes in each direction.

mod keyboard;
mod screen;

pub use keyboard::Keyboard;
pub use screen::{Screen, restore_terminal};
