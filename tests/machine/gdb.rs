//! A real GDB drives the machine forward and backward.

use super::{assemble, folder_with};
use crate::common::b800;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// Runs T.COM with C: on the host's folder, and GDB with the commands that `|` separates. GDB must print each of
/// `said`, in that order. Returns b800's exit status.
#[track_caller]
fn debug(folder: &TempDir, commands: &str, said: &[&str]) -> Option<i32> {
    let mut command = b800(folder.path());
    let mut child = command.args(["headless", "--gdb", "0", "T.COM"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut notices = BufReader::new(child.stderr.take().unwrap()).lines();
    let address = notices.next().unwrap().unwrap().replace("b800: waiting for GDB on ", "");
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    std::fs::write(
        folder.path().join("commands"),
        format!("target remote {address}\n{}", commands.replace('|', "\n")),
    )
    .unwrap();
    let ended = Command::new("sh")
        .args(["-c", "gdb -nx -batch -x commands 2>&1"])
        .current_dir(folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&ended.stdout);
    let rest = said.iter().try_fold(&printed[..], |rest, text| Some(rest.split_once(text)?.1));
    if rest.is_none() {
        child.kill().unwrap();
    }
    let status = child.wait().unwrap();
    assert!(rest.is_some(), "{printed}");
    status.code()
}

#[test]
#[ignore = "needs GDB"]
fn gdb_steps_and_continues_both_ways_and_no_file_is_written_twice() {
    let folder = folder_with(&[("LOG", "")]);
    let code = "mov ax, 3D01h | mov dx, name | int 21h | mov bx, ax | mov si, 3 | nop | nop | nop
        again: mov ah, 40h | mov cx, 1 | int 21h | inc byte [200h] | dec si | jnz again
        mov ah, 4Ch | mov al, [200h] | int 21h | name: db 'LOG', 0";
    assemble(&folder, "T", code);
    let commands = "set $base = $cs * 16 | p/x $pc - $base | x/i $pc | stepi | p/x $ax | reverse-stepi | p/x $ax | reverse-stepi
        break *($base + 0x110) | continue | continue | continue | p $si | reverse-continue | p $si | delete
        watch *(char *) ($base + 0x200) | continue | reverse-continue | p/x $pc - $base | delete
        reverse-continue | p/x $pc - $base | monitor symbols T.lst | break *($base + 0x11E) | continue
        monitor backtrace | set *(char *) ($base + 0x200) = 7 | continue";
    let said = [
        "= 0x100",
        "$0x3d01,%ax",
        "= 0x3d01",
        "= 0x0",
        "No more reverse-execution history",
        "= 1\n",
        "= 2\n",
        "Old value = 1",
        "New value = 2",
        "Old value = 2",
        "New value = 1",
        "= 0x117",
        "No more reverse-execution history",
        "= 0x100",
        "(T.asm:16): mov ah, 4Ch",
        "exited with code 07",
    ];
    assert_eq!(debug(&folder, commands, &said), Some(7));
    assert_eq!(std::fs::read(folder.path().join("LOG")).unwrap(), b"LLL");
}

#[test]
#[ignore = "needs GDB"]
fn gdb_goes_back_from_a_crash_in_protected_mode() {
    let folder = folder_with(&[]);
    let code = "%define CLIENT 32 | %include 'client.inc' | start: call become_client
        mov ebx, 12345678h | mov [200h + 8000h], ebx | mov ah, 30h | int 21h | xor ebx, ebx | div ebx";
    assemble(&folder, "T", code);
    let commands = "set $base = $cs * 16 | continue | x/i $pc | p $cs & 7 | reverse-stepi | reverse-stepi | x/i $pc
        watch *(int *) ($base + 0x8200) | reverse-continue | p/x $ebx | stepi | x/x $base + 0x8200 | delete | continue";
    let said = [
        "SIGSEGV",
        "div    %ebx",
        "= 7\n",
        "int    $0x21",
        "New value = 0\n",
        "= 0x12345678",
        "0x12345678",
        "terminated",
    ];
    assert_eq!(debug(&folder, commands, &said), Some(1));
}
