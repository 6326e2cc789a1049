; CHIMES plays a tune from the timer interrupt, and draws each note as a bar that then shrinks.
; The keys 1 to 8 play a note, Space stops and starts the tune, and Esc exits.
;
;     nasm -f bin -o CHIMES.COM chimes.asm
;     b800 run CHIMES.COM

        cpu     8086
        org     100h

NOTES   equ     8
BAR_ROWS equ    14                      ; a bar's height when its note starts
BASE_ROW equ    19                      ; the row that the bars stand on
BEAT    equ     3                       ; ticks in an eighth note
TIMER_HZ equ    1193182

ESC_KEY equ     01h                     ; scancodes
ONE_KEY equ     02h
SPACE_KEY equ   39h

start:  cld
        mov     ah, 0Fh
        int     10h
        cmp     al, 7
        jne     .colour
        mov     word [screen], 0B000h   ; the MDA
.colour:
        call    clear
        mov     ah, 01h                 ; no cursor
        mov     cx, 2000h
        int     10h
        call    draw_labels
        mov     al, 1Ch
        mov     dx, on_tick
        mov     di, old_tick
        call    hook
        mov     al, 09h
        mov     dx, on_key
        mov     di, old_key
        call    hook

.frame: call    draw_bars
        hlt                             ; nothing changes before the next interrupt
        cmp     byte [is_done], 0
        je      .frame

        mov     al, 09h
        mov     si, old_key
        call    unhook
        mov     al, 1Ch
        mov     si, old_tick
        call    unhook
        call    speaker_off
        call    clear
        mov     ax, 4C00h
        int     21h

clear:  mov     ax, 0003h
        int     10h
        ret

; Points vector AL at DX, and keeps the old one at DI.
hook:   mov     ah, 35h
        int     21h
        mov     [di], bx
        mov     [di + 2], es
        mov     ah, 25h
        int     21h
        ret

; Restores vector AL from the address saved at SI.
unhook: push    ds
        lds     dx, [si]
        mov     ah, 25h
        int     21h
        pop     ds
        ret

%macro  enter_handler 0
        push    ax
        push    bx
        push    ds
        push    cs
        pop     ds
%endmacro

%macro  leave_handler 0
        pop     ds
        pop     bx
        pop     ax
%endmacro

on_tick:
        enter_handler
        mov     bx, NOTES - 1
.decay: sub     byte [heights + bx], 1
        adc     byte [heights + bx], 0  ; but not below 0
        dec     bx
        jns     .decay
        dec     byte [ticks_left]
        jz      .next
        cmp     byte [ticks_left], 1    ; a short silence separates the notes
        jne     .end
        call    speaker_off
        jmp     short .end
.next:  mov     byte [ticks_left], 1
        cmp     byte [is_playing], 0
        je      .end
        mov     bx, [tune_offset]
        mov     ax, [tune + bx]
        add     bx, 2
        cmp     bx, TUNE_SIZE
        jb      .keep
        xor     bx, bx
.keep:  mov     [tune_offset], bx
        call    play_note
.end:   leave_handler
        jmp     far [cs:old_tick]

; Does not chain to the BIOS, so no keys are left in its buffer for the prompt.
on_key: enter_handler
        in      al, 60h
        cmp     al, ESC_KEY
        jne     .space
        mov     byte [is_done], 1
.space: cmp     al, SPACE_KEY
        jne     .digit
        xor     byte [is_playing], 1
.digit: sub     al, ONE_KEY
        cmp     al, NOTES
        jae     .end
        mov     ah, 2 * BEAT
        call    play_note
.end:   mov     al, 20h                 ; end of interrupt, to the 8259
        out     20h, al
        leave_handler
        iret

; Sounds note AL for AH ticks.
play_note:
        mov     [ticks_left], ah
        mov     bl, al
        xor     bh, bh
        mov     byte [heights + bx], BAR_ROWS
        shl     bx, 1
        mov     al, 0B6h                ; timer channel 2, a square wave
        out     43h, al
        mov     ax, [divisors + bx]
        out     42h, al
        mov     al, ah
        out     42h, al
        in      al, 61h
        or      al, 3
        out     61h, al
        ret

speaker_off:
        in      al, 61h
        and     al, 0FCh
        out     61h, al
        ret

draw_labels:
        mov     es, [screen]
        mov     si, labels
.label: lodsw                           ; the offset in video memory
        test    ax, ax
        jz      .end
        mov     di, ax
        lodsb
        mov     ah, al                  ; the attribute
.letter:
        lodsb
        test    al, al
        jz      .label
        stosw
        jmp     .letter
.end:   ret

draw_bars:
        mov     es, [screen]
        xor     bx, bx
        mov     si, (BASE_ROW * 80 + 9) * 2
.bar:   mov     dl, 0
        mov     di, si
.row:   mov     ah, [colours + bx]
        mov     al, 0DBh                ; a full block
        cmp     dl, [heights + bx]
        jbe     .paint
        mov     al, ' '
.paint: mov     cx, 6
        rep     stosw
        sub     di, (80 + 6) * 2
        inc     dl
        cmp     dl, BAR_ROWS
        jbe     .row
        add     si, 8 * 2
        inc     bx
        cmp     bx, NOTES
        jb      .bar
        ret

%macro  label 4                         ; row, column, attribute, text
        dw      (%1 * 80 + %2) * 2
        db      %3, %4, 0
%endmacro

labels: label   2, 34, 0Fh, "C H I M E S"
        label   21, 11, 07h, "1       2       3       4       5       6       7       8"
        label   23, 11, 03h, "1 to 8 strike a note    Space stops the tune    Esc leaves"
        dw      0

divisors:
        dw      TIMER_HZ / 392, TIMER_HZ / 523, TIMER_HZ / 587, TIMER_HZ / 659
        dw      TIMER_HZ / 698, TIMER_HZ / 784, TIMER_HZ / 880, TIMER_HZ / 1047
colours:
        db      0Ch, 06h, 0Eh, 0Ah, 0Bh, 09h, 0Dh, 0Fh

; Frere Jacques: each note's number, and its length in ticks.
tune:   times 2 db 1, 2 * BEAT, 2, 2 * BEAT, 3, 2 * BEAT, 1, 2 * BEAT
        times 2 db 3, 2 * BEAT, 4, 2 * BEAT, 5, 4 * BEAT
        times 2 db 5, BEAT, 6, BEAT, 5, BEAT, 4, BEAT, 3, 2 * BEAT, 1, 2 * BEAT
        times 2 db 1, 2 * BEAT, 0, 2 * BEAT, 1, 4 * BEAT
TUNE_SIZE equ   $ - tune

screen: dw      0B800h
tune_offset:
        dw      0
ticks_left:
        db      1
is_playing:
        db      1
is_done:
        db      0
heights:
        times NOTES db 0
old_tick:
        dd      0
old_key:
        dd      0
