; A client's first selectors, functions 00xxh, 0400h and 09xxh.
%include "client.inc"
start:  call_int 2Fh, 1687h
        words "host", ax, bx, dx
        call become_client
        call_int 2Fh, 1686h
        words "in protected mode", ax
        dpmi 0400h
        words "version, controllers", ax, dx
        lsl cx, [psp_selector]
        mov ax, ds
        lsl dx, ax
        mov fs, [psp_selector]
        words "limits of PSP and DS, start of PSP", cx, dx, [fs:0]
        verr [fs:2Ch]
        is "the environment is a selector", z

        dpmi 0003h
        words "increment", ax
        dpmi 0000h, 0, 2
        outcome "allocate two"
        mov bx, ax
        add ax, 8
        verw ax
        is "the second is data", z
        dpmi 0006h
        words "new base", cx, dx
        dpmi 0007h, bx, 1234h, 5678h
        dpmi 0008h, bx, 000Ah, 0BCDEh
        dpmi 0009h, bx, 40F3h
        mov edi, buffer
        dpmi 000Bh
        dump "descriptor", buffer, 8
        dpmi 0008h, bx, 0123h, 4FFFh
        lsl ecx, ebx
        mov [buffer], ecx
        dump "limit in pages", buffer, 4
        dpmi 0008h, bx, 0123h, 4000h
        outcome "large limit within a page"
        dpmi 0009h, bx, 0093h
        outcome "level 0"
        dpmi 0009h, bx, 00ECh
        outcome "a gate"

        mov edi, bios_data
        dpmi 000Ch
        mov fs, bx
        words "memory size through a descriptor", [fs:13h]
        dpmi 0007h, bx, 0, 0410h
        words "FS follows its base", [fs:3]
        dpmi 0001h
        outcome "free"
        words "FS", fs
        dpmi 0006h
        outcome "base of a freed selector"
        dpmi 0001h
        outcome "free again"
        dpmi 0000h, 0, 8192
        outcome "allocate all"

        dpmi 0002h, 40h
        mov fs, ax
        mov cx, ax
        dpmi 0002h, 40h
        sub cx, ax
        words "segment 40h, and again", [fs:13h], cx
        dpmi 000Ah, cs
        mov fs, ax
        mov word [fs:buffer], 0A11Ah
        words "written through an alias", [buffer]
        dpmi 000Dh, 27h
        outcome "specific"
        dpmi 000Dh, 27h
        outcome "specific again"

        dpmi 0900h
        mov bl, al
        dpmi 0902h
        mov cl, al
        dpmi 0901h
        mov dl, al
        dpmi 0902h
        bytes "interrupt flag", bl, cl, dl, al
        dpmi 0FFFh
        outcome "unknown function"
        exit

bios_data:      dw 0FFh, 400h, 0F200h, 0
buffer:         times 8 db 0
