//! Diskette images, and .ARC and .LZH files, as programs.

use super::{Drive, nasm};
use crate::common::{self, zipped};
use crate::diskettes::{FORMATS, image};
use std::fs;

impl Drive {
    fn put(&self, name: &str, bytes: &[u8]) {
        fs::write(self.path().join(name), bytes).unwrap();
    }

    fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path().join(name)).unwrap()
    }

    fn refusal(&self, name: &str, bytes: &[u8]) -> String {
        self.put(name, bytes);
        let run = self.exec(&[name], "");
        assert_eq!((run.status, run.stderr.lines().count()), (2, 1), "{}", run.stderr);
        run.stderr
    }
}

fn assembled(code: &str) -> Vec<u8> {
    Drive::with(code).get("T.COM")
}

#[test]
fn every_format_opens_without_a_parameter_block() {
    let (drive, text) = (Drive::new(), String::from_iter((0..900).map(|number| format!("{number} "))));
    let geometry = assembled("mov ah, 8|xor dx, dx|int 13h|words 'geometry', cx, dx");
    for [kilobytes, .., sectors, heads] in FORMATS {
        let files = [
            ("GO.BAT", &b"@echo off\r\ncd\r\nt\r\ntype X"[..]),
            ("X", text.as_bytes()),
            ("T.COM", &geometry),
        ];
        drive.put("d.IMA", &image(kilobytes, &files));
        let last = 2 * kilobytes / sectors / heads - 1;
        let expected = format!("A:\\\ngeometry: {last:02X}{sectors:02X} {:02X}01\n{text}", heads - 1);
        assert_eq!(drive.exec(&["d.IMA", "go"], "").stdout.replace('\r', ""), expected);
    }
}

#[test]
fn an_image_from_mtools_has_its_folder_dates_and_label() {
    let drive = Drive::with(
        "mov bl, 1|dos 6900h, 4000h|text 'label', 4006h, 6|dos 4E00h, 'A:*.COM', 0|words 'date', [98h]",
    );
    drive.put("d.img", include_bytes!("../archives/trimmed.img"));
    drive.put("B.BAT", b"@echo off\r\nt\r\na:\r\ncd folder\r\ncd\r\ndir\r\ncd ..\r\ncd ..\r\nhi");
    let shown = drive.exec(&["--mount", "A=d.img", "B.BAT"], "").stdout;
    // The date is 4 March 1988.
    for wanted in ["SAMPLE", "A:\\FOLDER", "LETTERS.TXT", "date: 1064"] {
        assert!(shown.contains(wanted) && shown.ends_with("hi"), "{wanted}: {shown}");
    }
}

#[test]
fn dos_gives_the_format_and_the_label_of_the_inserted_diskette() {
    let code = "again: push ds|dos 3200h, 1|mov cx, [bx+0Bh]|mov dx, [bx+0Dh]|mov al, [bx+17h]|pop ds|\
        words 'format', cx, dx|bytes 'media', al|dos 4E00h, 'A:*.*', 8|is 'label', nc|dos 800h|jmp again";
    let drive = Drive::with(code);
    drive.put(
        "set.zip",
        &zipped(&[("1.img", &image(360, &[])[..]), ("2.img", include_bytes!("../archives/trimmed.img"))]),
    );
    // 360 KB has 354 clusters after 12 sectors, and 160 KB has 313 after 7.
    assert_eq!(
        drive.screen_after("--mount A=set.zip", "sleep 1s|diskette 2|key a|sleep 1s"),
        "format: 000C 0163; media: FD; label: no; format: 0007 013A; media: FE; label: yes"
    );
}

#[test]
fn sectors_are_read_and_written_and_the_image_stays_as_it_is() {
    let code = "int 11h|and ax, 0C1h|words 'drives', ax|\
        mov ax, 201h|mov bx, 4000h|mov cx, 2|xor dx, dx|int 13h|words 'fat', ax, [4000h]|\
        mov ax, 301h|mov cx, 2709h|mov dh, 1|int 13h|\
        mov al, 0|mov bx, 5000h|mov cx, 1|mov dx, 719|int 25h|pop dx|words 'last', [5000h]|\
        mov al, 0|mov dx, 720|int 26h|pop dx|words 'beyond', ax|\
        mov ax, 201h|mov cx, 10|xor dx, dx|int 13h|status 'tenth'|bytes 'why', ah|\
        mov bl, 1|dos 4408h|words 'fixed', ax";
    let (drive, disk) = (Drive::new(), image(360, &[("T.COM", &assembled(code))]));
    drive.put("d.img", &disk);
    let lines = drive.exec(&["d.img"], "").stdout.replace("\r", "").replace('\n', "; ");
    assert!(lines.starts_with("drives: 0001; fat: 0001 FFFD; last: FFFD; beyond: 0408; tenth: "), "{lines}");
    assert!(lines.ends_with("why: 04; fixed: 0000; ") && drive.get("d.img") == disk, "{lines}");
}

#[test]
fn a_diskette_boots_and_is_saved_and_recorded() {
    let drive = Drive::new();
    // It shows the first letter of the last sector, and boots again after a key.
    let code = "org 7C00h|cli|sti|mov ax, 201h|mov bx, 600h|mov cx, 2708h|int 13h|mov ah, 0Eh|mov al, [bx]|int 10h|\
        mov ah, 0|int 16h|int 19h";
    drive.put("boot.asm", code.replace('|', "\n").as_bytes());
    nasm(&drive.path().join("boot.asm"), &drive.path().join("boot"), &[]);
    let disk = |letter| {
        let mut disk = drive.get("boot");
        disk.resize(160 << 10, 0);
        disk[319 * 512] = letter;
        disk
    };
    drive.put("set.zip", &zipped(&[("g/disk10.img", disk(b'z')), ("g/disk9.img", disk(b'y'))]));
    let play = "sleep 1s\ndiskette 2\nkey a\nwait \"yz\"\nsave-state s.state\n";
    common::headless(drive.path(), &format!("machine --record r.script\nrun set.zip\n{play}"));
    common::headless(drive.path(), "machine --state s.state\nrun set.zip\nkey a\nwait \"yzz\"");
    fs::remove_file(drive.path().join("set.zip")).unwrap();
    common::headless(drive.path(), &(String::from_utf8(drive.get("r.script")).unwrap() + "expect \"yz\""));
}

#[test]
fn an_installer_copies_a_set_to_the_empty_hard_disk() {
    let drive = Drive::new();
    let ask = assembled(
        "dos 3C00h, 'C:ALL', 0|mov di, ax|again: dos 3D00h, 'A:\\PART'|mov bx, ax|\
        dos 3F00h, 4000h, 9|mov cx, ax|mov bx, di|dos 4000h, 4000h|say 'next?'|dos 800h|cmp al, 'y'|je again",
    );
    fs::create_dir(drive.path().join("set")).unwrap();
    drive.put("set/1.img", &image(360, &[("INSTALL.COM", &ask), ("PART", b"one ")]));
    drive.put("set/2.img", &image(720, &[("PART", b"two")]));
    for program in ["set/1.img set/2.img", "set"] {
        let steps = "wait \"next?\"\ndiskette 2\nkey y\nkey n\nwait-exit\nexpect-file ALL \"one two\"\n\
            expect-no-file A:/INSTALL.COM\nexpect-no-file set";
        common::headless(drive.path(), &format!("run {program}\n{steps}"));
    }
}

#[test]
fn old_archives_are_opened_as_zips_are() {
    let drive = Drive::new();
    drive.put("a.ARC", include_bytes!("../archives/four-methods.arc"));
    drive.put("q.arc", include_bytes!("../archives/squashed.arc"));
    drive.put("l.lzh", include_bytes!("../archives/lh5.lzh"));
    let squares =
        String::from_iter((0..1000).map(|number| format!("{number} squared is {}\r\n", number * number)));
    drive.put("squares", squares.as_bytes());
    drive.put("runs", &[&[b'A'; 200][..], &[0x90], &[b'B'; 200]].concat());
    let checks = String::from_iter(
        ["C", "D", "E"].map(|drive| format!("expect-file {drive}:/SQUARES.TXT from squares\n")),
    );
    let rest = "expect-file RUNS.BIN from runs\nexpect-file LETTERS.TXT /^[etaoinsh]+$/\nwait \"hi\"";
    common::headless(
        drive.path(),
        &format!("machine --mount D=q.arc --mount E=l.lzh\nrun a.ARC\n{checks}{rest}"),
    );
    assert_eq!(drive.exec(&["l.lzh"], "").stdout, "hi");
}

#[test]
fn what_cannot_run_is_refused_in_one_line() {
    let (drive, disk) = (Drive::new(), image(360, &[("A.COM", &[0xC3; 3_000])]));
    let (arc, lzh) = (include_bytes!("../archives/four-methods.arc"), include_bytes!("../archives/lh5.lzh"));
    let (mut wrong_crc, mut broken_chain) = (arc.to_vec(), disk.clone());
    wrong_crc[30] ^= 1;
    broken_chain[515] = 0;
    for (name, bytes, reason) in [
        ("short.img", &disk[..8_000], "cut short"),
        ("chain.img", &broken_chain, "the diskette is damaged"),
        ("text.img", b"text", "not a diskette image"),
        ("blank.img", &vec![0xF6; 360 << 10], "not formatted"),
        ("hard.img", &vec![0; 4 << 20], "too large"),
        (
            "basic.img",
            &image(160, &[("GAME.BAS", b"10 END")]),
            "GAME.BAS is a BASIC program, which needs an interpreter",
        ),
        ("game.bas", b"10 END", "needs an interpreter"),
        ("short.arc", &arc[..2_000], "damaged"),
        ("crc.arc", &wrong_crc, "damaged"),
        ("text.arc", b"text", "not an .ARC file"),
        ("short.lzh", &lzh[..2_000], "damaged"),
        ("text.lzh", b"text", "not an .LZH file"),
    ] {
        let refusal = drive.refusal(name, bytes);
        assert!(refusal.contains(name) && refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn an_image_beside_a_program_or_among_mounted_data_is_only_a_file() {
    let (folder, disk) = (tempfile::tempdir().unwrap(), image(360, &[("X", b"on the image")]));
    fs::create_dir_all(folder.path().join("f/GAME")).unwrap();
    fs::write(folder.path().join("f/GAME/GO.BAT"), "@type D:X").unwrap();
    fs::write(folder.path().join("f/disk.img"), &disk).unwrap();
    fs::write(folder.path().join("data.zip"), zipped(&[("X", &b"in the zip"[..]), ("disk.img", &disk)]))
        .unwrap();
    let ended = common::run(folder.path(), &["exec", "--mount", "D=data.zip", "f"], "");
    assert_eq!(ended.stdout.trim(), "in the zip", "{}", ended.stderr);
}

#[test]
fn equal_images_in_two_drives_are_two_diskettes() {
    for files in [&[][..], &[("GAME.DAT", &b"data"[..])]] {
        let drive = Drive::new();
        drive.put("1.img", &image(360, files));
        drive.put("2.img", &image(360, files));
        let call = |a: &str, b: &str, lines: &str| {
            drive.put(
                "B.BAT",
                format!("@echo off\r\nctty aux\r\n{}\r\n", lines.replace('|', "\r\n")).as_bytes(),
            );
            let line = format!("door --stdio --door --mount A={a} --mount B={b} B.BAT");
            common::run(drive.path(), &Vec::from_iter(line.split(' ')), "").stdout
        };
        call("1.img", "2.img", "echo one>A:X|echo two>B:X");
        assert_eq!(call("2.img", "1.img", "type A:X|type B:X"), "two\r\none\r\n");
        fs::rename(drive.path().join("2.img"), drive.path().join("saves.img")).unwrap();
        assert_eq!(call("1.img", "saves.img", "type A:X|type B:X"), "one\r\ntwo\r\n");
    }
}

#[test]
fn a_label_stays_with_its_diskette_and_shows_in_its_sectors() {
    let code = "dos 3C00h, 'A:BACKUP', 8|again: dos 4E00h, 'A:*.*', 8|is 'label', nc|\
        mov al, 0|mov bx, 4000h|mov cx, 1|mov dx, 3|int 25h|pop dx|words 'root', [4000h]|dos 800h|jmp again";
    let drive = Drive::with(code);
    drive.put("set.zip", &zipped(&[("1.img", image(160, &[])), ("2.img", image(160, &[]))]));
    assert_eq!(
        drive.screen_after(
            "--mount A=set.zip",
            "sleep 1s|diskette 2|key a|sleep 1s|diskette 1|key a|sleep 1s"
        ),
        "label: yes; root: 4142; label: no; root: 0000; label: yes; root: 4142"
    );
}
