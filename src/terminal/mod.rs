//! Serial terminals: the ones that are emulated, and the definitions that programs drive them by.

pub mod emulator;
