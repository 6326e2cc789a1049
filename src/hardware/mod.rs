//! The devices, each behind its true ports and addresses on the [`Bus`].

mod bus;
pub mod clock;
pub mod keyboard;
pub mod serial;
pub mod speaker;
pub mod timer;
pub mod video;

pub use bus::{Bus, linear};
