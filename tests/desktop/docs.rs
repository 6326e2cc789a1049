//! Runs the commands in the docs.
//!
//! Each `b800 ...` line of a page's `sh` blocks runs in a scratch copy of `tests/docs/PAGE`. A block whose
//! info string ends in a file name, as in ```` ```toml kiosk.toml ````, is first saved there under that name.

use super::display::{Display, Process};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// A command that stays up has started well if it is still there after this long.
const START_UP_TIME: Duration = Duration::from_millis(700);

/// Each fenced block's info string and text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap_or((block, "")))
        .collect()
}

fn run_line(display: &Display, folder: &Path, line: &str) -> Result<(), String> {
    let binaries = Path::new(env!("CARGO_BIN_EXE_b800")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let stays_up = line
        .split('#')
        .next()
        .unwrap()
        .split_whitespace()
        .nth(1)
        .is_none_or(|mode| ["run", "kiosk", "serve"].contains(&mode));
    // No test listens beyond loopback, or calls any other host.
    let line = line.replace("0.0.0.0:", "127.0.0.1:");
    if line.contains(" term ") && !line.contains("127.0.0.1:") && !line.contains("localhost:") {
        return Err("an example may call only this host".into());
    }
    let mut command = if line.contains("--tty") { Command::new("script") } else { Command::new("sh") };
    command.arg(if line.contains("--tty") { "-qec" } else { "-c" }).arg(if stays_up {
        format!("exec {line}")
    } else {
        line
    });
    command.current_dir(folder).env("PATH", search_path).env("HOME", folder).env("XDG_DATA_HOME", folder);
    let log = folder.join("stderr.log");
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(&log).unwrap());
    let mut process: Process = display.launch(&mut command);
    if stays_up {
        std::thread::sleep(START_UP_TIME);
        if process.is_running() {
            process.terminate();
            return Ok(());
        }
    }
    drop(process.0.stdin.take());
    if process.exit_status() == Some(0) { Ok(()) } else { Err(fs::read_to_string(log).unwrap()) }
}

#[test]
#[ignore = "needs Xvfb"]
fn every_command_in_the_docs_works() {
    let (root, display) = (Path::new(env!("CARGO_MANIFEST_DIR")), Display::start(false));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let (mut count, mut failures) = (0, Vec::new());
    for path in pages
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([root.join("README.md")])
    {
        let (page, folder) = (fs::read_to_string(&path).unwrap(), tempfile::tempdir().unwrap());
        let given = root.join("tests/docs").join(path.file_stem().unwrap());
        assert!(
            !given.exists()
                || Command::new("cp")
                    .arg("-R")
                    .arg(given.join("."))
                    .arg(folder.path())
                    .status()
                    .unwrap()
                    .success()
        );
        for (info, text) in blocks(&page) {
            if let Some((_, name)) = info.split_once(' ') {
                fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
                fs::write(folder.path().join(name), format!("{text}\n")).unwrap();
            }
            for line in text.lines().filter(|line| info == "sh" && line.split(' ').next() == Some("b800")) {
                count += 1;
                failures.extend(
                    run_line(&display, folder.path(), line)
                        .err()
                        .map(|cause| format!("{}: {line}\n{cause}", path.display())),
                );
            }
        }
    }
    assert!(count > 20 && failures.is_empty(), "{count} commands\n{}", failures.join("\n"));
}
