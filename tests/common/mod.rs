//! What the integration tests share: the binary, run in a scratch folder.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// How a run of the binary ended.
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Under `nohup` a child would inherit that SIGHUP is ignored. A handler is not inherited.
#[cfg(unix)]
fn stop_ignoring_sighup() {
    static HANDLED: std::sync::Once = std::sync::Once::new();
    HANDLED.call_once(|| {
        signal_hook::flag::register(libc::SIGHUP, Default::default()).unwrap();
    });
}

/// The binary, with `folder` as its current folder and its home, and with no display.
pub fn b800(folder: &Path) -> Command {
    #[cfg(unix)]
    stop_ignoring_sighup();
    let mut command = Command::new(env!("CARGO_BIN_EXE_b800"));
    command.current_dir(folder).env("HOME", folder).env("XDG_DATA_HOME", folder).env_remove("DISPLAY");
    command
}

/// Runs the binary to its end, with `input` on its standard input.
pub fn run(folder: &Path, arguments: &[&str], input: &str) -> Run {
    let mut command = b800(folder);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A run that is refused may not read its input.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap_or(-1),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Runs a script that must succeed, and returns what it printed. `text -` prints the screen.
pub fn headless(folder: &Path, script: &str) -> String {
    let Run { status, stdout, stderr } = run(folder, &["headless", "--script", "-"], script);
    assert_eq!(status, 0, "{stderr}");
    stdout
}

/// A zip file that holds these files.
pub fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
