//! The DOS prompt: as a batch job, at the keyboard and on a terminal, and with binaries.

use crate::common::{headless, run};
use std::fs;
use std::path::Path;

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
    for folder in [&drive, &outside] {
        fs::create_dir(folder).unwrap();
    }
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
fn ctrl_s_holds_the_output_until_the_next_key() {
    let top = format!("file N text \"{}\"", "a long row of text\\n".repeat(3_000));
    let last = |more: &str| {
        screen(&top, &format!("type \"type n\\r\"\nkey Ctrl+S\nsleep 1m\n{more}\nsleep 1m")).pop()
    };
    assert!(last("").unwrap().starts_with('a'));
    assert_eq!(last("key x").unwrap(), "C:\\>");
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

/// Writes its tail to handle 1, and ends with the tail's length.
/// MOV CL,[80h]; XOR CH,CH; MOV DX,81h; MOV BX,1; MOV AH,40h; INT 21h; MOV AH,4Ch; INT 21h
const TAIL: &[u8] = b"\x8A\x0E\x80\x00\x30\xED\xBA\x81\x00\xBB\x01\x00\xB4\x40\xCD\x21\xB4\x4C\xCD\x21";
/// Copies handle 0 to handle 1.
/// again: MOV AH,3Fh; XOR BX,BX; MOV CX,100h; MOV DX,200h; INT 21h; XCHG CX,AX; JCXZ end;
/// MOV AH,40h; INC BX; INT 21h; JMP again; end: RET
const CAT: &[u8] =
    b"\xB4\x3F\x31\xDB\xB9\x00\x01\xBA\x00\x02\xCD\x21\x91\xE3\x07\xB4\x40\x43\xCD\x21\xEB\xEA\xC3";
/// Starts COMMAND.COM with its own tail, and ends with the status that it gets back.
/// MOV SP,400h; MOV BX,40h; MOV AH,4Ah; INT 21h; MOV [125h],CS; MOV BX,121h; MOV DX,12Fh; MOV AX,4B00h; INT 21h;
/// MOV AH,4Dh; INT 21h; MOV AH,4Ch; INT 21h; and then the block of parameters and the name
const SYSTEM: &[u8] = b"\xBC\x00\x04\xBB\x40\x00\xB4\x4A\xCD\x21\x8C\x0E\x25\x01\xBB\x21\x01\xBA\x2F\x01\
    \xB8\x00\x4B\xCD\x21\xB4\x4D\xCD\x21\xB4\x4C\xCD\x21\0\0\x80\0\0\0\0\0\0\0\0\0\0\0C:\\COMMAND.COM\0";
/// Ends with the next key. XOR AH,AH; INT 16h; MOV AH,4Ch; INT 21h
const KEY: &[u8] = b"\x30\xE4\xCD\x16\xB4\x4C\xCD\x21";
/// Exits while in a graphics mode. MOV AX,13h; INT 10h; RET
const GRAPHICS: &[u8] = b"\xB8\x13\x00\xCD\x10\xC3";

/// Stays resident, and puts a star in the top right corner at each interrupt of this number.
/// MOV DX,10Dh; MOV AX,25nnh; INT 21h; MOV DX,120h; INT 27h
/// PUSH DS; PUSH 0B800h; POP DS; MOV BYTE [9Eh],'*'; POP DS; IRET
fn resident(interrupt: u8) -> Vec<u8> {
    let rest = b"\x25\xCD\x21\xBA\x20\x01\xCD\x27\x1E\x68\x00\xB8\x1F\xC6\x06\x9E\x00*\x1F\xCF";
    [&b"\xBA\x0D\x01\xB8"[..], &[interrupt], rest].concat()
}

fn drive_with_binaries() -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    let (tick, idle) = (resident(0x1C), resident(0x28));
    let named = [("TAIL", TAIL), ("CAT", CAT), ("SYSTEM", SYSTEM), ("KEY", KEY), ("GRAPHICS", GRAPHICS)];
    for (name, code) in named.into_iter().chain([("TICK", &tick[..]), ("IDLE", &idle[..])]) {
        fs::write(scratch.path().join(format!("{name}.COM")), code).unwrap();
    }
    scratch
}

/// The status and output of a batch file, in which `;` ends a line.
fn job(drive: &Path, options: &[&str], lines: &str) -> (i32, String) {
    fs::write(drive.join("JOB.BAT"), format!("@echo off\n{}\n", lines.replace(';', "\n"))).unwrap();
    let ended = run(drive, &[&["exec"], options, &["shell", "JOB.BAT"]].concat(), "");
    (ended.status, ended.stdout + &ended.stderr)
}

fn screen_with_binaries(script: &str) -> Vec<String> {
    let drive = drive_with_binaries();
    let script = format!("run shell\nwait \"C:\\\\>\"\n{script}\nsleep 2s\ntext -");
    let ended = run(drive.path(), &["headless", "--drive", ".", "--script", "-"], &script);
    assert_eq!(ended.status, 0, "{}", ended.stderr);
    ended.stdout.lines().map(|row| row.trim().to_owned()).filter(|row| !row.is_empty()).collect()
}

#[test]
fn a_binary_gets_its_tail_and_only_programs_then_set_the_error_level() {
    let drive = drive_with_binaries();
    let job = |lines| job(drive.path(), &[], lines);
    assert_eq!(job("tail  a,\"b\";tail/x"), (2, "  a,\"b\"/x".into()));
    assert_eq!(
        job("tail abc;del none;echo %errorlevel%"),
        (1, " abc4\nJOB.BAT:3: File not found - none\n".into())
    );
}

#[test]
fn binaries_and_commands_share_files_and_pipes() {
    let drive = drive_with_binaries();
    let lines = "echo one>\"Long name.txt\";tail two>>\"Long name.txt\";cat<longna~1.txt|cat|find \"o\"|cat>out;\
        for %%w in (echo tail echo) do %%w x>>out;tail gone>nul";
    assert_eq!(job(drive.path(), &[], lines), (5, String::new()));
    assert_eq!(fs::read(drive.path().join("out")).unwrap(), b"one\r\n two\r\nx\r\n xx\r\n");
    assert!(!drive.path().join("nul").exists());
}

#[test]
fn binaries_are_found_along_the_path_and_on_other_drives() {
    let (drive, other) = (drive_with_binaries(), tempfile::tempdir().unwrap());
    fs::create_dir(other.path().join("Long folder")).unwrap();
    fs::write(other.path().join("Long folder/hof.com"), TAIL).unwrap();
    let mount = format!("D={}", other.path().display());
    let lines =
        "cd d:longfo~1;cd;cd d:;d:hof.com 1;d:;path c:\\;tail 2;hof.com 3;hof --help|find /c \"zzz\";e:";
    let expected = "C:\\\nD:\\Long folder\n 1 2 30\nJOB.BAT:11: Invalid drive specification\n";
    assert_eq!(job(drive.path(), &["--mount", &mount], lines), (1, expected.into()));
}

#[test]
fn a_binary_that_starts_comspec_gets_the_shell() {
    let drive = drive_with_binaries();
    let job = |lines| job(drive.path(), &[], lines);
    assert_eq!(
        job("set a=1;system /e:512 /c set a>out;system /cecho b>>out;cat<out"),
        (0, "A=1\nb\n".into())
    );
    assert_eq!(job("echo tail x>in;echo echo y>>in;system c:\\ /k echo w<in|cat"), (0, "w\n xy\n".into()));
    assert_eq!(job("md d;system /c cd d;cd;\\system /c \\tail z"), (0, "C:\\d\n z".into()));
    let (_, output) = job("system /c job");
    assert!(output.contains("nested more than 32 deep"), "{output}");
}

#[test]
fn a_resident_program_runs_while_the_prompt_waits() {
    for name in ["tick", "idle"] {
        let rows = screen_with_binaries(&format!("type \"{name}\\r\"\nsleep 1s\ntype \"cls\\r\""));
        assert_eq!(rows, ["*", "C:\\>"], "{name}");
    }
}

#[test]
fn keys_typed_during_a_long_batch_file_reach_its_binary() {
    let script = "type \"for %a in (1 2 3 4 5 6 7 8) do for %b in (1 2 3 4 5 6 7 8) do if %a%b==88 key\\rA\"\n\
        sleep 2s\ntype \"echo %errorlevel%\\r\"";
    assert!(screen_with_binaries(script).ends_with(&["65".into(), "C:\\>".into()]));
}

#[test]
fn the_prompt_is_text_again_after_graphics() {
    let rows = screen_with_binaries("type \"graphics\\r\"\nsleep 1s\ntype \"echo back\\r\"");
    assert!(rows.ends_with(&["back".into(), "C:\\>".into()]), "{rows:?}");
}

#[test]
fn a_prompt_may_hold_escape_sequences() {
    let rows = screen("", "type \"prompt $e[s$e[1;70Htop$e[u$pxy$h$h$g\\rcls\\recho a\\r\"");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.trim())), ["top", "C:\\>echo a", "a", "C:\\>"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_batch_file_of_many_short_lines_takes_memory_in_proportion() {
    let scratch = tempfile::tempdir().unwrap();
    let text = format!("@echo ok\n@exit\n{}", "a\n".repeat(6_000_000));
    fs::write(scratch.path().join("BIG.BAT"), &text).unwrap();
    let line = format!("ulimit -d {} && exec \"$0\" exec shell BIG.BAT", 10 * text.len() / 1024);
    let mut limited = std::process::Command::new("sh");
    let ended =
        limited.args(["-c", &line, env!("CARGO_BIN_EXE_b800")]).current_dir(&scratch).output().unwrap();
    assert_eq!(ended.stdout, b"ok\n");
}
