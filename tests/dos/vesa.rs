//! VESA's modes. The values are those of the VBE 2.0 standard.

use super::{Drive, printed};

#[test]
fn the_card_lists_its_modes_and_describes_them() {
    let code = "mov di, 1000h | mov word [di], 'VB' | mov word [di + 2], 'E2' | mov ax, 4F00h | int 10h
        words 'card', ax, [di], [di + 4], [di + 12h]
        les bx, [di + 0Eh] | mov ax, [es:bx] | mov cx, [es:bx + 2] | mov dx, [es:bx + 4] | mov si, [es:bx + 6]
        push ds | pop es | words 'modes', ax, cx, dx, si
        mov cx, 103h | mov ax, 4F01h | int 10h
        words 'mode', ax, [di], [di + 4], [di + 8], [di + 10h], [di + 14h], [di + 18h], [di + 1Dh], [di + 2Ah]
        mov cx, 105h | mov ax, 4F01h | int 10h | words 'unknown', ax";
    assert_eq!(
        printed(code),
        "card: 004F 4556 0200 0010; modes: 0100 0101 0103 FFFF; \
        mode: 004F 009F 0040 A000 0320 0258 0801 0101 E000; unknown: 014F"
    );
    let older = Drive::with("mov di, 1000h | mov ax, 4F00h | int 10h | words 'card', ax");
    assert_eq!(older.exec(&["--cpu", "286", "T.COM"], "").stdout, "card: 4F00\n");
}

#[test]
fn banks_line_length_and_display_start_reach_the_right_dots() {
    // Offset 10000h is dot 256 of line 102 with 640 bytes in a line, and dot 0 of line 64 with 1,024.
    let code = "mov ax, 4F02h | mov bx, 101h | int 10h
        mov ax, 4F05h | xor bx, bx | mov dx, 1 | int 10h | load es, 0A000h | mov byte [es:0], 2Ah
        mov ax, 0D00h | mov cx, 256 | mov dx, 102 | int 10h | mov [80h], al
        mov ax, 4F06h | xor bx, bx | mov cx, 1024 | int 10h | mov [82h], dx
        mov ax, 0D00h | xor cx, cx | mov dx, 64 | int 10h | mov [81h], al
        mov ax, 4F07h | mov bx, 80h | mov dx, 544 | int 10h | mov si, ax | mov dx, 3DAh | in al, dx | mov [84h], al
        mov ax, 4F07h | xor bx, bx | mov dx, 545 | int 10h | mov di, ax
        mov ax, 4F05h | xor bx, bx | mov dx, 16 | int 10h | mov bp, ax
        mov ax, 4F03h | int 10h | mov ax, 3 | int 10h | and word [84h], 8
        words 'dots, lines, starts, retrace, bank, mode', [80h], [82h], si, di, [84h], bp, bx";
    assert_eq!(printed(code), "dots, lines, starts, retrace, bank, mode: 2A2A 0400 004F 014F 0008 014F 0101");
}

#[test]
fn the_bios_writes_text_that_shows_from_the_display_start() {
    for (mode, row) in [(0x100, 24), (0x4101, 29), (0x103, 36)] {
        let drive = Drive::with(&format!(
            "mov ax, 4F02h | mov bx, {mode} | int 10h
            %macro put 2 | mov ah, 2 | xor bx, bx | mov dx, %1 << 8 | int 10h | mov ax, 0E00h + %2 | mov bl, 15 | int 10h | %endmacro
            put 0, 'A' | put {row}, 'Z' | xor ax, ax | int 16h
            mov ax, 4F07h | xor bx, bx | xor cx, cx | mov dx, 16 | int 10h | jmp $"
        ));
        assert_eq!(drive.screen_after("", "sleep 100ms"), "A; Z");
        assert_eq!(drive.screen_after("", "sleep 100ms | key Space | sleep 100ms"), "Z");
    }
}
