; Reflection, functions 0200h, 0201h and 03xxh.
%include "client.inc"
%macro call_real 2-3 0          ; call_real function, routine[, words on the stack]
        mov ax, [real_segment]
        mov [registers + real.cs], ax
        mov word [registers + real.ip], %2
        mov edi, registers
        dpmi %1, 0, %3
%endmacro
start:  call become_client
        dpmi 0201h, 60h, [real_segment], real_interrupt
        dpmi 0200h, 60h
        sub cx, [real_segment]
        sub dx, real_interrupt
        words "vector", cx, dx
        mov esi, 12340000h
        clc
        int 60h
        is "reflected with carry", c
        mov [buffer], esi
        dump "ESI", buffer, 4

        xor esi, esi
        mov dword [registers + real.esi], 56780000h
        mov word [registers + real.fs], 4321h
        mov edi, registers
        dpmi 0300h, 60h, 0
        outcome "simulate"
        dump "its ESI", registers + real.esi, 4
        mov cx, [registers + real.flags]
        and cx, 1
        words "its carry and FS, our SI", cx, [registers + real.fs], si
        push 1111h
        push 2222h
        call_real 0301h, real_routine, 2
        add sp, 4
        words "arguments", [registers + real.eax], [registers + real.ebx]
        call_real 0302h, real_interrupt
        words "with flags", [registers + real.esi]
        mov ax, [real_segment]
        mov [registers + real.ss], ax
        mov word [registers + real.sp], 3000h
        call_real 0301h, real_routine
        words "on our stack", [registers + real.ecx], [registers + real.sp]
        mov dword [registers + real.sp], 0

        push ds
        load ds, cs
        mov esi, callback
        mov edi, callback_registers
        dpmi 0303h
        pop ds
        outcome "callback"
        mov [callback_address], dx
        mov [callback_address + 2], cx
        call_real 0301h, real_caller
        words "called back", [registers + real.eax]
        dpmi 0304h, 0, [callback_address + 2], [callback_address]
        outcome "free"
        dpmi 0304h
        outcome "free again"

        dpmi 0305h
        cmp ax, 100h
        is "the state is small", b
        mov [pointer], edi
        mov [pointer + WORD_SIZE], si
        mov edi, buffer
        mov al, 0
        call FAR_CLIENT [pointer]
        dpmi 0306h
        mov [to_protected], cx
        mov [to_protected + 2], bx
        mov [pointer], edi
        mov [pointer + WORD_SIZE], si
        mov [code_selector], cs
        mov ax, [real_segment]
        mov cx, ax
        mov dx, ax
        mov si, ax
        mov ebx, esp
        mov edi, .real
        mov bp, 7
        jmp FAR_CLIENT [pointer]
.real:  smsw [status_word]
        inc bp
        mov ax, [data_selector]
        mov cx, ax
        mov dx, ax
        mov si, [code_selector]
        movzx ebx, sp
        mov edi, .protected
        jmp far [to_protected]
.protected:
        smsw cx
        and cx, 1
        and word [status_word], 1
        words "raw switches: PE there and back, BP", [status_word], cx, bp
        exit

real_interrupt:
        inc si
        mov bp, sp
        or byte [bp + 4], 1
        iret

real_routine:
        mov bp, sp
        mov ax, [bp + 4]
        mov bx, [bp + 6]
        mov cx, sp
        retf

real_caller:
        mov ax, 0100h
        call far [cs:callback_address]
        inc ax
        retf

; Adds 20h to AX, and returns as a far routine does.
callback:
        mov eax, [si]
        mov [es:di + real.ip], eax
        add word [es:di + real.sp], 4
        add word [es:di + real.eax], 20h
        IRET_CLIENT

status_word:            dw 0
code_selector:          dw 0
to_protected:           dd 0
pointer:                dd 0, 0
callback_address:       dd 0
callback_registers:     times real_size db 0
buffer:                 times 100h db 0
