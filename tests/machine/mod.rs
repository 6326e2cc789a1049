//! The hardware, the BIOS and the script language, through the command line.

mod ansi;
mod checks;
mod control;
mod debugger;
mod demos;
mod drives;
mod endings;
mod fixtures;
mod fuzz;
mod gamepad;
#[cfg(unix)]
mod gdb;
mod keeping;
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
mod sound_card;
mod source;
mod state_names;
mod states;
mod suites;
mod tidy;
mod time;
mod verdicts;
mod video;

/// What a script prints, with its lines joined by spaces.
fn printed(script: &str) -> String {
    crate::common::headless(tempfile::tempdir().unwrap().path(), script)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// A scratch folder with these files.
fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Builds NAME.COM and NAME.lst from NAME.asm, which gets `code`. `|` separates its lines.
fn assemble(folder: &tempfile::TempDir, name: &str, code: &str) {
    let [source, listing, program] = ["asm", "lst", "COM"].map(|ending| format!("{name}.{ending}"));
    let origin = if code.contains("client.inc") { "" } else { "org 100h" };
    std::fs::write(folder.path().join(&source), format!("{origin}\n{}\n", code.replace('|', "\n"))).unwrap();
    let mut nasm = std::process::Command::new("nasm");
    for includes in ["cases/dpmi", "dos"] {
        nasm.arg(format!("-I{}/tests/{includes}/", env!("CARGO_MANIFEST_DIR")));
    }
    nasm.current_dir(folder);
    assert!(nasm.args(["-l", &listing, "-o", &program, &source]).status().unwrap().success());
}

/// Runs the binary with `words`, split at spaces. It must exit with `status`, and print each of `said`.
#[track_caller]
fn assert_prints(folder: &tempfile::TempDir, words: &str, status: i32, said: &[&str]) -> String {
    let ended = crate::common::run(folder.path(), &Vec::from_iter(words.split(' ')), "");
    let output = ended.stdout + &ended.stderr;
    assert!(
        ended.status == status && said.iter().all(|text| output.contains(text)),
        "{}: {output}",
        ended.status
    );
    output
}
