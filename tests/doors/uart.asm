; The door, on the UART's interrupts both ways, with its FIFOs on.
%include "door.inc"

DATA    equ 3F8h
ENABLE  equ DATA + 1
CAUSE   equ DATA + 2
CONTROL equ DATA + 4
STATUS  equ DATA + 5
MODEM   equ DATA + 6
VECTOR  equ 0Ch

%macro set 2
        mov dx, %1
        mov al, %2
        out dx, al
%endmacro

%macro read 1
        mov dx, %1
        in al, dx
%endmacro

open_line:
        mov dx, handler
        mov ax, 2500h + VECTOR
        int 21h
        set CAUSE, 87h
        set CONTROL, 0Bh
        read MODEM
        mov [modem], al
        in al, 21h
        and al, ~10h
        out 21h, al
        set ENABLE, 0Bh
        ret

close_line:
        mov ax, [out_head]
        cmp ax, [out_tail]
        jne close_line
        set ENABLE, 0
        ret

drop_dtr:
        set CONTROL, 0Ah
        ret

; The rings have 4096 bytes each. A head is where the next byte goes in.
put:    push bx
.wait:  mov bx, [out_head]
        mov [out_ring + bx], al
        inc bx
        and bh, 0Fh
        cmp bx, [out_tail]
        je .wait
        cli
        mov [out_head], bx
        ; Enabling the interrupt anew starts an idle transmitter.
        set ENABLE, 09h
        set ENABLE, 0Bh
        sti
        pop bx
        ret

get:    test byte [modem], 80h
        stc
        jz .done
        mov dx, [in_tail]
        cmp dx, [in_head]
        je get
        xchg bx, dx
        mov al, [in_ring + bx]
        inc bx
        and bh, 0Fh
        mov [in_tail], bx
        xchg bx, dx
.done:  ret

handler:
        pusha
.cause: read CAUSE
        and al, 07h
        jz .modem
        cmp al, 02h
        je .send
        cmp al, 04h
        je .receive
        mov al, 20h
        out 20h, al
        popa
        iret
.modem: read MODEM
        mov [cs:modem], al
        jmp .cause
.receive:
        read STATUS
        test al, 01h
        jz .cause
        read DATA
        mov bx, [cs:in_head]
        mov [cs:in_ring + bx], al
        inc bx
        and bh, 0Fh
        mov [cs:in_head], bx
        jmp .receive
.send:  mov cx, 16
.byte:  mov bx, [cs:out_tail]
        cmp bx, [cs:out_head]
        je .cause
        set DATA, [cs:out_ring + bx]
        inc bx
        and bh, 0Fh
        mov [cs:out_tail], bx
        loop .byte
        jmp .cause

modem:    db 0
in_head:  dw 0
in_tail:  dw 0
out_head: dw 0
out_tail: dw 0
in_ring:
out_ring  equ in_ring + 4096
