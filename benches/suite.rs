//! `b800 test` on 200 tests of a DOS program, as a whole process. The goal is under two seconds.
//!
//! They are copies of the scripts of `examples/todo`, which NASM builds.

mod timing;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use timing::bench;

const TESTS: usize = 200;

fn succeed(command: &mut Command) {
    assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{command:?}");
}

fn create_suite(folder: &Path) {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/todo");
    succeed(Command::new("cp").arg("-R").arg(example.join("tests")).arg(folder));
    fs::create_dir(folder.join("build")).unwrap();
    succeed(
        Command::new("nasm")
            .arg("-o")
            .arg(folder.join("build/TODO.COM"))
            .arg("-l")
            .arg(folder.join("build/todo.lst"))
            .arg(example.join("todo.asm")),
    );
    let files = fs::read_dir(folder.join("tests")).unwrap().map(|entry| entry.unwrap().path());
    let mut scripts: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "script")).collect();
    scripts.sort();
    for number in scripts.len()..TESTS {
        fs::copy(&scripts[number % scripts.len()], folder.join(format!("tests/{number}.script"))).unwrap();
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    create_suite(folder.path());
    bench(&format!("{TESTS} tests"), || {
        succeed(Command::new(env!("CARGO_BIN_EXE_b800")).arg("test").arg(folder.path().join("tests")));
    });
}
