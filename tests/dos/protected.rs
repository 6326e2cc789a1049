//! Protected mode: the probes in `tests/cases/dpmi` and `tests/cases/protected`, and how a client ends.

use super::{Drive, nasm, printed};
use crate::common;
use std::fs;
use std::path::{Path, PathBuf};

/// Enters protected mode as a 32-bit client.
const CLIENT: &str =
    "cpu 486 | call_int 2Fh, 1687h | push cs | push client | push es | push di | load es, 8000h
    mov ax, 1 | retf | client: push ds | pop es";
const XMS: &str = "cpu 486 | call_int 2Fh, 4310h | push es | push bx | mov bp, sp | load es, cs
    %macro xms 1 | mov ah, %1 | call far [bp] | %endmacro";

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name).with_extension("asm")
}

fn check_probe(name: &str, option: &str) {
    let (drive, source) = (Drive::new(), case(name));
    let program = format!("{}.COM", source.file_stem().unwrap().to_str().unwrap().to_uppercase());
    nasm(&source, &drive.path().join(&program), &[option]);
    let run = drive.exec(&[&program], "");
    let expected = fs::read_to_string(source.with_extension("out")).unwrap();
    assert_eq!((run.status, run.stdout), (0, expected), "{name} {option}: {}", run.stderr);
}

/// Types the commands at one prompt, and then runs the script line `check`.
fn screen_after_commands(drive: &Drive, commands: &[&str], check: &str) -> String {
    let typing =
        String::from_iter(commands.iter().map(|command| format!("type \"{command}\\r\"\nsleep 500ms\n")));
    common::headless(drive.path(), &format!("machine --drive .\nrun shell\n{typing}{check}\ntext -"))
}

#[test]
fn the_processor_keeps_the_rules_of_segments_and_levels() {
    check_probe("protected/rules", "-Ox");
}

#[test]
fn every_dpmi_function_serves_clients_of_16_and_32_bits() {
    for name in ["selector", "memory", "realmode", "handlers", "doscalls"] {
        for bits in [16, 32] {
            check_probe(&format!("dpmi/{name}"), &format!("-DCLIENT={bits}"));
        }
    }
}

#[test]
fn an_exception_with_no_handler_ends_the_program_with_its_address_and_registers() {
    let drive = Drive::with(&format!("{CLIENT} | mov esi, 12345678h | fault: mov al, [esi]"));
    let run = drive.exec(&["T.COM"], "");
    assert_ne!(run.status, 0);
    assert!(run.stderr.contains("T.COM: stopped at 008F:"), "{}", run.stderr);
    assert!(
        run.stderr.contains("general protection fault (exception 0Dh, error code 0000)"),
        "{}",
        run.stderr
    );
    let script = "run T.COM\nwait-exit\nexpect \"never\"";
    let report = common::run(drive.path(), &["headless", "--drive", ".", "--script", "-"], script).stderr;
    assert!(report.contains("ESI=12345678") && report.contains("SS:ESP="), "{report}");
}

#[test]
fn a_client_gives_back_its_memory_however_it_ends() {
    let drive = Drive::with(&format!("{XMS} | xms 8 | words 'free', ax, dx"));
    let take = format!("{CLIENT} | mov bx, 40h | xor cx, cx | call_int 31h, 0501h");
    // It exits, faults, and is ended by Ctrl+C in real mode.
    let crashed = "expect \"invalid instruction\"";
    for (name, ending, check) in
        [("A.COM", "", ""), ("B.COM", "db 0Fh, 0Bh", crashed), ("C.COM", "int 23h", "")]
    {
        drive.add(name, &format!("{take} | {ending}"));
        let screen = screen_after_commands(&drive, &[name, "T"], check);
        assert!(screen.contains("free: 3BC0 3BC0"), "{name}: {screen}");
    }
}

#[test]
fn xms_the_bios_and_dpmi_share_extended_memory() {
    let code = format!(
        "{XMS} | xms 88h | push ecx | pop cx | pop si | words 'free, last address', ax, dx, si, cx
        mov edx, 10000h | xms 89h | bytes 'too much', al, bl
        mov edx, 1024 | xms 89h | mov [move + 10], dx | xms 8Eh | words 'handles, size', cx, dx
        mov dx, [move + 10] | xms 0Ch | words 'locked at', dx, bx | mov [source + 2], bx | mov [source + 4], dl
        mov [move + 8], cs | mov si, move | xms 0Bh
        mov si, table | call_int 15h, 8700h, 0, 1 | load fs, 4Fh | words 'moved by the BIOS', ax, [fs:0]
        call_int 15h, 8800h | mov si, ax | call_int 15h, 0E801h | words 'left to the BIOS', si, ax, bx
        mov al, 31h | out 70h, al | in al, 71h | bytes 'CMOS', al
        {CLIENT} | call_int 31h, 0501h, 0, 1 | shr bx, 4 | xor ecx, ecx | xor edx, edx
        bytes 'megabyte of a DPMI block', bl | exit
        move: dw 2, 0, 0, value, 0, 0, 0, 0 | value: dw 1234h
        table: dq 0, 0 | source: dw 1, 0, 9300h, 0 | dw 1, 4F0h, 9300h, 0 | dq 0, 0"
    );
    let expected = "free, last address: 3BC0 3BC0 00FF FFFF; too much: 00 A0; handles, size: 001F 0400; \
        locked at: 0011 0000; moved by the BIOS: 0000 1234; left to the BIOS: 0000 0000 0000; CMOS: 3C; \
        megabyte of a DPMI block: 02";
    assert_eq!(printed(&code), expected);
}

#[test]
fn a_program_that_has_found_the_host_sees_virtual_8086_mode_and_the_next_does_not() {
    let mode = "smsw ax | and al, 1 | bytes 'PE', al";
    let drive = Drive::with(&format!("{mode} | call_int 2Fh, 1687h | {mode}"));
    let screen = screen_after_commands(&drive, &["T", "T"], "");
    let lines = Vec::from_iter(screen.lines().filter_map(|line| line.trim_end().strip_prefix("PE: ")));
    assert_eq!(lines, ["00", "01", "00", "01"]);
}

#[test]
fn a_client_gets_the_mouse_in_protected_mode() {
    let code = format!(
        "{CLIENT} | call_int 33h, 0 | load es, cs | mov edx, handler | call_int 33h, 0Ch, 0, 2 | xor ebp, ebp
        again: cmp word [clicks], 0 | je again | call_int 33h, 14h, 0, 0, 0 | sub dx, handler | mov si, dx
        mov di, cx | xor ecx, ecx | xor edx, edx | words 'buttons, old handler and mask', [clicks], si, di | exit
        handler: push ds | mov ax, cs | add ax, 8 | mov ds, ax | mov [clicks], bx | pop ds | o32 retf | clicks: dw 0"
    );
    let screen = Drive::with(&code).screen_after("", "sleep 100ms|click 10 10|wait-exit");
    assert_eq!(screen, "buttons, old handler and mask: 0001 0000 0002");
}

#[test]
fn a_286_has_4_megabytes_of_xms_and_no_dpmi() {
    let code = format!(
        "{XMS} | xms 8 | words 'free', ax, dx | mov dx, 4000 | xms 9 | xms 8 | words 'then', ax, dx
        xms 88h | bytes '32-bit function', al, bl | call_int 2Fh, 1687h | words 'DPMI', ax"
    );
    let run = Drive::with(&code).exec(&["--cpu", "286", "T.COM"], "");
    assert_eq!(run.stdout, "free: 1000 1000\nthen: 0060 0060\n32-bit function: 00 80\nDPMI: 1687\n");
}

#[test]
fn the_bios_switches_to_protected_mode() {
    let code = "cpu 486 | mov [back + 2], cs | xor eax, eax | mov ax, cs | shl eax, 4 | mov bx, table + 8
        next: add [bx + 2], eax | add bx, 8 | cmp bx, table + 38h | jb next
        mov si, table | call_int 15h, 8900h, 0870h | mov bx, cs | mov cx, ss | in al, 21h | mov dx, ax
        mov eax, cr0 | dec ax | mov cr0, eax | jmp far [back]
        real: load ds, cs | load ss, cs | lidt [vectors] | words 'CS, SS, status and mask', bx, cx, dx | exit
        back: dw real, 0 | vectors: dw 3FFh, 0, 0 | table: dq 0 | dw 3Fh, table, 9300h, 0 | dw 0, 0, 9300h, 0
        times 3 dw 0FFFFh, 0, 9300h, 0 | dw 0FFFFh, 0, 9B00h, 0 | dq 0";
    assert_eq!(printed(code), "CS, SS, status and mask: 0030 0028 00FF");
}

#[test]
fn a_call_that_waits_keeps_what_a_handler_has_written_beside_its_buffer() {
    let drive = Drive::with(&format!(
        "{CLIENT} | mov [selector], ds | mov ax, 205h | mov bl, 1Ch | mov cx, cs | mov edx, tick | int 31h
        mov ah, 0Ah | mov edx, line | int 21h | cmp word [ticks], 15 | is 'counted', ae | exit
        tick: push ds | mov ds, [cs:selector] | inc word [ticks] | pop ds | iretd
        selector: dw 0 | line: db 4, 0, 0, 0, 0, 0 | ticks: dw 0"
    ));
    assert_eq!(drive.screen_after("", "sleep 1s | type \"ab\\r\" | wait-exit"), "counted: yes");
}

#[test]
fn a_client_keeps_its_ac_flag_and_reaches_vesas_information_and_linear_framebuffer() {
    let code = format!(
        "{CLIENT} | pushfd | or byte [esp + 2], 4 | popfd | mov edi, 1000h | mov cx, 101h | mov ax, 4F01h | int 10h
        pushfd | pop ax | pop si | mov ax, 4F02h | mov bx, 4101h | int 10h
        mov bx, [102Ah] | mov cx, [1028h] | push si | mov si, 5 | xor di, di | mov ax, 800h | int 31h | pop si
        mov dx, cx | push bx | xor ax, ax | mov cx, 1 | int 31h | mov bx, ax | pop cx | mov ax, 7 | int 31h
        mov cx, 4 | mov dx, 0FFFFh | mov ax, 8 | int 31h | mov es, bx
        mov edi, 479 * 640 | mov ecx, 160 | mov eax, 2A2A2A2Ah | a32 rep stosd
        mov ax, 0D00h | xor bx, bx | mov cx, 639 | mov dx, 479 | int 10h | movzx bp, al | mov ax, 3 | int 10h
        words 'flags, width, dot', si, [1012h], bp"
    );
    assert_eq!(Drive::with(&code).printed(), "flags, width, dot: 0004 0280 002A");
}

#[test]
fn a_286s_new_xms_block_holds_zeros() {
    let code = format!(
        "{XMS} | mov dx, 1 | xms 9 | mov [there + 10], dx | mov [there + 8], cs | mov si, there | xms 0Bh | mov dx, [there + 10] | xms 0Ah
        mov dx, 1 | xms 9 | mov [back + 4], dx | mov [back + 14], cs | mov si, back | xms 0Bh | words 'read', [value] | exit
        there: dw 2, 0, 0, value, 0, 0, 0, 0 | back: dw 2, 0, 0, 0, 0, 0, value, 0 | value: dw 1234h"
    );
    assert_eq!(Drive::with(&code).exec(&["--cpu", "286", "T.COM"], "").stdout, "read: 0000\n");
}
