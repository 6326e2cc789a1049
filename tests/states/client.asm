; For tests/formats/state-2.state: a 32-bit DPMI client in a VESA mode, with a third in the x87.
; It waits for a key, and then prints a dot of the screen and the third times 3,000.
%define CLIENT 32
%include "client.inc"
start:  call become_client
        mov bx, 101h
        call_int 10h, 4F02h
        mov cx, 639
        mov dx, 479
        call_int 10h, 0C2Ah
        fninit
        fld1
        fidiv word [three]
        call_int 16h, 0
        fimul word [factor]
        fistp word [factor]
        call_int 10h, 0D00h
        movzx si, al
        call_int 10h, 3
        words "dot, product", si, [factor]
        exit
three:  dw 3
factor: dw 3000
