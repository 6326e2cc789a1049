//! DOS: the kernel, its drivers and ANSI.SYS.

pub mod ansi;
pub mod console;
pub mod drivers;
pub mod frame;
pub mod kernel;
pub mod log;
pub mod peripherals;
mod transcript;

pub use log::Log;
pub use peripherals::Peripherals;
