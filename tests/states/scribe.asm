; Uses all that a state must hold: a resident program, EMS, XMS, the mouse, the speaker, open and locked
; files, and files that come and go. It does a round at each tick. After Esc it checks its own work, and
; prints "whole" with status 0 or "broken" with status 1. S starts the DOS prompt.
;
;     nasm -f bin -o SCRIBE.COM scribe.asm

        cpu 286
        org 100h

%macro dos 1
        mov ax, %1
        int 21h
        jc broken
%endmacro

%macro transfer 4                       ; function, handle, buffer, length
        mov bx, %2
        mov dx, %3
        mov cx, %4
        dos %1
%endmacro

%macro expect 2
        cmp %1, %2
        jne broken
%endmacro

CREATE  equ 3C00h
OPEN    equ 3D00h
CLOSE   equ 3E00h
READ    equ 3F00h
WRITE   equ 4000h
PATTERN equ 0B800h
ESCAPE  equ 27

        jmp start

; The resident part counts ticks, and INT 60h gives the count.
ticks   dw 0
tick:   inc word [cs:ticks]
        iret
ask:    mov ax, [cs:ticks]
        iret
resident_end:

stay:   mov dx, tick
        mov ax, 251Ch
        int 21h
        mov dx, ask
        mov ax, 2560h
        int 21h
        mov dx, resident_end
        int 27h

start:  cmp byte [82h], '!'
        je stay
        mov sp, 1000h
        mov bx, 100h
        dos 4A00h
        mov dx, self
        call execute

        mov ah, 41h                     ; EMS: the frame, and one page in it
        int 67h
        mov [frame], bx
        mov ah, 43h
        mov bx, 1
        int 67h
        mov ax, 4400h
        xor bx, bx
        int 67h

        mov ax, 4310h                   ; XMS: 16 KB, with the pattern at their start
        int 2Fh
        mov [xms], bx
        mov [xms + 2], es
        mov ah, 9
        mov dx, 16
        call far [xms]
        mov [store + 10], dx
        mov [fetch + 4], dx
        mov [store + 8], cs
        mov [fetch + 14], cs
        mov si, store
        mov ah, 0Bh
        call far [xms]

        xor ax, ax                      ; The mouse's pointer
        int 33h
        mov ax, 1
        int 33h
        mov al, 0B6h                    ; The speaker
        out 43h, al
        in al, 61h
        or al, 3
        out 61h, al

        mov dx, self
        dos OPEN
        mov [source], ax
        mov dx, log_name
        xor cx, cx
        dos CREATE
        mov [log], ax
        mov bx, ax                      ; A lock on its first two bytes
        xor dx, dx
        xor si, si
        mov di, 2
        dos 5C00h

round:  mov ah, 0
        int 1Ah
        cmp dx, [clock]
        je round
        mov [clock], dx
        inc word [count]
        transfer WRITE, [log], count, 2
        transfer READ, [source], word_read, 1
        mov es, [frame]
        mov ax, [count]
        mov [es:0], ax

        mov dx, new_name                ; OLD is replaced by a file that holds the count
        xor cx, cx
        dos CREATE
        transfer WRITE, ax, count, 2
        dos CLOSE
        mov dx, old_name
        mov ah, 41h
        int 21h
        push cs
        pop es
        mov di, dx
        mov dx, new_name
        dos 5600h

        mov ax, 3                       ; All that it can see decides the pitch and the letter
        int 33h
        in al, 40h
        add al, cl
        add al, [word_read]
        add [sum], al
        mov al, [sum]
        out 42h, al
        mov al, 5
        out 42h, al
        mov dl, [sum]
        and dl, 15
        add dl, 'a'
        mov ah, 2
        int 21h

        mov ah, 6
        mov dl, 0FFh
        int 21h
        jz round
        add [sum], al
        cmp al, ESCAPE
        je check
        cmp al, 'S'
        jne round
        mov byte [tail], 0
        mov dx, shell
        call execute
        jmp round

check:  mov bx, [log]
        xor cx, cx
        xor dx, dx
        dos 4200h
        xor si, si
.next:  transfer READ, [log], word_read, 2
        test ax, ax
        jz .end
        inc si
        expect si, [word_read]
        jmp .next
.end:   expect si, [count]
        mov dx, old_name
        dos OPEN
        transfer READ, ax, word_read, 2
        expect si, [word_read]
        mov es, [frame]
        expect si, [es:0]
        int 60h
        inc ax
        cmp ax, si
        jb broken
        mov si, fetch
        mov ah, 0Bh
        call far [xms]
        expect word [word_read], PATTERN
        mov bx, [log]                   ; The lock is still there to be taken off
        xor cx, cx
        xor dx, dx
        xor si, si
        mov di, 2
        dos 5C01h
        mov dx, whole
        mov bl, 0
        jmp leave_with
broken: mov dx, not_whole
        mov bl, 1
leave_with:
        mov ah, 9
        int 21h
        mov al, bl
        mov ah, 4Ch
        int 21h

execute:
        push cs
        pop es
        mov [block + 4], cs
        mov bx, block
        dos 4B00h
        ret

self            db "SCRIBE.COM", 0
shell           db "C:\COMMAND.COM", 0
log_name        db "LOG", 0
new_name        db "NEW", 0
old_name        db "OLD", 0
whole           db 13, 10, "whole$"
not_whole       db 13, 10, "broken$"
tail            db 2, " !", 13
block           dw 0, tail, 0, 5Ch, 0, 6Ch, 0
pattern         dw PATTERN
store           dw 2, 0, 0, pattern, 0, 0, 0, 0
fetch           dw 2, 0, 0, 0, 0, 0, word_read, 0
xms             dd 0
frame           dw 0
source          dw 0
log             dw 0
clock           dw 0
count           dw 0
word_read       dw 0
sum             db 0
