//! Batch files, run as batch jobs on a disk in memory.

use crate::machine::Config;
use crate::mutator::rounds;
use crate::pc::Random;
use crate::programs::batch_job::testing::{Disk, Fault, press_random_keys};
use crate::terminal::emulator::Model;

/// Runs T.BAT, in which `;;` ends a line, with the echo off. Returns its output and status.
fn run(disk: &mut Disk, lines: &str, arguments: &str) -> (String, u8) {
    disk.put("T.BAT", format!("@echo off\r\n{}\r\n\x1a", lines.replace(";;", "\r\n")).as_bytes());
    let run = disk.run(format!("shell t {arguments}").trim(), Fault::None);
    disk.remove("T.BAT");
    (run.output, run.status)
}

fn output(lines: &str) -> String {
    run(&mut Disk::default(), lines, "").0
}

#[test]
fn arguments_and_variables_are_replaced() {
    let lines = "set Name=World;;echo %1, %name%! 100%%;;shift;;echo %1[%2];;set name=;;set blaster=;;echo [%NAME%];;echo.;;set";
    assert_eq!(
        run(&mut Disk::default(), lines, "Hello again"),
        ("Hello, World! 100%\nagain[]\n[]\n\n".into(), 0)
    );
}

#[test]
fn dir_lists_the_files_that_copy_takes() {
    assert_eq!(output("dir /b;;md d;;copy *.* d"), "T.BAT\n        1 file(s) copied\n");
    assert_eq!(output("dir /b hof.ans;;dir /b /a *.ans"), "HOF.ANS\nHOF.ANS\n");
}

#[test]
fn an_argument_stays_text() {
    let mut disk = Disk::default();
    assert_eq!(run(&mut disk, "echo %1 %2", "a>b|c \x1b[2J").0, "a>b|c ?[2J\n");
    assert!(disk.files("").is_empty());
}

#[test]
fn commands_are_shown_until_the_echo_is_off() {
    assert_eq!(output("echo on;;:label;;rem a > b;;@echo c"), "\nC:\\>rem a > b\nc\n");
    assert_eq!(output("prompt $N$S$$;;echo on;;echo"), "\nC $echo\nECHO is on\n");
}

#[test]
fn if_and_goto_control_the_flow() {
    let lines = "shell /c exit 3;;if errorlevel 4 echo 4;;if errorlevel 3 if not errorlevel 4 goto Three;;echo no;;\
        :three and a remark;;md d;;if exist d\\nul echo folder;;if not exist d\\*.* echo empty;;\
        if exist hof.ans if not exist hof.a?s echo built in;;if \"%1\"==\"\" echo none;;pause;;goto :eof;;echo no";
    assert_eq!(run(&mut Disk::default(), lines, ""), ("folder\nempty\nbuilt in\nnone\n".into(), 3));
    assert_eq!(output("for %%w in (a,b t.ba*) do if not %%w==b echo %%w"), "a\nT.BAT\n");
}

#[test]
fn only_call_returns_to_the_caller() {
    let disk = &mut Disk::with(&[("bin/sub.bat", "echo sub %1\nexit /b 5\necho no")]);
    let lines = "path c:\\none;\\BIN;;call sub 1;;echo %errorlevel%;;sub 2;;echo no";
    assert_eq!(run(disk, lines, ""), ("sub 1\n5\nsub 2\n".into(), 5));
}

#[test]
fn a_mistake_names_file_and_line() {
    let expected = "t.BAT:2: Bad command or file name - givplan; did you mean giveplan?\nnext\n\
        SHELL: t.BAT:4: Label not found - X\n";
    assert_eq!(run(&mut Disk::default(), "givplan;;echo next;;goto x;;echo no", ""), (expected.into(), 1));
}

#[test]
fn a_batch_file_named_after_a_missing_program_does_not_start_itself() {
    assert_eq!(output("t /r;;echo next"), "t.BAT:2: Bad command or file name - t\nnext\n");
    assert_eq!(output("echo [%1];;if \"%1\"==\"\" %0 again"), "[]\n[again]\n");
}

#[test]
fn runaway_batch_files_are_refused() {
    for (lines, complaint) in [
        ("call t;;call t", "nested more than 32 deep"),
        ("shell /c t;;command /c t", "nested more than 32 deep"),
        (":a;;goto a", "an endless loop"),
        ("set a=x;;:a;;set a=%a%%a%;;if not errorlevel 1 goto a", "longer than the limit"),
    ] {
        let (output, status) = run(&mut Disk::default(), lines, "");
        assert!(status == 1 && output.contains(complaint), "{output}");
    }
}

#[test]
fn files_are_copied_renamed_and_deleted() {
    let disk = &mut Disk::with(&[("a.txt", "A"), ("B.TXT", "B"), ("keep.dat", "K")]);
    let lines = "md \"my dir\";;copy *.txt \"MY DIR\";;cd my dir;;ren *.txt *.bak;;copy a.bak + b.bak ab;;\
        copy ..\\keep.dat;;del a.*;;cd..;;erase *.TXT;;md gone;;rd gone;;cd gone";
    let copied = |count| format!("{count:9} file(s) copied\n");
    assert_eq!(
        run(disk, lines, "").0,
        [copied(2), copied(1), copied(1), "t.BAT:13: gone: no such folder\n".into()].concat()
    );
    assert_eq!(Vec::from_iter(disk.files("").into_keys()), ["keep.dat"]);
    assert_eq!(
        disk.files("my dir"),
        Disk::with(&[("B.bak", "B"), ("ab", "AB\x1a"), ("keep.dat", "K")]).files("")
    );
}

#[test]
fn a_refused_command_loses_nothing() {
    let disk = Disk::with(&[("a", "A"), ("b", "B"), ("d/c", "C")]);
    for command in [
        "ren a B",
        "copy a A",
        "move a+b nul",
        "move a,b c",
        "dir /o:q",
        "ren a d\\x",
        "copy none a",
        "type none >a",
        "if exist a del hof.ans",
        "rd d",
        "rd a",
        "md a",
        "del",
        "del /s a",
        "echo x >d",
        "del a >none\\log",
        "date 2-30-1992",
        "time 24:00",
        "exit 256",
    ] {
        disk.fail(&format!("shell /c {command}"));
    }
    assert!(disk.run_on_copy("shell /c if exist none echo x>a", Fault::None).1 == disk);
}

#[test]
fn dir_lists_names_and_sizes() {
    let disk = &mut Disk::with(&[("d/war.bat", "12345"), ("d/a long name.text", "1"), ("d/SUB/x", "")]);
    let expected = [
        "\n Directory of C:\\d\n",
        "a long name.text           1",
        "SUB                    <DIR>",
        "war.bat                    5",
        "         2 file(s)         6 bytes\n",
    ];
    assert_eq!(disk.succeed("shell /c dir D"), expected.join("\n"));
    let wide = disk.succeed("shell /c dir/w d");
    assert!(wide.contains("\na long name.text                [SUB]           war.bat\n"));
    assert_eq!(disk.succeed("shell /c dir d\\*.bat /b"), "war.bat\n");
}

#[test]
fn output_goes_to_files_and_pipes() {
    let disk = &mut Disk::default();
    let lines = "echo é>log;;hof --winner Rook --dry-run >>log;;hof >nul;;type log|more>copy;;more<copy";
    let (output, _) = run(disk, lines, "");
    assert!(output.starts_with("HOF: WINNERS.TOP: no such file"));
    assert!(output.ends_with("Dry run: nothing was written.\n"));
    let files = disk.files("");
    assert!(files["log"].starts_with(b"\x82\r\nThere is no"));
    assert_eq!(files["log"], files["copy"]);
}

#[test]
fn a_star_alone_means_names_with_no_extension() {
    let disk = &mut Disk::with(&[("a", ""), ("b.txt", ""), ("c", "")]);
    assert_eq!(run(disk, "for %%f in (*) do echo %%f;;del *;;dir /b b", "").0, "a\nc\nb.txt\n");
    assert_eq!(Vec::from_iter(disk.files("").into_keys()), ["b.txt"]);
}

#[test]
fn copy_treats_ctrl_z_as_dos_does() {
    for (command, expected) in [
        ("copy a c", "A\x1ax"),
        ("copy a+b c", "AB\x1a"),
        ("copy a + b c/b", "AB"),
        ("copy /b a+b c", "A\x1axB\x1a"),
        ("copy a/b+b/a c", "A\x1axB\x1a"),
        ("copy a/a c/b", "A"),
        ("copy a,c /a", "A\x1ax\x1a"),
        ("copy ? c", "AB\x1a"),
        ("copy a c;;copy c+b", "AB\x1a"),
        ("copy a c;;copy c+,,", "A\x1ax"),
        ("rem >c", ""),
    ] {
        let disk = &mut Disk::with(&[("a", "A\x1ax"), ("b", "B\x1a")]);
        assert_eq!(run(disk, command, "").1, 0, "{command}");
        assert_eq!(disk.files("")["c"], expected.as_bytes(), "{command}");
    }
}

#[test]
fn commas_semicolons_and_equals_signs_separate_arguments() {
    let lines = "echo [%1][%2][%3][%4][%5]";
    assert_eq!(run(&mut Disk::default(), lines, "a,b;c=d \"e,f\"").0, "[a][b][c][d][\"e,f\"]\n");
    let disk = &mut Disk::with(&[("u.bat", "echo %0 %1")]);
    assert_eq!(run(disk, "call u/x;;call u,y;;call echo z", "").0, "u /x\nu y\nz\n");
}

#[test]
fn a_device_is_never_made_into_a_file() {
    let disk = &mut Disk::default();
    let lines = "echo a>prn;;echo b>lpt1:;;echo c>\\dev\\nul;;echo d>nul.txt;;copy t.bat prn>nul;;echo e>con";
    assert_eq!(run(disk, lines, ""), ("e\n".into(), 0));
    assert!(disk.files("").is_empty());
    assert_eq!(output("ctty nul;;echo a;;xyzzy;;ctty con;;echo b"), "b\n");
}

#[test]
fn eight_characters_of_a_label_are_enough() {
    let lines =
        "goto longlabel2;;:longlabel1;;echo 1;;goto end;;:longlabel2;;echo 2;;goto longlabel3;;: END,x";
    assert_eq!(output(lines), "2\n1\n");
}

#[test]
fn a_batch_file_sees_what_is_added_to_it() {
    assert_eq!(output("echo echo added>>t.bat"), "added\n");
}

#[test]
fn dir_sorts_filters_and_recurses() {
    let disk = &mut Disk::with(&[("d/a.z", "22"), ("d/B.Y", "1"), ("d/c long.x", "333"), ("d/s/a.q", "")]);
    for (switches, expected) in [
        ("d /o:-n", "s|c long.x|B.Y|a.z"),
        ("d/o", "s|a.z|B.Y|c long.x"),
        ("/oe /a-d /l d", "c long.x|b.y|a.z"),
        ("/O:S /A:-D d", "B.Y|a.z|c long.x"),
        ("d /ad", "s"),
        ("/s a", "C:\\d\\a.z|C:\\d\\s\\a.q"),
        ("d\\.y", "B.Y"),
        ("d\\clong~1.x", "c long.x"),
    ] {
        assert_eq!(run(disk, &format!("dir /b {switches}"), "").0, expected.replace('|', "\n") + "\n");
    }
    let listing =
        run(disk, "set dircmd=/x;;date 2-24-92;;time 1:05p;;echo.>\"long name.text\";;dir long*", "").0;
    assert!(listing.contains("\nLONGNA~1 TEX         2 02-24-92   1:05p  long name.text\n"), "{listing}");
}

#[test]
fn find_and_choice_set_the_error_level() {
    let disk = &mut Disk::with(&[("f", "one\r\nTwo \"2\"\r\nthree\r\n")]);
    for (command, expected, status) in [
        ("find \"t\" f", "\n---------- F\nthree\n", 0),
        ("find /i /n \"t\" <f", "[2]Two \"2\"\n[3]three\n", 0),
        ("find /v/c \"\"\"2\" f", "\n---------- F: 2\n", 0),
        ("type f|find \"four\"", "", 1),
        ("find \"a\" none", "t.BAT:2: File not found - none\n", 2),
        ("echo xn|choice Go on", "Go on[Y,N]?N\n", 2),
        ("choice /c:abc /n /t:c,1 \"Which? \"", "Which? C\n", 3),
        ("echo Aa|choice /s /cba", "[b,a]?a\n", 2),
    ] {
        assert_eq!(run(disk, command, ""), (expected.into(), status), "{command}");
    }
}

#[test]
fn trees_are_copied_and_files_moved() {
    let disk = &mut Disk::with(&[("s/a.txt", "A"), ("s/in/b.txt", "B"), ("s/in/c.dat", "C")]);
    let lines = "md s\\empty;;xcopy s\\*.txt x\\y /s >nul;;xcopy s z /s /e >nul;;move z\\a.txt,z\\in\\*.dat z\\empty;;\
        move z w;;if exist x\\y\\empty echo no;;xcopy s s\\in /s";
    let expected = "C:\\z\\a.txt => C:\\z\\empty\\a.txt [OK]\nC:\\z\\in\\c.dat => C:\\z\\empty\\c.dat [OK]\n\
        t.BAT:8: Cannot perform a cyclic copy - s\\in\n";
    assert_eq!(run(disk, lines, ""), (expected.into(), 4));
    assert_eq!(disk.files("x/y/in"), Disk::with(&[("b.txt", "B")]).files(""));
    assert_eq!(disk.files("w/empty"), Disk::with(&[("a.txt", "A"), ("c.dat", "C")]).files(""));
}

#[test]
fn a_file_overrides_the_commands_that_were_programs() {
    let disk = &mut Disk::with(&[("find.bat", "echo mine"), ("dir.bat", "echo mine too")]);
    assert_eq!(
        run(disk, "call find;;call dir /b f*;;call dir.bat;;mode.com com1:96,n,8", "").0,
        "mine\nfind.bat\nmine too\n"
    );
}

#[test]
fn system_commands_report_their_settings() {
    let expected =
        "BREAK is off\nVERIFY is on\nActive code page: 437\n\nC:\\LONGFO~1\\X.Y\nC:\\COMMAND.COM\n";
    let lines =
        "break;;verify=on;;verify;;chcp;;md longfolder;;truename longfolder\\x.y;;lh /l:1 echo %comspec%";
    assert_eq!(output(lines), expected);
}

#[test]
fn a_question_takes_its_answer_from_a_pipe() {
    let disk = &mut Disk::with(&[("d/a", ""), ("e/a", "")]);
    run(disk, "echo n|del d;;echo y|del e\\*.*", "");
    assert_eq!([disk.files("d").len(), disk.files("e").len()], [1, 0]);
}

/// 24 February 1992 was a Monday.
#[test]
fn the_clock_is_shown_and_set() {
    let expected = "Current date is Mon 02-24-1992\nCurrent time is 23:05:00\n";
    assert_eq!(output("date 2/24/92;;time 23:05;;date;;time"), expected);
    assert_eq!(output("date 1992-02-24;;time 23:05:00;;date;;time"), expected);
}

#[test]
fn an_inner_shell_keeps_its_folder_and_variables_to_itself() {
    assert_eq!(output("md d;;shell /c cd d;;command /c set a=1;;cd;;echo [%a%]"), "C:\\\n[]\n");
}

#[test]
fn random_batch_files_end_without_a_crash() {
    const PIECES: &str = "if not exist errorlevel 1 == call t t.bat shell /c for %%a in ( ) do echo set path prompt $ a=é \
        copy del ren md rd cd dir type more shift exit /b date time help cls pause con nul hof giveplan * ? *.* . .. \\ / \
        choice find move xcopy ctty aux prn vol truename mode lh /s /o:n /a /k /e:1 c: d: \" % %1 %a% > >> < | + @ : , é ☃ \x1b \t ;; ;; ;; ;; ;; ;; ;; ;; ;; ;;";
    let (pieces, mut random) = (Vec::from_iter(PIECES.split(' ')), Random::new(6));
    for _ in 0..rounds(600) {
        let mut piece = || format!("{}{}", random.pick(&pieces).unwrap(), [" ", " ", ""][random.below(3)]);
        let text: String = (0..60).map(|_| piece()).collect();
        // The first line stops a file that starts itself from looping.
        let text = format!("@if %seen%.==1. exit\n@set seen=1\n{}", text.replace(";;", "\n"));
        let run = Disk::with(&[("t.bat", &text)]).run("shell t.bat x", Fault::None);
        assert!(!run.output.contains('\x1b'), "{text}");
    }
}

#[test]
fn the_prompt_takes_any_keys() {
    for terminal in [None, Model::named("vt100").ok()] {
        press_random_keys(&Config { console: terminal.into(), ..Config::default() }, &["shell"], 3_000);
    }
}
