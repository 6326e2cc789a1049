//! A program that cannot be loaded, or cannot continue, ends with a clear message.

use super::Drive;
use std::fs;

fn complaint(name: &str, file: &[u8]) -> String {
    complaint_on("486", name, file)
}

fn complaint_on(cpu: &str, name: &str, file: &[u8]) -> String {
    let drive = Drive::new();
    fs::write(drive.path().join(name), file).unwrap();
    let run = drive.exec(&["--cpu", cpu, name], "");
    assert_eq!((run.status, run.stdout.as_str()), (1, ""), "{}", run.stderr);
    // The segment depends on the size of DOS and of the environment.
    regex_lite::Regex::new("at [0-9A-F]{4}:").unwrap().replace(run.stderr.trim_end(), "at CS:").into()
}

/// One page with a header of four paragraphs, and then MOV AX, 4C00h; INT 21h.
fn exe_with(changes: &[(usize, &[u8])]) -> Vec<u8> {
    let mut file = vec![0; 512];
    let whole: [(usize, &[u8]); 3] =
        [(0, b"MZ\0\0\x01\0\0\0\x04\0\0\0\xFF\xFF"), (0x10, &[0, 1]), (0x40, &[0xB8, 0, 0x4C, 0xCD, 0x21])];
    for (at, bytes) in whole.iter().chain(changes) {
        file[*at..][..bytes.len()].copy_from_slice(bytes);
    }
    file
}

#[test]
fn an_instruction_that_cannot_run_names_the_program_the_place_and_the_cause() {
    let cases: [(&[u8], &str); 7] = [
        // NOP; XOR EAX, EAX
        (&[0x90, 0x66, 0x31, 0xC0], "0101: it needs a 386; try --cpu 486"),
        // MOV EAX, CR0
        (&[0x0F, 0x20, 0xC0], "0100: it needs a 386; try --cpu 486"),
        (&[0xFF, 0xFF], "0100: FF FF is not an instruction"),
        // MOV AX, 1; LMSW AX
        (&[0xB8, 1, 0, 0x0F, 0x01, 0xF0], "0103: it needs protected mode; try --cpu 486"),
        // CLI; HLT
        (&[0xFA, 0xF4], "0101: it halted the processor with interrupts off"),
        // DIV BX
        (&[0xF7, 0xF3], "0100: divide overflow"),
        // MOV AX, [FFFFh]
        (&[0xA1, 0xFF, 0xFF], "0100: it ran over the end of a segment, which only --cpu 8086 allows"),
    ];
    for (code, cause) in cases {
        assert_eq!(complaint_on("286", "t.com", code), format!("T.COM: stopped at CS:{cause}"));
    }
    let on_486: [(&[u8], &str); 3] = [
        // CPUID
        (&[0x0F, 0xA2], "0100: 0F A2 is not an instruction"),
        // MOV AX, [SS:FFFFh]
        (&[0x36, 0xA1, 0xFF, 0xFF], "0100: it ran over the end of a segment, which only --cpu 8086 allows"),
        // LIDT [0200h], which holds zeros; INT 3
        (
            &[0x0F, 0x01, 0x1E, 0, 2, 0xCC],
            "0105: the processor shut down, since it could not deliver interrupt 0Dh",
        ),
    ];
    for (code, cause) in on_486 {
        assert_eq!(complaint("t.com", code), format!("T.COM: stopped at CS:{cause}"));
    }
    assert_eq!(complaint("T.COM", &[0xEA, 0, 0, 0xFF, 0xFF]), "T.COM: it tried to restart the machine");
}

#[test]
fn a_program_with_its_own_handler_goes_on() {
    // MOV AX, 2506h; MOV DX, 010Ah; INT 21h; an invalid opcode; MOV AX, 4C07h; INT 21h
    let code = [0xB8, 0x06, 0x25, 0xBA, 0x0A, 0x01, 0xCD, 0x21, 0x0F, 0xFF, 0xB8, 0x07, 0x4C, 0xCD, 0x21];
    let drive = Drive::new();
    fs::write(drive.path().join("T.COM"), code).unwrap();
    assert_eq!(drive.exec(&["T.COM"], "").status, 7);
}

#[test]
fn a_damaged_file_and_one_for_windows_are_refused() {
    let drive = Drive::new();
    fs::write(drive.path().join("T.EXE"), exe_with(&[])).unwrap();
    assert_eq!(drive.exec(&["T.EXE"], "").status, 0);
    fs::write(
        drive.path().join("T.EXE"),
        exe_with(&[(0x3C, &[0x80]), (0x50, b"32RTM.EXE"), (0x80, b"PE\0\0")]),
    )
    .unwrap();
    assert_eq!(drive.exec(&["T.EXE"], "").status, 0, "an extender's stub runs");
    let cases = [
        (Vec::new(), "the file is empty"),
        (b"MZ\x01".to_vec(), "the file is damaged: it ends within its header"),
        (exe_with(&[(4, &[9])]), "the file is damaged: it has 512 bytes, and its header says about 4608"),
        (exe_with(&[(6, &[0xFF])]), "the file is damaged: its relocations lie beyond its end"),
        (exe_with(&[(8, &[0x40])]), "the file is damaged: it holds no program after its header"),
        (exe_with(&[(0x16, &[0x40])]), "the file is damaged: its entry point lies outside the program"),
        (
            exe_with(&[(0x3C, &[0x80]), (0x80, b"PE\0\0")]),
            "it is a Windows program, and b800 runs only DOS programs",
        ),
        (
            exe_with(&[(0x3C, &[0x80]), (0x80, b"NE"), (0xB6, &[2])]),
            "it is a Windows program, and b800 runs only DOS programs",
        ),
        (vec![0x90; 70_000], "it is not an .EXE file, and is too large for a .COM file"),
    ];
    for (file, cause) in cases {
        assert_eq!(complaint("T.EXE", &file), format!("T.EXE: {cause}"));
    }
    assert!(
        complaint("T.EXE", &exe_with(&[(10, &[0, 0xB0])]))
            .starts_with("T.EXE: it needs 705 KB of memory, and 6")
    );
}

#[test]
fn a_program_that_fails_to_load_leaves_earlier_captures_alone() {
    let drive = Drive::new();
    std::fs::write(drive.path().join("BAD.EXE"), b"MZ\x10").unwrap();
    let captures = [("--wav", "a.wav"), ("--gif", "a.gif"), ("--printer", "a.prn"), ("--record", "a.script")];
    for (_, file) in captures {
        std::fs::write(drive.path().join(file), "earlier").unwrap();
    }
    let options = Vec::from_iter(captures.into_iter().flat_map(<[&str; 2]>::from));
    for program in [&["BAD.EXE"][..], &["decwar", "--galaxy", "missing.toml"]] {
        let arguments = [&["headless", "--script", "-"], &options[..], program].concat();
        let run = crate::common::run(drive.path(), &arguments, "sleep 1s");
        assert_ne!(run.status, 0, "{program:?}");
        for (_, file) in captures {
            assert_eq!(std::fs::read(drive.path().join(file)).unwrap(), b"earlier", "{file}: {}", run.stderr);
        }
    }
}
