//! Windows under Wine, Wayland, the browser and the packages. `scripts/check-platforms` builds what they need and runs them.
#![cfg(target_os = "linux")]

#[path = "../doors/assembly.rs"]
mod assembly;
mod browser;
mod browser_access;
mod browser_devices;
mod browser_keys;
mod browser_menu;
mod browser_storage;
mod chromium;
#[path = "../common/mod.rs"]
mod common;
#[path = "../desktop/display.rs"]
#[expect(dead_code, reason = "these tests use little of it")]
mod display;
mod packages;
mod site;
#[path = "../desktop/terminal.rs"]
mod terminal;
mod visit;
#[path = "../common/waiting.rs"]
mod waiting;
mod wayland;
mod wine;

use std::path::{Path, PathBuf};

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The path of a build, which `scripts/check-platforms` passes in `variable`.
fn built(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect("scripts/check-platforms runs these tests").into()
}
