//! The front ends for callers: a door under a BBS, and a telnet server.

mod call;
pub mod door;
pub mod serve;
pub mod watch;

#[cfg(any(fuzzing, test))]
pub use call::drop_file;
