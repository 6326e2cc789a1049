//! The real window, kiosk and tty, driven as a person would: real key events in, real pixels out.

mod display;
mod docs;
mod kiosk;
mod other_desktops;
mod player;
mod terminal;
mod tty;
mod window;
