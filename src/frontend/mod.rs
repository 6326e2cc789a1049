//! The front ends. Each turns its host's events into input, and shows pictures and sound.

#[cfg(not(target_family = "wasm"))]
pub mod bbs;
#[cfg(not(target_family = "wasm"))]
pub mod control;
#[cfg(not(target_family = "wasm"))]
pub mod error_window;
#[cfg(not(target_family = "wasm"))]
pub mod exec;
#[cfg(not(target_family = "wasm"))]
pub mod files;
#[cfg(not(target_family = "wasm"))]
mod gdb;
#[cfg(not(target_family = "wasm"))]
pub mod headless;
#[cfg(not(target_family = "wasm"))]
pub mod kiosk;
#[cfg(not(target_family = "wasm"))]
pub mod live;
#[cfg(not(target_family = "wasm"))]
pub mod run;
#[cfg(not(target_family = "wasm"))]
pub mod test;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(not(target_family = "wasm"))]
pub mod tidy;
#[cfg(not(target_family = "wasm"))]
pub mod tty;
pub mod web;
#[cfg(not(target_family = "wasm"))]
pub mod window;
