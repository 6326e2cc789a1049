//! The hardware, the BIOS and the script language, through the command line.

mod ansi;
#[cfg(unix)]
#[path = "../common/captures.rs"]
mod captures;
#[path = "../common/mod.rs"]
mod common;
mod drives;
mod endings;
mod fuzz;
mod keyboard;
mod large;
mod modes;
mod modules;
mod mouse;
mod outputs;
mod picture;
mod recording;
mod reference;
mod sauce;
mod scripts;
mod snapshots;
mod sound;
mod source;
mod states;
mod time;
mod video;

/// What a script prints, with its lines joined by spaces.
fn printed(script: &str) -> String {
    common::headless(tempfile::tempdir().unwrap().path(), script)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
