//! The file functions that the probes leave out, and their limits.

use super::{Drive, printed};
use crate::common;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn the_extended_open_says_what_it_did() {
    let open = |action| {
        format!("mov bx, 2 | name si, 'X.DAT' | dos 6C00h, {action}, 0 | status 'open' | words 'did', cx")
    };
    let code = ["01h", "11h", "11h", "12h", "10h"].map(open).join("|");
    let expected = "open: error 02; did: 0000; open: ok; did: 0002; open: ok; did: 0001; open: ok; did: 0003; open: error 50; did: 0000";
    assert_eq!(printed(&code), expected);
}

#[test]
fn attributes_hide_and_protect_a_file() {
    let code = "create 'A.DAT', 1 | dos 4301h, 'A.DAT', 3 | dos 4300h, 'a.dat' | words 'attributes', cx
        dos 4E00h, '*.DAT', 0 | status 'plain search' | dos 4E00h, '*.DAT', 2 | status 'hidden search'
        dos 3D01h, 'A.DAT' | status 'open to write' | dos 4100h, 'A.DAT' | status 'delete'
        mov bx, 0 | dos 5900h | words 'code, class and action', ax, bx";
    let expected = "attributes: 0003; plain search: error 12; hidden search: ok; open to write: error 05; delete: error 05; \
        code, class and action: 0005 0303";
    assert_eq!(printed(code), expected);
}

#[test]
fn fcbs_rename_search_and_delete_by_wildcards() {
    let code = "create 'A1.OLD', 1 | create 'B2.OLD', 2 | dos 1700h, renaming | dos 1100h, found | text 'first', 81h, 11
        dos 1200h, found | text 'next', 81h, 11 | words 'size', [80h + 1Dh] | dos 1200h, found | bytes 'end', al
        dos 1300h, found | dos 4E00h, '*.NEW', 0 | status 'left' | exit
        renaming: db 0, '????????OLD', 0, 0, 0, 0, 0, 'X???????NEW' | times 9 db 0
        found: db 0, '*       new' | times 25 db 0";
    assert_eq!(
        printed(code),
        "first: [X1      NEW]; next: [X2      NEW]; size: 0002; end: FF; left: error 12"
    );
}

#[test]
fn no_path_leads_off_the_drive() {
    let outer = Drive::new();
    fs::create_dir(outer.path().join("c")).unwrap();
    fs::write(outer.path().join("SECRET"), "x").unwrap();
    let paths = ["..\\SECRET", "/../SECRET", "C:..\\SECRET", "D:\\SECRET", "...\\SECRET"];
    outer.add("c/T.COM", &paths.map(|path| format!("dos 3C00h, '{path}', 0 | status 'create'")).join("|"));
    assert_eq!(outer.exec(&["c/T.COM"], "").stdout, "create: error 03\n".repeat(5));
    assert_eq!(fs::read(outer.path().join("SECRET")).unwrap(), b"x");
}

/// The table has 255 entries, of which the standard devices take five.
#[test]
fn open_files_and_written_bytes_run_out_with_doss_errors() {
    let code =
        "shrink | mov bx, 1000 | dos 6700h | mov si, -1 | .more: inc si | dos 3D00h, 'T.COM' | jnc .more
        status 'open' | words 'files', si | mov bx, 5 | dos 3E00h | dos 3C00h, 'BIG', 0 | mov bx, ax
        seek 0, 8000000h - 3 | dos 4000h, 0, 10 | words 'written at 128 MB less 3', ax";
    assert_eq!(printed(code), "open: error 04; files: 00FA; written at 128 MB less 3: 0003");
}

#[test]
fn another_processs_lock_reaches_the_handler_of_critical_errors() {
    let drive = Drive::with(
        "dos 2524h, critical | dos 3D02h, 'R.DAT' | mov bx, ax | mov si, 0 | mov di, 4 | dos 5C00h, 0, 0 | status 'lock'
        dos 3F00h, 4000h, 4 | status 'read' | words 'calls, code', [calls], [code] | exit
        critical: mov [cs:code], di | inc word [cs:calls] | mov al, 1 | cmp word [cs:calls], 3 | jb .end | mov al, 3 | .end: iret
        calls: dw 0 | code: dw 0",
    );
    fs::write(drive.path().join("R.DAT"), "record").unwrap();
    drive.add("HOLD.COM", "dos 3D02h, 'R.DAT' | mov bx, ax | mov si, 0 | mov di, 2 | dos 5C00h, 1, 0 | status 'held' | dos 0800h");
    let mut holder = common::b800(drive.path())
        .args(["exec", "HOLD.COM"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(BufReader::new(holder.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "held: ok");
    assert_eq!(drive.printed(), "lock: error 21; read: error 05; calls, code: 0003 000C");
    holder.wait().unwrap();
    assert_eq!(drive.printed(), "lock: ok; read: ok; calls, code: 0000 0000");
}

/// As in DISK2.ASM and MS_CODE.ASM of MS-DOS 4.0.
#[test]
fn a_locked_range_is_a_critical_error_only_in_compatibility_mode() {
    for (open, expected) in [("3D42h", "0021 0000"), ("3D02h", "0053 0002")] {
        let code = format!(
            "dos 2524h, critical | create 'L.DAT', 100 | dos {open}, 'L.DAT' | mov bx, ax | xor si, si | mov di, 10
            dos 5C00h, 0, 0 | dos {open}, 'L.DAT' | mov bx, ax | dos 3F00h, 4000h, 4 | status 'read'
            dos 4000h, 4000h, 4 | status 'write' | xor bx, bx | dos 5900h | words 'error, calls', ax, [calls] | exit
            critical: inc word [cs:calls] | mov al, 3 | iret | calls: dw 0"
        );
        assert_eq!(printed(&code), format!("read: error 05; write: error 05; error, calls: {expected}"));
    }
}

/// As in OPEN.ASM, LOCK.ASM and IOCTL.ASM.
#[test]
fn a_refused_open_or_lock_is_tried_again_and_succeeds_once_the_file_is_free() {
    for (hold, attempt, error) in [
        ("dos 3D12h, 'R.DAT' | mov [held], ax", "dos 3D12h, 'R.DAT'", "05"),
        (
            "dos 3D42h, 'R.DAT' | mov [held], ax | mov bx, ax | dos 5C00h, 0, 0 | dos 3D42h, 'R.DAT' | mov bx, ax",
            "dos 5C00h, 0, 0",
            "21",
        ),
    ] {
        // The timer's handler closes the first handle after 20 ticks, which is longer than the usual three tries.
        let code = format!(
            "create 'R.DAT', 10 | dos 251Ch, tick | xor si, si | mov di, 4 | {hold} | {attempt} | status 'briefly'
            mov cx, 5 | xor dx, dx | mov ax, 440Bh | int 21h | status 'no tries'
            mov dx, 100 | mov ax, 440Bh | int 21h | {attempt} | status 'patiently' | exit
            tick: dec word [cs:ticks] | jnz .end | pusha | mov bx, [cs:held] | mov ah, 3Eh | int 21h | popa | .end: iret
            ticks: dw 20 | held: dw 0"
        );
        assert_eq!(printed(&code), format!("briefly: error {error}; no tries: error 01; patiently: ok"));
    }
}

#[test]
fn a_tool_in_another_folder_works_in_the_current_one() {
    let tools = Drive::with("dos 3D00h, 'TALLY.ASM' | status 'open'");
    fs::write(tools.path().join("GO.BAT"), "@t").unwrap();
    let (below, beside) = (tools.path().join("work"), Drive::new());
    fs::create_dir_all(below.join("bin")).unwrap();
    fs::copy(tools.path().join("T.COM"), below.join("bin/T.COM")).unwrap();
    let absolute = tools.path().join("T.COM").display().to_string();
    for (folder, tool) in
        [(&*below, "bin/T.COM"), (&below, "../t"), (&below, "../GO.BAT"), (beside.path(), &absolute)]
    {
        fs::write(folder.join("tally.asm"), "").unwrap();
        assert_eq!(common::run(folder, &["exec", tool], "").stdout, "open: ok\n", "{tool}");
    }
}

#[test]
fn a_tools_folder_is_on_the_path_whichever_way_the_drive_is_chosen() {
    let drive = Drive::new();
    fs::create_dir_all(drive.path().join("tools")).unwrap();
    fs::create_dir_all(drive.path().join("work")).unwrap();
    fs::write(drive.path().join("tools/GO.BAT"), "@cd \\work\r\n@second").unwrap();
    fs::write(drive.path().join("tools/SECOND.BAT"), "@echo found").unwrap();
    for words in ["tools/GO.BAT", "--drive . tools/GO.BAT", "--drive . tools\\go", "--cd work ..\\tools\\go"]
    {
        let words: Vec<&str> = ["exec"].into_iter().chain(words.split(' ')).collect();
        assert_eq!(common::run(drive.path(), &words, "").stdout, "found\n", "{words:?}");
    }
}

#[test]
fn each_call_from_a_state_adds_to_a_file_that_is_open_in_compatibility_mode() {
    let drive = Drive::with(
        "dos 3C00h, 'LOG', 0|mov bx, ax|dos 4000h, '>', 1|dos 800h|mov [4000h], al|dos 4000h, 4000h, 1",
    );
    drive.screen_after("", "sleep 1s|save-state s.state");
    for key in ["a", "b"] {
        let arguments = ["door", "--stdio", "--screen", "--drive", ".", "--state", "s.state", "T.COM"];
        let run = crate::common::run(drive.path(), &arguments, key);
        assert_eq!(run.status, 0, "{}", run.stderr);
    }
    assert_eq!(std::fs::read(drive.path().join("LOG")).unwrap(), b">ab");
    assert!(!drive.path().join("LOG.restored-1").exists());
}
