//! Large inputs take memory in proportion, or are refused.

use crate::common::{b800, run};
use std::fs;
use tempfile::tempdir;

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn a_script_of_6_mb_is_read_in_64_mb_whatever_fills_it() {
    let size = 6 << 20;
    let fillings = [
        ("", "key a\n", "there is no such command"),
        ("poke 0:0", " 1", "more than 262144 words"),
        ("hold ", "a+", "too many keys"),
        ("wait /", "a|", "the pattern is longer"),
    ];
    for (start, filling, complaint) in fillings {
        let folder = tempdir().unwrap();
        let script = format!("{start}{}b/\n", filling.repeat(size / filling.len()));
        fs::write(folder.path().join("a.script"), script).unwrap();
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "ulimit -d 65536; exec \"$0\" headless --script a.script"]);
        let output =
            shell.arg(b800(folder.path()).get_program()).current_dir(folder.path()).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains(complaint), "{filling}: {stderr:.200}");
    }
}

#[test]
#[cfg(unix)]
fn an_output_that_cannot_be_written_leaves_the_earlier_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.script"), "screenshot a.png").unwrap();
    fs::write(folder.path().join("a.png"), "earlier").unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" headless --script a.script"]);
    let output = shell.arg(b800(folder.path()).get_program()).current_dir(folder.path()).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("a.png"));
    assert_eq!(fs::read(folder.path().join("a.png")).unwrap(), b"earlier");
}

#[test]
fn a_script_cannot_lay_out_more_than_a_drive_holds() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("big"), vec![0; 60 << 20]).unwrap();
    let script: String = (1..=6).map(|number| format!("file F{number} from big\n")).collect();
    let ended = run(folder.path(), &["headless", "--script", "-"], &script);
    assert!(ended.status == 2 && ended.stderr.contains(":5: the drive is full"), "{}", ended.stderr);
}

#[test]
#[ignore = "slow"]
fn a_recording_replays_however_long_it_has_grown() {
    let folder = tempdir().unwrap();
    assert_eq!(run(folder.path(), &["headless", "--record", "r.script"], "").status, 0);
    let recording = fs::read_to_string(folder.path().join("r.script")).unwrap();
    let padding = format!("#{}\n", "x".repeat(65 << 20));
    let ended = run(folder.path(), &["headless", "--script", "-"], &format!("{recording}{padding}show AX"));
    assert_eq!((ended.status, ended.stdout.as_str()), (0, "AX=0000\n"), "{}", ended.stderr);
}

#[test]
fn the_kiosks_file_has_a_limit() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("k.toml"), "[[program]]\nname = 'slither'\n".repeat(40_000)).unwrap();
    let ended = run(folder.path(), &["kiosk", "--check", "--config", "k.toml"], "");
    assert!(
        ended.status == 2 && ended.stderr.contains("k.toml: larger than the limit of 1 MB"),
        "{}",
        ended.stderr
    );
}
