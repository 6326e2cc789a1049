//! The DOS prompt: as a batch job, at the keyboard, and on a terminal.

mod common;

use common::{headless, run};
use std::fs;

/// The rows that are not blank, after a script that starts at the prompt.
fn screen(top: &str, script: &str) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    let text = headless(
        scratch.path(),
        &format!("{top}\nrun shell\nwait \"C:\\\\>\"\n{script}\nwait-quiet\ntext -"),
    );
    text.lines()
        .map(|row| row.trim_end().to_owned())
        .filter(|row| !row.is_empty() && !row.starts_with("b800 DOS"))
        .collect()
}

#[test]
fn a_batch_job_reads_standard_input_and_ends_with_the_true_status() {
    let scratch = tempfile::tempdir().unwrap();
    let ended = |arguments: &[&str], input| {
        let ended = run(scratch.path(), &[&["exec", "shell"], arguments].concat(), input);
        (ended.status, ended.stdout, ended.stderr)
    };
    assert_eq!(ended(&[], "echo one\r\npause\n\necho\ttwo"), (0, "one\ntwo\n".into(), String::new()));
    assert_eq!(ended(&[], "xyzzy\n"), (1, String::new(), "Bad command or file name - xyzzy\n".into()));
    assert_eq!(ended(&[], "exit 7\necho no\n"), (7, String::new(), String::new()));
    assert_eq!(ended(&["/C", "echo a|more"], "").1, "a\n");
    assert_eq!(
        [&["/c", "hof"][..], &["/c", "hof", "--wrong"], &["/c"], &["none.bat"]]
            .map(|words| ended(words, "").0),
        [1, 2, 2, 1]
    );
}

#[cfg(unix)]
#[test]
fn nothing_leads_off_the_drive_even_from_a_batch_file_that_lies_outside() {
    let scratch = tempfile::tempdir().unwrap();
    let (drive, outside) = (scratch.path().join("drive"), scratch.path().join("outside"));
    [&drive, &outside].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    std::os::unix::fs::symlink(&outside, drive.join("link")).unwrap();
    fs::write(outside.join("x.bat"), "@echo private").unwrap();
    let commands = "type ~/x.bat;more <~/x.bat;call ~/x.bat;shell ~/x.bat;dir ~;cd ~;copy ~/x.bat;copy hof.ans ~/new;\
        echo x>~/new;md ~/new;del ~/x.bat;del /y ~/*.*;ren ~/x.bat new;hof ~ --rebuild;c:\\type ~/x.bat";
    let (mut lines, mut count) = (String::from("@echo off\n"), 0);
    for place in ["../outside", "..\\outside", "\\..\\outside", "link", outside.to_str().unwrap()] {
        lines += &format!(
            "if exist {place}/x.bat echo private\n{}\n",
            commands.replace('~', place).replace(';', "\n")
        );
        count += commands.split(';').count();
    }
    let batch = scratch.path().join("job.bat");
    fs::write(&batch, &lines).unwrap();
    for (arguments, input) in
        [(&["exec", "shell", batch.to_str().unwrap()][..], ""), (&["exec", "shell"], &lines)]
    {
        let ended = run(&drive, arguments, input);
        assert_eq!((ended.stdout.as_str(), ended.stderr.lines().count()), ("", count), "{}", ended.stderr);
        assert_eq!([&outside, &drive].map(|folder| fs::read_dir(folder).unwrap().count()), [1, 1]);
        assert!(outside.join("x.bat").exists());
    }
}

#[test]
fn lines_are_edited_and_recalled_on_the_screen_and_on_terminals() {
    let script = "type \"echo one\\r\"\ntype \"echo twx\\bo\\r\"\nkey Up\nkey Up\nkey Up\nkey Down\nkey Ctrl+B\n\
        type \"-\\r\"\ntype \"junk\"\nkey Esc\nsleep 1s\ntype \"lost\"\nkey Ctrl+C";
    for top in
        ["", "machine --terminal vt100", "machine --terminal vt52 --baud 1200", "machine --terminal adm3a"]
    {
        let expected = [
            "C:\\>echo one",
            "one",
            "C:\\>echo two",
            "two",
            "C:\\>echo tw-o",
            "tw-o",
            "C:\\>lost^C",
            "C:\\>",
        ];
        assert_eq!(screen(top, script), expected, "{top}");
        assert_eq!(screen(top, "type \"ver\\rcls\\r\""), ["C:\\>"], "{top}");
    }
}

#[test]
fn a_line_longer_than_its_row_is_whole_once_entered() {
    let digits = "0123456789".repeat(10);
    let rows = screen("", &format!("type \"cho {digits}\"\nkey Home\ntype \"e\\r\""));
    assert_eq!(rows.concat(), format!("C:\\>echo {digits}{digits}C:\\>"));
}

#[test]
fn ctrl_c_breaks_an_endless_loop_even_behind_other_keys() {
    for terminal in ["", "machine --terminal vt100"] {
        let top = format!("{terminal}\nfile LOOP.BAT text \"@echo off\\n:a\\ngoto a\"");
        let script = "type \"loop\\r\"\nsleep 1m\ntype \"more keys than the BIOS buffer holds\"\nkey Ctrl+C\ntype \"time\\r\"";
        let rows = screen(&top, script);
        assert!(
            rows[..3] == ["C:\\>loop", "^C", "C:\\>time"] && rows[3].starts_with("Current time is 12:01:0"),
            "{rows:?}"
        );
    }
}

#[test]
fn more_and_pause_wait_for_a_key() {
    let numbers: String = (1..=60).map(|number| format!("row {number}\\n")).collect();
    let top = format!("file N text \"{numbers}\"\nfile P.BAT text \"@pause\\n@echo after\"");
    let last = |script: &str| screen(&top, script).into_iter().rev().take(2).collect::<Vec<_>>();
    assert_eq!(last("type \"more n\\r\""), ["-- More --", "row 23"]);
    assert_eq!(last("type \"type n|more\\r \\r\""), ["-- More --", "row 47"]);
    assert_eq!(last("type \"more n\\rq\""), ["C:\\>", "row 23"]);
    assert_eq!(last("type \"p\\r\"")[0], "Press any key to continue . . .");
    assert_eq!(last("type \"p\\r \""), ["C:\\>", "after"]);
}

#[test]
fn a_batch_file_can_be_typed_in_and_deleting_everything_asks_first() {
    let script = "type \"md d\\rcd d\\rcopy con a.bat\\r@echo hello %1\\r\"\nkey Ctrl+Z\n\
        type \"del *.*\\rn\\ra you\\rdel *.*\\ry\\ra\\r\"";
    let rows = screen("", script).join("\n");
    assert!(rows.contains("\nhello you\n") && rows.contains("Bad command or file name - a"), "{rows}");
}

#[test]
fn a_full_screen_program_starts_by_name_and_comes_back() {
    let rows =
        screen("", "type \"HOF.EXE --demo\\r\"\nwait \"1 of 5\"\nkey Esc\ntype \"echo %errorlevel%\\r\"");
    assert_eq!(rows, ["C:\\>echo %errorlevel%", "0", "C:\\>"]);
}
