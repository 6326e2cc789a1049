//! The two test doors. The benchmark uses them too.

use std::path::Path;
use std::process::Command;

pub const DOORS: [&str; 2] = ["FOSSIL.COM", "UART.COM"];
/// What they send when they wait for a command, with a full block at its end.
pub const READY: &str = "Ready\u{DB}";

pub fn assemble_into(folder: &Path) {
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doors/");
    for door in DOORS {
        let source = format!("{sources}{}", door.to_lowercase().replace(".com", ".asm"));
        let nasm = Command::new("nasm").args(["-I", sources, &source, "-o"]).arg(folder.join(door)).status();
        assert!(nasm.expect("NASM must be installed").success());
    }
}
