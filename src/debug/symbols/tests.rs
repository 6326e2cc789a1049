//! The texts here are written by hand, in the layouts that the real tools were seen to use.

use super::Symbols;
use crate::Random;
use crate::session::Files;
use std::io;
use std::path::Path;

const MAIN: &str = "
greet   macro
        mov ah, 9
        endm
_DATA   segment word public 'DATA'
text    db 'a line that is long enough to be wrapped', 0
count   dw 0
_DATA   ends
_TEXT   segment word public 'CODE'
start:  ret
        greet
        include part.inc
if 0
        nop
endif
last    proc near
        ret
last    endp
_TEXT   ends
";
const PART: &str = "; shared\nbeep:   mov dl, 7\n";

const MASM: &str = "Microsoft (R) Macro Assembler Version 5.10                  1/1/87 12:00:00

\t\t\t\tgreet   macro
\t\t\t\t        mov ah, 9
\t\t\t\t        endm
 0000\t\t\t\t_DATA   segment word public 'DATA'
 0000  61 20 6C 69 6E 65\ttext    db 'a line that is long enough to be wra
\t\t\t\tpped', 0
       20 74 68 61 74 20\t
 0029  0000\t\t\tcount   dw 0
 002B\t\t\t\t_DATA   ends
 0000\t\t\t\t_TEXT   segment word public 'CODE'
 0000  C3\t\t\tstart:  ret
\t\t\t\t        greet
 0001  B4 09                 1\t        mov ah, 9 
\t\t\t\t        include part.inc
                             C\t; shared
\x0C\x08Microsoft (R) Macro Assembler Version 5.10                  1/1/87 12:00:00
                                                             Page     1-2

 0003  B2 07                 C\tbeep:   mov dl, 7
 0005\t\t\t\tlast    proc near
 0005  C3\t\t\t        ret
 0006\t\t\t\tlast    endp
 0006\t\t\t\t_TEXT   ends
";

const MAP: &str = "
 Start  Stop   Length Name                   Class
 00000H 00015H 00016H _TEXT                  CODE
 00016H 00044H 0002FH _DATA                  DATA

  Address         Publics by Name

 0000:9876  Abs  __limit
 0001:0033       COUNT
 0000:0010       START
 0000:0002       _other

Line numbers for OTHER.OBJ(OTHER.C) segment _TEXT

     3 0000:0002     5 0000:0008

Program entry point at 0000:0010
";

const NASM: &str = r#"     1                                  org 100h
     2                                  %macro twice 0
     3                                  unused: nop
     4                                  %endmacro
     5                                  start:
     6                                          twice
     3 00000000 90                  <1>  nop
     7 00000001 BA[0000]                .again: mov dx, text
     8                                  %include "part.inc"
     2 00000004 B207                <1> beep:   mov dl, 7
     9                                  section .bss
    10 00000000 <res 64h>               room    resb 100
    11                                  section .data
    12 00000000 616263646566676869-     text    db "abcdefghij"
    12 00000009 6A                 
    13 0000000A 0000<rep 3h>                    times 3 dw 0
"#;

struct Texts<'a>(&'a [(&'a str, &'a str)]);

impl Files for Texts<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| path == Path::new(name));
        found.map(|(_, text)| text.replace('\n', "\r\n").into()).ok_or(io::ErrorKind::NotFound.into())
    }
}

fn loaded(names: &[&str], texts: &[(&str, &str)]) -> Symbols {
    let mut symbols = Symbols::default();
    for name in names {
        symbols.load(name.as_ref(), "".as_ref(), &Texts(texts)).unwrap();
    }
    symbols
}

fn addresses<const COUNT: usize>(symbols: &Symbols, names: [&str; COUNT]) -> [i64; COUNT] {
    names.map(|name| symbols.find_label(name).unwrap().address)
}

fn code_lines(symbols: &Symbols) -> String {
    let lines = symbols
        .code_lines()
        .map(|(_, file, line, addresses)| format!("{}:{line}@{:X}", file.display(), addresses.start));
    Vec::from_iter(lines).join(" ")
}

#[test]
fn a_listing_of_nasm_gives_labels_and_lines_in_all_sections() {
    let symbols = loaded(&["t.lst"], &[("t.lst", NASM)]);
    // Six bytes of code, and sixteen of data from the next multiple of four.
    assert_eq!(
        addresses(&symbols, ["start", "start.again", "BEEP", "text", "room"]),
        [0x100, 0x101, 0x104, 0x108, 0x118]
    );
    assert_eq!(code_lines(&symbols), "t.asm:6@100 t.asm:7@101 part.inc:2@104");
    assert!(symbols.find_label("unused").is_err());
    assert_eq!(symbols.find_line("T.ASM", 2).unwrap().address, 0x100);
}

#[test]
fn a_listing_of_masm_is_matched_with_its_sources_and_placed_by_a_map() {
    let texts = [("T.LST", MASM), ("t.asm", MAIN), ("PART.INC", PART), ("T.MAP", MAP)];
    let alone = loaded(&["T.LST"], &texts);
    assert_eq!(addresses(&alone, ["text", "count", "start", "last"]), [0, 0x29, 0x2C, 0x31]);
    for order in [["T.LST", "T.MAP"], ["T.MAP", "T.LST"]] {
        let linked = loaded(&order, &texts);
        assert_eq!(addresses(&linked, ["text", "count", "beep", "other"]), [0x1A, 0x43, 0x13, 2]);
        assert_eq!(
            code_lines(&linked),
            "t.asm:10@10 t.asm:11@11 PART.INC:2@13 t.asm:17@15 OTHER.C:3@2 OTHER.C:5@8"
        );
        assert!(linked.find_label("__limit").is_err());
    }
    let without_sources = loaded(&["T.LST"], &texts[..1]);
    assert_eq!(code_lines(&without_sources), "T.LST:13@2C T.LST:14@2D T.LST:21@2F T.LST:23@31");
}

#[test]
fn damaged_files_are_read_or_refused() {
    let mut random = Random::new(1);
    let pieces = ["FFFFFFFF", "é", "\t", "\n", ":", "<rep FFFFFFFFh>", "[", " ", "segment ", "include ", "0"];
    for text in [NASM, MASM, MAP].repeat(100) {
        let mut text = String::from(text);
        for _ in 0..4 {
            let at = text.floor_char_boundary(random.below(text.len()));
            let end = text.ceil_char_boundary(at + random.below(9));
            text.replace_range(at..end, pieces[random.below(pieces.len())]);
        }
        let (mut symbols, texts) = (Symbols::default(), [("t.lst", &text[..]), ("t.asm", MAIN)]);
        match symbols.load("t.lst".as_ref(), "".as_ref(), &Texts(&texts)) {
            Ok(()) => assert!(symbols.code_lines().all(|(.., addresses)| !addresses.is_empty())),
            Err(cause) => assert_eq!(cause, "t.lst is not a linker's map, or a listing of NASM or MASM"),
        }
    }
}
