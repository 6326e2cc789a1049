//! The real window, kiosk and tty, driven as a person would: real key events in, real pixels out.
#![cfg(target_os = "linux")]

#[path = "../common/captures.rs"]
mod captures;
#[path = "../common/mod.rs"]
mod common;
mod display;
mod docs;
mod kiosk;
mod other_desktops;
mod terminal;
mod tty;
#[path = "../common/waiting.rs"]
mod waiting;
mod window;
