//! The processor: an 8086, an 80286 in real mode, or a 486 with its x87 and protected mode.
//!
//! Each instruction is decoded once into an operation that names the function for its kind, width and
//! operands. That function ends by calling the next operation's, which the compiler turns into a jump.
//! WebAssembly runs the same functions from one loop.
//! An instruction runs if it starts before the deadline, so a run does not depend on how time is sliced.
//!
//! Authorities: Intel's iAPX 86/88 User's Manual, and the Programmer's Reference Manuals of the 80286 and i486.

mod cache;
mod decode;
pub mod descriptor;
mod dispatch;
pub mod exception;
pub mod flags;
mod instructions;
mod protection;
mod registers;
pub mod rig;
mod run;
mod starts;
mod state;
mod step;
mod stored;
mod timing;
mod width;

pub use cache::Cache;
pub use decode::{SERVICE_CYCLES, SERVICE_OPCODE, needs_486};
#[cfg(test)]
pub use dispatch::with_each_dispatcher;
pub use registers::{FarPointer, Reg8, Register, Segment};
pub use run::{Limits, run};
pub use state::{Cpu, Processor, SystemSegment, Table, cr0};
pub use step::{Feature, Stop};
