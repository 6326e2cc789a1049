//! What each instruction does, in the groups of Intel's manual.

pub mod arithmetic;
pub mod bits;
pub mod control;
pub mod coprocessor;
pub mod decimal;
pub mod logic;
pub mod multiply;
pub mod ports;
pub mod processor;
pub mod shift;
pub mod stack;
pub mod string;
pub mod system;
pub mod transfer;
