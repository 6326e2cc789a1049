; The processor's rules in protected mode, which the probe enters by itself. Each case prints the exception
; that it raised and its error code, or FF.
%include "probe.inc"
        cpu 486
CODE0 equ 08h
DATA0 equ 10h
CODE3 equ 1Bh
DATA3 equ 23h
STACK0 equ 28h
TASK equ 30h
READ_ONLY equ 38h
ABSENT equ 40h
EXPAND_DOWN equ 48h
EXECUTE_ONLY equ 50h
GATE equ 5Bh
FLAT equ 60h
CODE32 equ 68h

%assign cases 0
%macro try 2-*                  ; try "label", instruction, ...
%assign cases cases + 1
%xdefine label_%[cases] %1
        mov word [ss:resume], %%next
        mov word [ss:result], results + 4 * (cases - 1)
%rep %0 - 1
%rotate 1
        %1
%endrep
%%next:
%endmacro

start:  xor eax, eax
        mov ax, cs
        mov [back + 2], ax
        shl eax, 4
        mov bx, gdt + CODE0
.base:  cmp bx, gdt + (GATE & ~3)
        je .skip
        cmp bx, gdt + FLAT
        je .skip
        add [bx + 2], eax
.skip:  add bx, 8
        cmp bx, gdt_end
        jb .base
        add [gdt_register + 2], eax
        add [idt_register + 2], eax
        cli
        lgdt [gdt_register]
        lidt [idt_register]
        mov eax, cr0
        inc ax
        mov cr0, eax
        jmp CODE0:.protected
.protected:
        load ds, DATA0
        load ss, DATA0
        xor ax, ax
        lldt ax
        mov ax, TASK
        ltr ax
        try "null, used", {load es, 0}, {mov al, [es:0]}
        try "null stack", {xor ax, ax}, {mov ss, ax}
        try "beyond the table", {mov ax, 800h}, {mov es, ax}
        try "no local table", {mov ax, 0Ch}, {mov es, ax}
        try "absent", {mov ax, ABSENT}, {mov es, ax}
        try "absent stack", {mov ax, ABSENT}, {mov ss, ax}
        try "read-only stack", {mov ax, READ_ONLY}, {mov ss, ax}
        try "execute-only as data", {mov ax, EXECUTE_ONLY}, {mov es, ax}
        try "requested level too low", {mov ax, DATA0 + 3}, {mov es, ax}
        try "last word", {load es, READ_ONLY}, {mov ax, [es:0FEh]}
        try "over the limit", {mov ax, [es:0FFh]}
        try "write to read-only", {mov [es:0], al}
        try "write to code", {mov [cs:0], al}
        try "expand-down, above", {load es, EXPAND_DOWN}, {mov al, [es:100h]}
        try "expand-down, at the limit", {mov al, [es:0FFh]}
        try "jump to data", {jmp DATA0:0}
        try "jump to an outer level", {jmp CODE3:0}
        try "jump over the limit", {jmp EXECUTE_ONLY:100h}
        try "busy task", {mov ax, TASK}, {ltr ax}
        try "beyond the interrupts", {int 80h}
        call dword CODE32:wide
        mov [seen], ax
        load es, DATA0
        push DATA3
        push 0E000h
        push CODE3
        push .level_3
        retf
.level_3:
        mov [ss:seen + 2], es
        load ds, DATA3
        try "level 0's data", {mov ax, DATA0}, {mov es, ax}
        try "CLI", cli
        try "IN", {in al, 21h}
        try "HLT", hlt
        try "LGDT", {lgdt [gdt_register]}
        try "level 0's gate", {int 0Bh}
        try "call to level 0", {call CODE0:0}
        try "jump through a gate", {jmp GATE:0}
        push 1234h
        call GATE:0
inner:  mov bp, sp
        mov ax, [bp + 4]
        mov [seen + 4], ax
        mov [seen + 6], ss
        load fs, FLAT
        load ds, DATA0
        load es, DATA0
        load ss, DATA0
        mov eax, cr0
        dec ax
        mov cr0, eax
        jmp far [back]
real:   load ds, cs
        load ss, cs
        load fs, 0
        lidt [real_interrupts]
        sti
%assign case 0
%rep cases
%assign case case + 1
        words label_%[case], [results + 4 * case - 4], [results + 4 * case - 2]
%endrep
        words "32-bit code, ES at level 3, gate's argument and stack", [seen], [seen + 2], [seen + 4], [seen + 6]
        mov ebx, 200000h
        mov word [fs:ebx], 4321h
        words "large limit in real mode", [fs:ebx]
        exit

        bits 32
wide:   mov eax, 32320000h
        shr eax, 16
        retf
        bits 16

%assign vector 0Ah
%rep 4
fault_%[vector]:
        mov ax, vector
        jmp fault
%assign vector vector + 1
%endrep
fault:  mov bx, [ss:result]
        mov [ss:bx], ax
        pop word [ss:bx + 2]
        pop ax
        push word [ss:resume]
        iret

%macro descriptor 3-4 0         ; descriptor offset, limit, access[, high bits]
        dw %2, %1, (%3) << 8, %4
%endmacro
gdt:    dq 0
        descriptor 0, 0FFFFh, 9Ah
        descriptor 0, 0FFFFh, 92h
        descriptor 0, 0FFFFh, 0FAh
        descriptor 0, 0FFFFh, 0F2h
        descriptor 0, 0FFFFh, 92h
        descriptor task, 2Bh, 81h
        descriptor 0, 0FFh, 90h
        descriptor 0, 0FFFFh, 12h
        descriptor 0, 0FFh, 96h
        descriptor 0, 0FFh, 98h
        dw inner, CODE0, 0E401h, 0
        descriptor 0, 0FFFFh, 92h, 8Fh
        descriptor 0, 0FFFFh, 9Ah, 40h
gdt_end:
idt:    times 0Ah dq 0
%assign vector 0Ah
%rep 4
        dw fault_%[vector], CODE0, 8600h, 0
%assign vector vector + 1
%endrep
gdt_register:   dw gdt_end - gdt - 1, gdt, 0
idt_register:   dw 0Eh * 8 - 1, idt, 0
real_interrupts: dw 3FFh, 0, 0
task:           dw 0, 0F000h, STACK0
                times 19 dw 0
back:           dw real, 0
resume:         dw 0
result:         dw 0
seen:           times 4 dw 0
results:        times cases dw 0FFh, 0
