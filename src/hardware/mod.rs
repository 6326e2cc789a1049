//! The processor, memory and devices, at their real ports and addresses on the [`Bus`].

pub mod block;
mod bus;
pub mod clock;
pub mod cmos;
pub mod cpu;
pub mod devices;
mod dma;
pub mod game_port;
pub mod interrupts;
pub mod keyboard;
pub mod memory;
pub mod mouse;
pub mod parallel;
pub mod serial;
pub mod sound;
pub mod speaker;
pub mod timer;
pub mod tones;
pub mod video;
pub mod x87;

pub use bus::Bus;
pub use memory::linear;
