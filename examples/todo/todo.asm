; TODO keeps a list of things to do in TODO.TXT, one item on each line: "[ ] item" or "[x] item".
;
;     nasm -f bin -o TODO.COM todo.asm
;     b800 run TODO.COM

        cpu     8086
        org     100h

MAX_ITEMS equ   18                      ; the most items in the list
WIDTH   equ     60                      ; the longest text of an item
RECORD  equ     64 + 2                  ; the mark, the text, and a zero after it
MARK    equ     4                       ; the length of "[ ] "
TOP     equ     2                       ; the row of the first item
NOTICE_TICKS equ 36                     ; two seconds
TIMER_HZ equ    1193182
BIOS_TICKS equ  46Ch

PLAIN   equ     17h
DONE    equ     12h
SELECTED equ    30h
BAR     equ     70h
NOTICE  equ     1Eh

UP_KEY  equ     48h                     ; scancodes
DOWN_KEY equ    50h
A_KEY   equ     1Eh
S_KEY   equ     1Fh

%macro  print 4                         ; row, column, attribute, text
        mov     di, (%1 * 80 + %2) * 2
        mov     ah, %3
        mov     si, %4
        call    put_text
%endmacro

%macro  on_key 3                        ; register, key, routine
        cmp     %1, %2
        jne     %%other
        call    %3
        jmp     redraw
%%other:
%endmacro

start:  cld
        call    load
        mov     ax, 0003h
        int     10h
        mov     ah, 01h                 ; no cursor
        mov     cx, 2000h
        int     10h
        mov     ax, 0B800h
        mov     es, ax

redraw: call    draw
.idle:  call    draw_clock
        cmp     word [notice], 0
        je      .poll
        call    ticks
        sub     ax, [notice_since]
        cmp     ax, NOTICE_TICKS
        jb      .poll
        mov     word [notice], 0
        jmp     redraw
.poll:  mov     ah, 01h
        int     16h
        jnz     .key
        hlt
        jmp     .idle
.key:   mov     ah, 00h
        int     16h
        on_key  ah, UP_KEY, go_up
        on_key  ah, DOWN_KEY, go_down
        on_key  al, ' ', toggle_done
        on_key  ah, A_KEY, add_item
        on_key  ah, S_KEY, save
        cmp     al, 1Bh
        jne     .idle
        mov     ax, 0003h
        int     10h
        mov     ax, 4C00h
        int     21h

go_up:  cmp     byte [selected], 0
        je      error_beep
        dec     byte [selected]
        ret

go_down:
        mov     al, [selected]
        inc     al
        cmp     al, [count]
        jae     error_beep
        mov     [selected], al
        ret

toggle_done:
        mov     al, [selected]
        cmp     al, [count]
        jae     error_beep
        call    find
        xor     byte [bx + 1], ' ' ^ 'x'
        ret

error_beep:
        mov     bx, TIMER_HZ / 220
        mov     cx, 4
        jmp     beep

; Reads a line with DOS's editor, and appends it to the list.
add_item:
        cmp     byte [count], MAX_ITEMS
        jae     error_beep
        mov     word [notice], 0
        call    draw
        print   22, 2, NOTICE, prompt
        mov     ah, 02h
        xor     bh, bh
        mov     dx, 22 * 256 + 7
        int     10h
        mov     ah, 0Ah
        mov     dx, input
        int     21h
        mov     cl, [input + 1]
        xor     ch, ch
        jcxz    .end
        mov     al, [count]
        mov     [selected], al
        inc     byte [count]
        call    find
        mov     word [bx], '[ '
        mov     word [bx + 2], '] '
        mov     si, input + 2
.copy:  lodsb
        mov     [bx + MARK], al
        inc     bx
        loop    .copy
        mov     byte [bx + MARK], 0
.end:   ret

; Points BX at item AL.
find:   mov     bl, RECORD
        mul     bl
        add     ax, items
        mov     bx, ax
        ret

; A missing file is an empty list. Items and text that do not fit are dropped.
load:   mov     ax, 3D00h
        mov     dx, file_name
        int     21h
        jc      .end
        mov     bx, ax
        mov     ah, 3Fh
        mov     cx, MAX_ITEMS * RECORD
        mov     dx, buffer
        int     21h
        mov     cx, ax
        mov     ah, 3Eh
        int     21h
        jcxz    .end
        mov     si, buffer
.line:  mov     al, [count]
        call    find
        xor     di, di
.byte:  lodsb
        cmp     al, ' '
        jb      .control
        cmp     di, MARK + WIDTH
        jae     .next
        mov     [bx + di], al
        inc     di
.next:  loop    .byte
        inc     cx                      ; the last line has no line feed
        jmp     short .close
.control:
        cmp     al, 0Ah
        jne     .next
.close: mov     byte [bx + di], 0
        cmp     di, MARK
        jb      .skip
        inc     byte [count]
.skip:  cmp     byte [count], MAX_ITEMS
        loopne  .line
.end:   ret

save:   mov     di, buffer
        xor     dl, dl
.item:  cmp     dl, [count]
        jae     .write
        mov     al, dl
        call    find
.byte:  mov     al, [bx]
        mov     [di], al
        inc     bx
        inc     di
        test    al, al
        jnz     .byte
        mov     word [di - 1], 0A0Dh
        inc     di
        inc     dl
        jmp     .item
.write: mov     ah, 3Ch
        xor     cx, cx
        mov     dx, file_name
        int     21h
        jc      .fail
        mov     bx, ax
        mov     ah, 40h
        mov     dx, buffer
        mov     cx, di
        sub     cx, dx
        int     21h
        pushf
        mov     ah, 3Eh
        int     21h
        popf
        jc      .fail
        mov     si, saved
        call    notify
        mov     bx, TIMER_HZ / 880
        mov     cx, 2
        jmp     short beep
.fail:  mov     si, not_saved
        call    notify
        jmp     error_beep

; Shows the text at SI for NOTICE_TICKS.
notify: mov     [notice], si
        call    ticks
        mov     [notice_since], ax
        jmp     draw

; Plays a tone with timer divisor BX for CX whole ticks.
beep:   call    next_tick
        mov     al, 0B6h                ; channel 2, a square wave
        out     43h, al
        mov     al, bl
        out     42h, al
        mov     al, bh
        out     42h, al
        in      al, 61h
        or      al, 3
        out     61h, al
.hold:  call    next_tick
        loop    .hold
        in      al, 61h
        and     al, 0FCh
        out     61h, al
        ret

next_tick:
        call    ticks
        mov     dx, ax
.wait:  hlt
        call    ticks
        cmp     ax, dx
        je      .wait
        ret

ticks:  push    ds
        xor     ax, ax
        mov     ds, ax
        mov     ax, [BIOS_TICKS]
        pop     ds
        ret

draw:   xor     di, di
        mov     ax, BAR * 256 + ' '
        mov     cx, 80
        rep     stosw
        mov     ah, PLAIN
        mov     cx, 23 * 80
        rep     stosw
        mov     ah, BAR
        mov     cx, 80
        rep     stosw
        print   0, 2, BAR, title
        print   24, 2, BAR, keys
        call    draw_clock
        print   22, 2, NOTICE, [notice]
        cmp     byte [count], 0
        jne     .list
        print   TOP, 2, PLAIN, empty_text
        ret
.list:  xor     dl, dl
        mov     bp, (TOP * 80 + 2) * 2
.item:  mov     al, dl
        call    find
        mov     ah, SELECTED
        cmp     dl, [selected]
        je      .put
        mov     ah, DONE
        cmp     byte [bx + 1], 'x'
        je      .put
        mov     ah, PLAIN
.put:   mov     si, bx
        mov     di, bp
        call    put_text
        add     bp, 80 * 2
        inc     dl
        cmp     dl, [count]
        jb      .item
        ret

draw_clock:
        mov     ah, 2Ch
        int     21h
        mov     di, 70 * 2
        mov     al, ch
        call    .two
        stosw
        mov     al, cl
        call    .two
        stosw
        mov     al, dh
.two:   aam
        add     ax, '00'
        mov     bl, al
        mov     al, ah
        mov     ah, BAR
        stosw
        mov     al, bl
        stosw
        mov     al, ':'
        ret

; Puts the text at SI, if there is one, at DI in attribute AH.
put_text:
        test    si, si
        jz      .end
.byte:  lodsb
        test    al, al
        jz      .end
        stosw
        jmp     .byte
.end:   ret

title:  db      "Things to do", 0
keys:   db      18h, 19h, " choose   Space ticks off   A adds   S saves   Esc leaves", 0
empty_text:
        db      "Nothing to do.", 0
prompt: db      "New:", 0
saved:  db      "Saved.", 0
not_saved: db   "TODO.TXT cannot be written.", 0
file_name: db   "TODO.TXT", 0

count:  db      0
selected:
        db      0
notice: dw      0
notice_since: dw 0
input:  db      WIDTH + 1, 0
        times WIDTH + 1 db 0
items:
buffer  equ     items + MAX_ITEMS * RECORD
