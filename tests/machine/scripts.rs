use super::printed;
use crate::common::{Run, b800, run};
use std::process::Stdio;
use tempfile::tempdir;

fn ended(script: &str) -> Run {
    run(tempdir().unwrap().path(), &["headless", "--script", "-"], script)
}

#[test]
fn a_bad_line_is_named_before_anything_runs() {
    for (line, cause) in [
        ("slep 1s", "did you mean sleep?"),
        ("sleep 5", "such as 20ms"),
        ("sleep 9999h", "limit of 366 days"),
        ("key Entr", "did you mean Enter?"),
        ("type \"open", "no closing quote"),
        ("type \"€\"", "cannot be typed"),
        ("wait /(/", "bad pattern"),
        ("out 61 100", "a byte"),
        ("poke B800 0", "SEGMENT:OFFSET"),
        ("int 10 SI=1", "expected AX="),
        ("snapshot ../x", "letters, digits"),
        ("run slither", "belongs at the top"),
        ("key a b", "one word too many"),
        ("key a 0", "a count of 1 or more"),
        ("key a 999999", "at most 100000"),
        ("mask clock", "COLUMN ROW WIDTH HEIGHT"),
        ("expect-colour 1 1 yelow", "did you mean yellow?"),
        ("expect-tone A4", "a pitch from"),
        ("expect-file ../x", "below the drive's root"),
        ("include absent", "absent: No such file"),
        ("folder . from absent", "absent: No such file"),
        ("version 2", "version 1"),
    ] {
        let Run { status, stdout, stderr } = ended(&format!("show AX\n\n{line}"));
        assert!(
            status == 2
                && stdout.is_empty()
                && stderr.contains("standard input:3: ")
                && stderr.contains(cause),
            "{stderr}"
        );
    }
}

#[test]
fn a_script_works_as_notepad_saves_it() {
    assert_eq!(
        printed("\u{feff}# note\r\n\r\n  KEY  enter \t\r\nInt 16 ax=1000 # read\r\nSHOW ax\r\n\x1a"),
        "AX=1C0D"
    );
}

#[test]
fn a_failed_check_prints_the_screen_and_gives_status_1() {
    for check in [
        "wait \"absent\" 2s",
        "wait /^absent/",
        "expect \"absent\"",
        "expect-not \"Programs\"",
        "wait-exit 1m",
    ] {
        let Run { status, stderr, .. } = ended(&format!("run menu\nwait /Pro\\w+/\nwait-quiet\n{check}"));
        assert!(
            status == 1 && stderr.contains("standard input:4: ") && stderr.contains("─ Programs ─"),
            "{stderr}"
        );
    }
    assert_eq!(ended("int 16").status, 1);
    assert!(ended("run slither\nsleep 10s\nwait-quiet 3s").stderr.contains("still changed"));
}

#[test]
fn a_programs_error_is_the_runs_unless_the_script_expects_it() {
    assert_eq!(ended("run type NONE.TXT\nwait-exit").status, 1);
    assert_eq!(ended("run type NONE.TXT\nwait-exit\nexpect \"NONE.TXT\"\nexpect-status 1").status, 0);
}

#[test]
fn the_command_line_overrides_the_script_and_the_rest_belongs_to_the_program() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("--seed"), "a file").unwrap();
    let arguments = ["headless", "--adapter", "MDA", "--drive", ".", "--script", "-", "TYPE", "--seed"];
    let ended = run(folder.path(), &arguments, "machine --adapter cga\nrun menu\nwait-exit\npeek B000:0 1");
    assert_eq!((ended.status, ended.stdout.as_str()), (0, "61\n"), "{}", ended.stderr);
}

#[test]
fn wrong_calls_give_status_2_and_a_hint() {
    let calls: [(&[&str], &str); 5] = [
        (&["headless", "slihter"], "did you mean slither?"),
        (&["slihter"], "b800 run slither"),
        (&["headless", "--terminal", "vt101"], "did you mean vt100?"),
        (&["headless", "--date", "1987-02-30T00:00:00"], "a real date"),
        (&["headless", "--cpu-mhz", "NaN"], "a number from"),
    ];
    for (arguments, hint) in calls {
        let ended = run(tempdir().unwrap().path(), arguments, "");
        assert!(ended.status == 2 && ended.stderr.contains(hint), "{}", ended.stderr);
    }
}

#[test]
fn the_programs_are_listed_and_completed() {
    for arguments in [&["list"][..], &["completions", "bash"]] {
        let names = run(tempdir().unwrap().path(), arguments, "").stdout;
        assert!(
            ["slither", "termset", "decwar", "addchar", "hof", "giveplan"]
                .iter()
                .all(|name| names.contains(name))
        );
    }
}

#[test]
fn a_closed_pipe_does_not_stop_a_run() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("s"), format!("{}text done", "peek 0:0 10000\n".repeat(9))).unwrap();
    let mut child =
        b800(folder.path()).args(["headless", "--script", "s"]).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success() && folder.path().join("done").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_that_names_the_file() {
    for script in [
        "machine --wav /dev/full",
        "machine --gif /dev/full",
        "machine --record /dev/full",
        "screenshot /dev/full",
    ] {
        let Run { status, stderr, .. } = ended(&format!("{script}\nsleep 1s"));
        assert!(
            status == 1 && stderr.contains("/dev/full: ") && stderr.contains("No space"),
            "{script}: {stderr}"
        );
    }
}
