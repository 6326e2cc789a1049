//! DOS binaries on the machine. Most tests assemble a program with NASM.

mod bios;
mod console;
mod coprocessor;
mod devices;
mod diskettes;
mod drivers;
mod files;
mod internals;
mod printer;
mod processes;
mod protected;
mod reference;
mod refusals;
mod sound_card;
mod streams;
mod vesa;

use crate::common::{self, Run};
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

fn nasm(source: &Path, output: &Path, options: &[&str]) {
    let mut command = Command::new("nasm");
    let includes = format!("{}/", source.parent().unwrap().display());
    command.args(["-f", "bin", "-I", &includes, "-I", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dos/")]);
    assert!(
        command
            .args(options)
            .arg("-o")
            .arg(output)
            .arg(source)
            .status()
            .expect("NASM must be installed")
            .success()
    );
}

/// A folder that is drive C:.
struct Drive(TempDir);

impl Drive {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With T.COM, from `code` and the macros of `probe.inc`. `|` separates its lines, and an exit is appended.
    fn with(code: &str) -> Self {
        let drive = Self::new();
        drive.add("T.COM", code);
        drive
    }

    fn add(&self, name: &str, code: &str) {
        let sources = TempDir::new().unwrap();
        let source = sources.path().join("source.asm");
        fs::write(
            &source,
            format!("%include \"probe.inc\"\ncpu 286\nstart:\n{}\nexit\n", code.replace('|', "\n")),
        )
        .unwrap();
        nasm(&source, &self.path().join(name), &[]);
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn exec(&self, arguments: &[&str], input: &str) -> Run {
        common::run(self.path(), &[&["exec"], arguments].concat(), input)
    }

    /// The lines that T.COM prints, joined by `; `.
    fn printed(&self) -> String {
        let Run { status, stdout, stderr } = self.exec(&["T.COM"], "");
        assert_eq!(status, 0, "{stdout}{stderr}");
        stdout.lines().collect::<Vec<_>>().join("; ")
    }

    /// The lines of the screen that are not blank after a script, joined by `; `. `|` separates script lines.
    fn screen_after(&self, options: &str, script: &str) -> String {
        let script = format!("machine --drive . {options}\nrun T.COM\n{}\ntext -", script.replace('|', "\n"));
        let screen = common::headless(self.path(), &script);
        screen.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; ")
    }
}

fn printed(code: &str) -> String {
    Drive::with(code).printed()
}
