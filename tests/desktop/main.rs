//! The real window, kiosk and tty, driven as a person would: real key events in, real pixels out.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod display;
mod docs;
mod kiosk;
mod tty;
mod window;
