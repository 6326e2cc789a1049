//! The debugger in scripts and at its prompt, the failures that it explains, and coverage.

use super::{assemble, assert_prints, folder_with};
use crate::common::run;
use std::fs;
use tempfile::TempDir;

/// From line 2 on. It adds 3, 2 and 1 to `total`, shows that as a digit, and exits with a key.
const SUM: &str = "start: mov cx, 3
again: call add_cx
loop again
push 0B800h
pop es
mov ax, [total]
add ax, 1E30h
mov [es:2], ax
mov ah, 0
int 16h
mov ah, 4Ch
int 21h
add_cx: add [total], cx
ret
never: nop
total: dw 0";

fn folder_for(code: &str, script: &str) -> TempDir {
    let script = format!("run T.COM\nsymbols T.lst\n{}", script.replace('|', "\n"));
    let folder = folder_with(&[("t.script", &script)]);
    assemble(&folder, "T", code);
    folder
}

/// Runs a script whose lines are separated by `|`. C: is the host's folder.
#[track_caller]
fn debug(code: &str, script: &str, status: i32, said: &[&str]) -> TempDir {
    let folder = folder_for(code, script);
    assert_prints(&folder, "headless --script t.script", status, said);
    folder
}

#[test]
fn breakpoints_stop_forward_and_backward_by_any_form_of_address() {
    for address in ["add_cx", "T.asm:14", "CS:011E", "again+1B"] {
        let script = format!(
            "break {address} | continue | expect-register CX 3 | continue | continue | expect-register CX 1
            back-to-break | expect-register CX 2 | backtrace | delete {address} | key a | continue | expect-status 97"
        );
        let folder = folder_for(SUM, &script);
        let said =
            [":011E add_cx (T.asm:14): add [", ":0103 again (T.asm:3): call 011Eh <add_cx>", "status 97"];
        assert_prints(&folder, "test t.script --update", 0, &[]);
        assert_prints(&folder, "headless --script t.script", 0, &said);
    }
    debug(
        SUM,
        "break start | continue | expect-register IP 100 | continue 2s",
        1,
        &["did not reach a breakpoint"],
    );
}

#[test]
fn a_call_to_the_bios_is_one_step_and_an_iteration_under_rep_is_one() {
    let code =
        "mov ah, 0Fh | int 10h | mov cx, 3 | mov di, 200h | fill: rep stosb | mov ah, 0 | int 16h | ret";
    let script = "step 2 | expect-register IP 104 | expect-register AX 5003 | back | expect-register IP 102
        break fill | continue | step 2 | expect-register CX 1 | step 3 | expect-register IP 110 | back 4
        expect-register CL 2 | key a | continue | expect-status 0";
    debug(code, script, 0, &[]);
    debug(code, "step | back 2", 1, &["t.script:4: there are not so many earlier instructions"]);
    debug(code, "step 20", 1, &["did not run so many instructions within 60s"]);
    debug(code, "step | expect-register AH 0E", 1, &["t.script:4: AH is 0F, not 0E"]);
}

#[test]
fn writes_are_found_forward_and_backward_even_if_they_change_nothing() {
    let script =
        "watch total 2 | continue | continue | expect-register CX 2 | peek total 2 | delete | sleep 30s
        back-to-write total | expect-register CX 1 | back-to-write total | expect-register CX 2";
    debug(
        SUM,
        script,
        0,
        &["total has been written, and holds 05; next is", "\n05 00\n", "about to be written at"],
    );
    let code = "push 0B800h | pop es | mov byte [es:0], 'A' | mov byte [es:0], 'A' | mov byte [same], 0
        mov ah, 47h | mov dl, 0 | mov si, path | int 21h | mov ax, 0600h | mov cx, 100h | mov dx, 184Fh | mov bh, 1Eh
        int 10h | jmp $ | same: db 0 | path: db 1";
    for (address, line) in [("B800:0000", 5), ("same", 6), ("path", 10), ("B800:00A1", 15)] {
        debug(code, &format!("sleep 10s | back-to-write {address}"), 0, &[&format!("(T.asm:{line})")]);
    }
    debug(code, "sleep 1s | back-to-write path+1", 1, &["no instruction has written there"]);
}

#[test]
fn a_write_by_dos_belongs_to_its_call_and_not_to_a_handler_that_ran_meanwhile() {
    for (vector, handler) in [("1Ch", "iret"), ("8", "jmp far [cs:old]"), ("9", "jmp far [cs:old]")] {
        let code = format!(
            "mov ax, 3500h + {vector} | int 21h | mov [old], bx | mov [old + 2], es | mov ah, 25h | mov dx, hook | int 21h
            mov ah, 0Ah | mov dx, line | int 21h | jmp $ | hook: inc byte [cs:count] | {handler}
            old: dd 0 | count: db 0 | line: db 9 | length: times 10 db 0"
        );
        for (address, line) in [("length", 11), ("count", 13)] {
            let script = format!("sleep 1s | type \"ab\" | key Enter | sleep 1s | back-to-write {address}");
            debug(&code, &script, 0, &[&format!("(T.asm:{line})")]);
        }
    }
}

#[test]
fn such_a_write_is_found_through_a_far_call_and_in_a_wrapper_that_the_handler_calls_too() {
    for call in ["int 21h", "pushf | call far [cs:old]"] {
        let code = format!(
            "mov ax, 3521h | int 21h | mov [old], bx | mov [old + 2], es | mov ax, 251Ch | mov dx, hook | int 21h
            mov ah, 0Ah | mov dx, line | call dos | jmp $ | dos: {call} | ret
            hook: pusha | mov ah, 62h | call dos | popa | iret | old: dd 0 | line: db 9 | length: times 10 db 0"
        );
        let script =
            "sleep 1s | type \"ab\" | key Enter | sleep 1s | back-to-write length | expect-register AH 0A";
        debug(&code, script, 0, &[&format!("(T.asm:{})", 12 + call.split('|').count())]);
    }
}

#[test]
fn a_search_finds_each_kind_of_write_far_back_in_a_busy_run() {
    // Each call takes several spans of the past, and writes the bytes on both sides of `flag`.
    let code = "mov byte [flag], 1 | call burn | mov byte [flag], 1 | call burn | mov di, block | mov cx, 300 | rep stosb
        call burn | mov ah, 47h | mov dl, 0 | mov si, path | int 21h | again: call burn | jmp again
        burn: mov dx, 10 | outer: mov cx, 0 | inner: inc byte [before] | inc byte [after] | loop inner | dec dx | jnz outer | ret
        before: db 0 | flag: db 0 | after: db 0 | path: times 64 db 1 | block: times 301 db 1";
    let found = |script: &str, line: u32| {
        debug(code, &format!("sleep 2s | {script}"), 0, &[&format!("(T.asm:{line})")]);
    };
    found("back-to-write flag", 4);
    found("back-to-write flag | back-to-write flag", 2);
    found("back-to-write block+12B", 8);
    found("back-to-write path", 13);
    found("back-to-write flag 2", 19);
    // A change to the past cuts a span short.
    found("back-to-write path | step 3 | poke after 0 | sleep 1s | back-to-write flag", 4);
    debug(code, "sleep 2s | back-to-write block+12C", 1, &["no instruction has written there"]);
}

#[test]
fn an_offset_of_16_bits_wraps() {
    let script = "poke CS:FFFF 90 F4 | peek CS:FFFE 3 | disassemble CS:FFFF 2";
    debug("ret", script, 0, &["00 90 F4\n", ":FFFF  90 ", ":0000  F4 "]);
    for verb in ["watch", "back-to-write"] {
        debug(
            "ret",
            &format!("watch CS:FFFE 2 | {verb} CS:FFFF 2"),
            1,
            &["t.script:4: those bytes pass the end"],
        );
    }
}

#[test]
fn continue_stops_at_a_breakpoint_that_a_key_has_led_to() {
    debug(
        SUM,
        "wait \"6\" | break T.asm:12 | key a | continue | expect-register AL 61 | continue | expect-status 97",
        0,
        &[],
    );
}

#[test]
fn going_back_crosses_a_long_wait() {
    let wait = "sleep 13s | back | expect-register IP 118 | sleep 13s | key a | expect-status 97 | back 3 | expect-register IP 118";
    debug(SUM, wait, 0, &[]);
}

/// Appends a byte to LOG, and exits with a key.
const APPEND: &str =
    "mov ax, 3D01h | mov dx, name | int 21h | mov bx, ax | mov ax, 4202h | xor cx, cx | xor dx, dx
    int 21h | before: mov ah, 40h | inc cx | mov dx, name | int 21h | mov ah, 3Eh | int 21h
    mov ah, 0 | int 16h | mov ah, 4Ch | int 21h | name: db 'LOG', 0";

#[test]
fn going_back_writes_no_file_twice() {
    let replay =
        "sleep 1s | break before | back-to-break | delete | sleep 2s | back 9 | sleep 2s | key a | wait-exit
        back 12 | wait-exit | expect-status 97";
    let folder = folder_for(APPEND, replay);
    fs::write(folder.path().join("LOG"), "").unwrap();
    assert_prints(&folder, "headless --script t.script --trace calls.log", 0, &[]);
    assert_eq!(fs::read(folder.path().join("LOG")).unwrap(), b"L");
    assert_eq!(fs::read_to_string(folder.path().join("calls.log")).unwrap().matches("write").count(), 1);

    // In a test the drive is in memory, so it goes back too, and the past can be changed.
    let change = "sleep 1s | break before | back-to-break | expect-file LOG /\\A\\z/ | poke name 4D | key b | wait-exit
        expect-file LOG /\\AM\\z/ | expect-status 98";
    let folder = folder_for(APPEND, change);
    fs::write(folder.path().join("LOG"), "").unwrap();
    assert_prints(&folder, "test t.script", 0, &[]);
    let folder = folder_for(APPEND, "sleep 1s | break before | back-to-break | key b");
    fs::write(folder.path().join("LOG"), "").unwrap();
    assert_prints(&folder, "headless --script t.script", 1, &["the past cannot be changed here"]);
    assert_eq!(fs::read(folder.path().join("LOG")).unwrap(), b"L");
}

#[test]
fn symbols_wait_for_a_program_that_the_shell_starts() {
    let script = "run shell\nsymbols T.lst\nbreak add_cx\ntype \"t\\r\"\ncontinue\nexpect-register CX 3\n\
        key a\nwait /C:.>  /\nsleep 1s\nback-to-write total\nexpect-register CX 1";
    let folder = folder_with(&[("t.script", script)]);
    assemble(&folder, "T", SUM);
    assert_prints(&folder, "headless --drive . --script t.script", 0, &[]);
}

#[test]
fn the_debugger_works_in_protected_mode() {
    let code = "%define CLIENT 32 | %include 'client.inc' | start: call become_client | mov ebx, 12345678h
        store: mov [value], ebx | call_int 16h, 0 | exit | value: dd 0";
    let script = "break store | continue | registers | disassemble | sleep 1s | expect-register EBX 12345678
        peek value 4 | back-to-write value | back | back | backtrace";
    debug(
        code,
        script,
        0,
        &["EBX=12345678", "], ebx", "78 56 34 12", "store (T.asm:6)", "start (T.asm:4): call"],
    );
}

#[test]
fn with_symbols_a_failure_names_the_lines_that_have_caused_it() {
    let folder = folder_for(SUM, "sleep 1s | snapshot s");
    assert_prints(&folder, "test --update t.script", 0, &[]);
    assemble(&folder, "T", &SUM.replace("1E30h", "4F30h"));
    let said = [
        "\"6\" is white on red, not yellow on blue",
        "column 2 was last written by:",
        "(T.asm:9): mov [es:2], ax",
        "AX=4F36",
    ];
    assert_prints(&folder, "test t.script", 1, &said);

    let crash =
        "mov ah, 30h | int 21h | call outer | outer: push ax | call inner | inner: xor bx, bx | div bx";
    let said = [
        "(T.asm:3)",
        "inner+2 (T.asm:8): div bx\n   #1",
        "outer+1 (T.asm:6): call",
        "(T.asm:4): call",
        "BX=0000",
    ];
    debug(crash, "wait-exit", 1, &said);
}

#[test]
fn coverage_counts_the_tests_that_have_run_each_line() {
    let folder = folder_for(SUM, "sleep 1s");
    fs::write(folder.path().join("u.script"), "run T.COM\nkey a\nwait-exit\nexpect-status 97\nsymbols T.lst")
        .unwrap();
    assert_prints(
        &folder,
        "test . --coverage c.lcov --html r.html",
        0,
        &["coverage of T.asm: 14 of 15 lines, 93.3%"],
    );
    let counts = (2..=16).map(|line| {
        format!(
            "DA:{line},{}\n",
            match line {
                12 | 13 => 1,
                16 => 0,
                _ => 2,
            }
        )
    });
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(
        read("c.lcov"),
        format!("TN:\nSF:T.asm\n{}LF:15\nLH:14\nend_of_record\n", String::from_iter(counts))
    );
    assert!(read("r.html").contains("<span class=\"missed\"><small>   16</small>  never: nop</span>"));
    assert_prints(
        &folder_with(&[("t.script", "sleep 1s")]),
        "test . --coverage c.lcov",
        2,
        &["no script has `symbols`"],
    );
}

#[test]
fn a_report_replaces_only_an_earlier_report() {
    let folder = folder_for(SUM, "sleep 1s");
    fs::write(folder.path().join("page"), "<?xml version=\"1.0\"?><html>mine</html>").unwrap();
    for name in ["T.asm", "T.lst", "page"] {
        let before = fs::read(folder.path().join(name)).unwrap();
        for option in ["--coverage", "--html", "--junit"] {
            assert_prints(
                &folder,
                &format!("test . {option} {name}"),
                2,
                &["that file is not such a report"],
            );
        }
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), before);
    }
    for _ in 0..2 {
        assert_prints(&folder, "test . --coverage lcov.info --html r.html --junit r.xml", 0, &[]);
    }
}

#[test]
fn a_listing_of_another_build_is_refused_if_code_has_moved() {
    for (old, new, status, said) in [
        ("pop es", "pop es\nnop", 1, "T.lst does not match the program from T.asm:"),
        ("1E30h", "4F31h", 0, ""),
    ] {
        let folder = folder_for(SUM, "break add_cx | continue | expect-register CX 3");
        assemble(&folder, "NEW", &SUM.replace(old, new));
        fs::rename(folder.path().join("NEW.COM"), folder.path().join("T.COM")).unwrap();
        assert_prints(&folder, "test t.script", status, &[said]);
    }
}

#[test]
fn labels_without_a_colon_in_skipped_branches_and_under_absolute_are_read() {
    let code = "absolute 80h | length: resb 1 | tail resb 127 | section .text
        first mov cx, 3 | rep stosb | alone | nop | jmp loop_end
        %if 0 | section .data | ghost: | inc si | %else | .kept: | %endif | loop_end ret";
    let script = "disassemble first 1 | disassemble alone 1 | disassemble alone.kept 1 | disassemble tail 1 | break ghost";
    let said =
        ["0100  B90300", "first (T.asm:6)", "0105  90", "0108  C3", ":0081 ", "there is no symbol ghost"];
    debug(code, script, 1, &said);
}

#[test]
fn bad_commands_are_refused_with_their_line() {
    for (line, status, said) in [
        ("break CS:XYZ", 2, "t.script:3: break: expected an address"),
        ("step 0", 2, "expected a number of instructions"),
        ("expect-register AL 100", 2, "AL holds at most FF"),
        ("watch total 0", 2, "expected a length"),
        ("break totl", 1, "t.script:3: there is no symbol totl; did you mean"),
        ("break T.asm:99", 1, "has no code from line 99 on"),
        ("break F000:8000", 1, "in the BIOS or DOS"),
        ("symbols T.asm", 1, "T.asm is not a linker's map"),
    ] {
        debug(SUM, line, status, &[said]);
    }
}

/// The page's files are saved, and its session is typed. Each line that it shows must be printed, in that order.
#[test]
fn the_walk_in_the_docs_finds_the_stray_push() {
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/debugging.md")).unwrap();
    let blocks =
        Vec::from_iter(page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')));
    let files =
        Vec::from_iter(blocks.iter().filter_map(|(info, text)| Some((info.split_once(' ')?.1, *text))));
    let (folder, (_, session)) =
        (folder_with(&files), blocks.iter().find(|(info, _)| *info == "console").unwrap());
    let typed = |prompt| Vec::from_iter(session.lines().filter_map(|line: &str| line.strip_prefix(prompt)));
    let ([build, test], commands) = (typed("$ ").try_into().unwrap(), typed("(b800) "));
    assert!(2 + commands.len() <= 5);
    assert!(
        std::process::Command::new("nasm")
            .args(build.split(' ').skip(1))
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let ended = run(folder.path(), &Vec::from_iter(test.split(' ').skip(1)), &commands.join("\n"));
    let mut printed = ended.stdout.lines();
    for line in session.lines().filter(|line| !line.starts_with("$ ") && *line != "...") {
        assert!(printed.any(|printed| printed == line), "{line}\n{}", ended.stdout);
    }
    let stray = 1 + files[0].1.lines().position(|line| line.contains("stray")).unwrap();
    assert!(ended.status == 1 && session.ends_with(&format!(":{stray}): push ax")));
}
