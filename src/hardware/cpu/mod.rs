//! The processor: an 8086, or an 80286 in real mode, without a coprocessor.
//!
//! Each instruction is decoded once into an operation that names the function for its kind, width and
//! operands. That function ends by calling the next operation's, which the compiler turns into a jump.
//! WebAssembly runs the same functions from one loop.
//! An instruction runs if it starts before the deadline, so a run does not depend on how time is sliced.
//!
//! Authorities: Intel's iAPX 86/88 User's Manual and 80286 Programmer's Reference Manual.

mod cache;
mod decode;
mod dispatch;
pub mod flags;
mod instructions;
pub mod rig;
mod run;
mod state;
mod step;
mod timing;
mod width;

pub use cache::Cache;
pub use decode::{SERVICE_CYCLES, SERVICE_OPCODE, needs_386};
#[cfg(test)]
pub use dispatch::with_each_dispatcher;
pub use run::{Limits, run};
pub use state::{Cpu, FarPointer, Processor, Reg8, Register, Segment};
pub use step::{IoBus, Stop};
