//! `b800 control`, and the example's pytest fixture.

use super::{assemble, folder_with};
use crate::common::{b800, run};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn each_line_is_answered_before_the_next_is_read_and_a_failure_ends_nothing() {
    let folder = folder_with(&[("part.inc", "sleep 1s\nexpect \"nothing\"")]);
    assemble(&folder, "T", "mov cx, 300 | mov ah, 0 | int 16h | xor bx, bx | div bx");
    let mut child =
        b800(folder.path()).arg("control").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |line: &str| -> Value {
        write!(input, "{line}\r\n").unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    let done = |output: &str, time: f64| json!({"ok": true, "output": output, "time": time});
    for line in
        ["\u{FEFF}# a comment", "", "machine --cpu 286", "mask \"x\"", "file T.COM from T.COM", "run T.COM"]
    {
        assert_eq!(ask(line), done("", 0.0), "{line}");
    }
    assert_eq!(ask("sleep 1500ms"), done("", 1.5));
    assert_eq!(ask("show CX"), done("CX=012C\n", 1.5));
    for (line, said) in [
        ("slep 1s", "slep: there is no such command; did you mean"),
        ("type \"open", "the text has no closing quote"),
        ("run T.COM", "run: the machine has started already"),
        ("snapshot new", "snapshot new: new.snap is missing"),
        ("screenshot T.COM", "screenshot T.COM: "),
        ("include part.inc", "the line:1: part.inc:2: \"nothing\" is not on the screen"),
        ("key a", "the program crashed: T.COM: stopped at"),
    ] {
        let answer = ask(line);
        assert!(answer["ok"] == false && answer["error"].as_str().unwrap().starts_with(said), "{answer}");
    }
    assert!(ask("back")["output"].as_str().unwrap().ends_with(":0109: div bx\n"));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_command_line_names_the_program() {
    let folder = folder_with(&[]);
    assemble(&folder, "T", "mov ax, 4C07h | int 21h");
    let ended =
        run(folder.path(), &["control", "T.COM"], "expect-register IP 100\nwait-exit\nexpect-status 7");
    assert!(ended.stdout.starts_with("{\"ok\":true,\"output\":\"\",\"time\":0.0}\n"));
    assert_eq!((ended.status, ended.stdout.matches("\"ok\":true").count()), (0, 3));
}

#[cfg(unix)]
#[test]
#[ignore = "needs pytest"]
fn the_example_passes_under_pytest() {
    let copy = folder_with(&[]);
    let steps = "cp -R \"$0\"/. . && ./check && pytest-3 -q pytest";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", steps, concat!(env!("CARGO_MANIFEST_DIR"), "/examples/todo")]);
    let ended = shell.current_dir(&copy).env("B800", env!("CARGO_BIN_EXE_b800")).output().unwrap();
    let printed = String::from_utf8_lossy(&ended.stdout);
    assert!(ended.status.success() && printed.contains("\n4 passed"), "{printed}");
}
