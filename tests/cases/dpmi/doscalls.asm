; Microsoft's extension: DOS calls with selectors. It runs itself as a nested client, which leaks a block.
%include "client.inc"
start:  call become_client
        xor ebx, ebx
        xor edx, edx
        cmp byte [80h], 0
        je parent
        dpmi 0501h, 10h, 0
        dpmi 0205h, 1Ch, cs, 0
        dpmi 0900h
        exit 7

parent: name si, "MS-DOS"
        call_int 2Fh, 168Ah
        bytes "extension", al
        mov [pointer], edi
        mov [pointer + WORD_SIZE], es
        mov ax, 0100h
        call FAR_CLIENT [pointer]
        mov fs, ax
        mov bx, [psp_selector]
        and bl, 0F8h
        words "the PSP's limit in the table", [fs:bx]
        load es, ds
        dos 6200h
        cmp bx, [psp_selector]
        is "PSP", e
        dos 0900h, message

        ; 10,000 bytes go from extended memory to a file, and come back further on.
        dpmi 0501h, 0, 8000h
        push cx
        push bx
        dpmi 0000h, 0, 1
        mov fs, ax
        pop cx
        pop dx
        dpmi 0007h, fs
        dpmi 0008h, fs, 0, 7FFFh
        mov word [fs:9998], 1234h
        dos 3C00h, "A.TMP", 0
        mov bx, ax
        load ds, fs
        dos 4000h, 0, 10000
        mov si, ax
        seek 0, 0
        dos 3F00h, 10000, 20000
        load ds, es
        words "written, read, last word", si, ax, [fs:19998]
        dos 3E00h
        dos 3F00h, buffer, 1
        status "read when closed"
        name di, "B.TMP"
        dos 5600h, "A.TMP"
        dos 1A00h, buffer
        dos 4E00h, "*.TMP", 0
        text "found", buffer + 30
        dos 2F00h
        sub bx, buffer
        words "transfer address", bx
        dos 4100h, "B.TMP"
        status "delete"
        name si, "x\..\y"
        mov di, buffer
        dos 6000h
        text "true name", di
        dos 3400h
        bytes "in DOS", [es:bx]
        mov bx, 10h
        dos 4800h
        mov es, ax
        lsl cx, ax
        words "limit of a block", cx
        dos 4900h
        status "free"

        load es, ds
        load ds, cs
        dos 2523h, control_c
        load ds, es
        mov ax, [real_segment]
        mov [registers + real.cs], ax
        mov word [registers + real.ip], real_breaker
        mov edi, registers
        dpmi 0301h, 0, 0
        words "INT 23h and 24h from real mode", [registers + real.ebx], [registers + real.eax]
        load ds, cs
        dos 2524h, critical_error
        load ds, es
        dpmi 0301h, 0, 0
        words "with both handlers", [registers + real.ebx], [registers + real.eax]

        mov edi, buffer
        dpmi 0500h
        push dword [buffer]
        mov [block + 4], ds
        mov ebx, block
        dos 4B00h, "DOSCALLS.COM"
        status "child"
        dos 4D00h
        words "its code", ax
        dpmi 0500h
        pop eax
        cmp eax, [buffer]
        is "its memory is free", e
        dpmi 0200h, 1Ch
        words "INT 1Ch", cx, dx
        exit

real_breaker:
        xor bx, bx
        int 23h
        xor ax, ax
        int 24h
        retf
control_c:
        mov bx, 23h
        IRET_CLIENT
critical_error:
        mov al, 1
        IRET_CLIENT

%if CLIENT == 32
block:  dd tail, 0
%else
block:  dw 0, tail, 0
%endif
        times 16 db 0
message: db "text", 13, 10, "$"
tail:   db 2, " x", 13
pointer: dd 0, 0
buffer: times 128 db 0
