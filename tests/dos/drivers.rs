//! EMS and XMS beyond the probe. The codes are those of LIM 4.0 and XMS 3.0.

use super::printed;

#[test]
fn expanded_pages_alias_run_as_code_and_move_without_a_window() {
    let code = "call_int 67h, 4200h | words 'free, all', bx, dx | call_int 67h, 4300h, 2 | mov [request + 12], dx | load es, 0E000h
        call_int 67h, 4400h, 0 | call_int 67h, 4401h, 0 | mov word [es:0], 07B0h | mov byte [es:2], 0CBh | words 'alias', [es:4000h]
        call 0E000h:0 | bytes 'page 0', al | call_int 67h, 4700h | call_int 67h, 4400h, 1
        mov [request + 9], cs | mov si, request | call_int 67h, 5700h | call 0E000h:0 | bytes 'page 1', al
        call_int 67h, 4500h | bytes 'free while saved', ah | call_int 67h, 4800h | call 0E000h:0 | bytes 'restored', al
        call_int 67h, 5100h, 300 | bytes 'grow too far', ah | exit
        request: dd 3 | db 0 | dw 0, routine, 0 | db 1 | dw 0, 0, 1 | routine: mov al, 9 | retf";
    let expected = "free, all: 0100 0100; alias: 07B0; page 0: 07; page 1: 09; free while saved: 86; restored: 07; grow too far: 87";
    assert_eq!(printed(code), expected);
}

#[test]
fn expanded_code_is_called_and_jumped_to_with_a_change_of_map() {
    // Page 0 holds `mov al, 7` and `retf`, and page 1 the same with 9.
    let code = "call_int 67h, 4300h, 2 | load es, 0E000h | call_int 67h, 4400h, 1 | mov word [es:0], 09B0h | mov byte [es:2], 0CBh
        call_int 67h, 4400h, 0 | mov word [es:0], 07B0h | mov byte [es:2], 0CBh | mov [request + 7], cs | mov [request + 12], cs
        mov si, request | mov bp, sp | call_int 67h, 5600h | sub bp, sp | words 'called, stack', ax, bp | bytes 'then', [es:1]
        push cs | mov ax, back | push ax | mov si, request | call_int 67h, 5500h | say 'fell through'
        back: words 'jumped', ax | bytes 'then', [es:1] | mov word [second], 2 | mov si, request | call_int 67h, 5500h | bytes 'no page', ah | exit
        request: dw 0, 0E000h | db 1 | dw second, 0 | db 1 | dw first, 0, 0, 0, 0, 0 | first: dw 0, 0 | second: dw 1, 0";
    assert_eq!(printed(code), "called, stack: 0009 0000; then: 07; jumped: 0009; then: 09; no page: 8A");
}

#[test]
fn extended_memory_has_limits_and_a_high_area() {
    let code = "call_int 2Fh, 4310h | mov [entry], bx | mov [entry + 2], es
        %macro xms 1 | mov ah, %1 | call far [entry] | %endmacro
        xms 8 | words 'free KB', dx | mov dx, 15297 | xms 9 | bytes 'too much', al, bl
        mov dx, 1 | xms 9 | mov [request + 10], dx | mov si, request | xms 0Bh | bytes 'past the end', al, bl
        xms 0Ch | mov dx, [request + 10] | xms 0Ah | bytes 'free while locked', al, bl
        xms 1 | xms 5 | load es, 0FFFFh | mov byte [es:4F0h + 10h], 77h | xms 7 | words 'A20', ax | xms 6
        bytes 'wrapped', [es:4F0h + 10h] | xms 1 | bytes 'high area again', al, bl | exit
        entry: dd 0 | request: dw 4, 0, 0, 0, 0, 0, 1022, 0";
    let expected = "free KB: 3BC0; too much: 00 A0; past the end: 00 A7; free while locked: 00 AB; A20: 0001; wrapped: 00; high area again: 00 91";
    assert_eq!(printed(code), expected);
}
