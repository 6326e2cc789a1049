; Functions 0202h to 0205h and 0Exxh: interrupts, exceptions, and the x87's errors.
%include "client.inc"
%macro count_in 1               ; increments a word, from any handler
        push ds
        mov ds, [cs:data_selector]
        inc word [%1]
        pop ds
%endmacro
%macro take 3                   ; take vector, handler, room for the old one
        dpmi 0204h, %1
        keep_handler %3
        dpmi 0205h, %1, cs, %2
%endmacro
start:  call become_client
        take 21h, dos_handler, old
        mov word [count], 0
        dos 3000h
        mov si, [count]
        put_back 0205h, 21h, old
        words "DOS calls seen", si

        take 08h, tick, old
        mov word [count], 0
.wait:  cmp word [count], 2
        jb .wait
        mov ax, ss
        cmp ax, [handler_stack]
        is "a tick came on another stack", ne
        mov word [count], 0
        call wait_in_real_mode
        put_back 0205h, 08h, old
        say {"ticks came in real mode", 13, 10}
        take 1Ch, tick, old
        mov word [count], 0
        call wait_in_real_mode
        put_back 0205h, 1Ch, old
        say {"and so did INT 1Ch", 13, 10}

        take 0Dh, counter, old
        mov word [count], 0
        int 0Dh
        put_back 0205h, 0Dh, old
        words "INT 0Dh is no exception", [count]
        dpmi 0202h, 20h
        outcome "exception 20h"
        dpmi 0202h, 0Dh
        keep_handler old
        dpmi 0203h, 0Dh, cs, skip_two_bytes
        mov ax, 0FFF7h
.load:  mov fs, ax
        sub word [fault_ip], .load
        words "bad selector: code, distance", [fault_code], [fault_ip]
        put_back 0203h, 0Dh, old
        dpmi 0203h, 0, cs, skip_two_bytes
        xor cx, cx
.divide:
        div cx
        sub word [fault_ip], .divide
        words "divide error: distance", [fault_ip]
        dpmi 0203h, 3, cs, skip_two_bytes
        int3
.after: db 0Fh, 0Bh             ; invalid, and skipped
        sub word [fault_ip], .after
        words "breakpoint: distance", [fault_ip]

        dpmi 0203h, 7, cs, skip_two_bytes
        dpmi 0E01h, 3
.emulated:
        fld1
        dpmi 0E01h, 1
        sub word [fault_ip], .emulated
        words "emulated x87: distance", [fault_ip]
        dpmi 0E00h
        and al, 0Fh
        bytes "x87", al
        take 75h, x87_error, old
        mov word [count], 0
        fninit
        fldcw [unmasked]
        fld1
        fldz
        fdivp
        fwait
        put_back 0205h, 75h, old
        words "IRQ 13", [count]
        exit

dos_handler:
        count_in count
        jmp FAR_CLIENT [cs:old]

tick:   push ds
        mov ds, [cs:data_selector]
        mov [handler_stack], ss
        inc word [count]
        pop ds
        jmp FAR_CLIENT [cs:old]

x87_error:
        push ax
        mov al, 20h
        out 0F0h, al
        out 0A0h, al
        out 20h, al
        fnclex
        pop ax
counter:
        count_in count
        IRET_CLIENT

skip_two_bytes:
        push ds
        push ax
        push ebp
        mov ds, [cs:data_selector]
        mov ebp, esp
%if CLIENT == 16
        movzx ebp, bp
%endif
        mov ax, [ebp + 8 + 2 * WORD_SIZE]
        mov [fault_code], ax
        mov ax, [ebp + 8 + 3 * WORD_SIZE]
        mov [fault_ip], ax
        add word [ebp + 8 + 3 * WORD_SIZE], 2
        pop ebp
        pop ax
        pop ds
        RETF_CLIENT

wait_in_real_mode:
        mov ax, [real_segment]
        mov [registers + real.cs], ax
        mov word [registers + real.ip], .real
        mov edi, registers
        dpmi 0301h, 0, 0
        ret
.real:  sti
        cmp word [cs:count], 2
        jb .real
        retf

old:            dd 0, 0
count:          dw 0
handler_stack:  dw 0
fault_code:     dw 0
fault_ip:       dw 0
unmasked:       dw 037Bh
