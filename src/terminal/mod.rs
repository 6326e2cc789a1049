//! Serial terminals: the ones that are emulated, and the definitions that programs drive them by.
//!
//! The emulators never read the definitions, so a wrong definition has the effect that it would on a real terminal.

pub mod control;
pub mod database;
pub mod definition;
pub mod display;
pub mod emulator;
mod encoder;
pub mod fit;
pub mod keyboard;
pub mod psf;
pub mod search;
#[cfg(test)]
pub mod tests;
