; Functions 01xxh and 05xxh to 0Bxxh.
%include "client.inc"
%macro reach_block 0            ; FS gets the address in BX:CX
        mov dx, cx
        mov cx, bx
        dpmi 0007h, fs
        push fs
        pop fs
%endmacro
%macro with_handle 2            ; with_handle function, doubleword
        mov si, [%2]
        mov di, [%2 + 2]
        dpmi %1
%endmacro
start:  call become_client
        dpmi 0100h, 100h
        outcome "DOS block"
        mov fs, dx
        mov word [fs:0FFEh], 1234h
        lsl cx, dx
        mov bx, ax
        dpmi 0002h
        mov gs, ax
        words "limit, last word by its segment", cx, [gs:0FFEh]
        dpmi 0102h, 200h
        lsl cx, dx
        words "limit after growing", cx
        dpmi 0101h
        outcome "free"
        dpmi 0100h, 0FFFFh
        outcome "too large"
        words "DOS's error", ax
        cmp bx, 4000h
        is "the largest is over 256 KB", a

        dpmi 0000h, 0, 1
        mov fs, ax
        dpmi 0008h, fs, 0, 0FFFh
        mov edi, free
        dpmi 0500h
        cmp dword [free], 8 << 20
        is "over 8 MB are free", a
        dpmi 0501h, 0, 1000h
        outcome "allocate"
        mov [first], si
        mov [first + 2], di
        reach_block
        mov word [fs:0FFEh], 5678h
        dpmi 0501h, 0, 1
        mov [second], si
        mov [second + 2], di
        reach_block
        mov word [fs:0FFEh], 9ABCh
        mov bx, 10h
        xor cx, cx
        with_handle 0503h, first
        outcome "grow past another"
        mov [first], si
        mov [first + 2], di
        pusha
        mov si, 0
        mov di, 1000h
%assign function 0600h
%rep 2
        dpmi function
        outcome "lock or unlock"
%assign function function + 1
%endrep
        dpmi 0702h
        outcome "may be paged out"
        popa
        reach_block
        words "contents", [fs:0FFEh]
        mov si, 0
        mov di, 1000h
        dpmi 0602h, 1, 0
        outcome "real-mode memory may be paged"
        dpmi 0603h, 1, 0
        outcome "and no longer"
        dpmi 0703h, 8, 0
        outcome "discard"
        dpmi 0604h
        words "page size", bx, cx
        dpmi 0501h, 0, 0
        outcome "no bytes"
        dpmi 0501h, 0FFFFh, 0FFFFh
        outcome "4 GB"
        with_handle 0502h, first
        outcome "free"
        with_handle 0502h, first
        outcome "free again"
        with_handle 0502h, second
        mov eax, [free]
        push eax
        mov edi, free
        dpmi 0500h
        pop eax
        cmp eax, [free]
        is "all is free again", e
        mov si, 1
        xor di, di
        dpmi 0800h, 0E000h, 0
        outcome "map a device"
        dpmi 0B01h, 1234h
        outcome "clear an unknown watchpoint"
        exit

first:  dd 0
second: dd 0
free:   times 30h db 0
