//! An emulated PC, text mode first, that runs DOS programs and programs written in Rust.
//!
//! A [`Program`] is an `async` function of a [`Pc`]. Hand it to [`main`] to run it in a window, a terminal
//! or a kiosk and to test it with scripts, or drive it directly on a [`Machine`]:
//!
//! ```
//! use b800::{Config, Machine, Program, Time};
//!
//! let greeter = Program::new("greet", "Asks who you are", async |pc, _arguments| {
//!     pc.print("Name? ").await;
//!     let name = pc.read_line(20).await.unwrap_or_default();
//!     pc.print(&format!("Hello, {name}.")).await;
//!     Ok(0)
//! });
//! let mut machine = Machine::new(&Config::default());
//! machine.start(&greeter, &[]);
//! machine.type_text("world\r")?;
//! machine.run_for(Time::from_secs(1));
//! assert!(machine.text().contains("Hello, world."));
//! # Ok::<(), b800::Error>(())
//! ```

// A browser's build leaves out `os`, and so much of what lies below has no caller there.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod bios;
mod board;
mod checksum;
#[cfg(not(target_family = "wasm"))]
mod cli;
pub mod cp437;
#[cfg(not(target_family = "wasm"))]
mod debug;
#[cfg(test)]
#[path = "../tests/common/diskettes.rs"]
mod diskettes;
mod dos;
mod error;
mod frontend;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod hardware;
mod machine;
#[cfg(test)]
#[path = "../tests/common/mutator.rs"]
mod mutator;
#[cfg(not(target_family = "wasm"))]
mod os;
mod pc;
mod programs;
mod render;
mod script;
mod session;
mod terminal;
mod text;
mod vfs;

pub use bios::{DateTime, Registers};
#[cfg(not(target_family = "wasm"))]
pub use cli::{main, run_command};
pub use error::Error;
#[doc(hidden)]
pub use frontend::web;
pub use hardware::clock::Time;
pub use hardware::cpu::Processor;
#[doc(hidden)]
pub use hardware::cpu::rig;
pub use hardware::sound::SoundCard;
pub use hardware::video::{Adapter, COLUMNS, Cell, Phosphor, ROWS};
pub use machine::{Config, Machine};
pub use pc::{Canvas, Colour, Key, Outcome, Pc, Program, Random};
#[doc(hidden)]
pub use render::measure;
