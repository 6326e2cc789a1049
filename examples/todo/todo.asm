; TODO keeps a list of things to do in TODO.TXT, a line for each: "[ ] thing" or "[x] thing".
;
;     nasm -f bin -o TODO.COM todo.asm
;     b800 run TODO.COM

        cpu     8086
        org     100h

MOST    equ     18                      ; things in the list
WIDTH   equ     60                      ; the longest thing
RECORD  equ     64 + 2                  ; the mark, the text, and a zero after it
MARK    equ     4                       ; the length of "[ ] "
TOP     equ     2                       ; the row of the first thing
NOTICE_TICKS equ 36                     ; two seconds
TIMER_HZ equ    1193182
BIOS_TICKS equ  46Ch

PLAIN   equ     17h
DONE    equ     12h
CHOSEN  equ     30h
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
        je      .look
        call    ticks
        sub     ax, [notice_since]
        cmp     ax, NOTICE_TICKS
        jb      .look
        mov     word [notice], 0
        jmp     redraw
.look:  mov     ah, 01h
        int     16h
        jnz     .key
        hlt
        jmp     .idle
.key:   mov     ah, 00h
        int     16h
        on_key  ah, UP_KEY, go_up
        on_key  ah, DOWN_KEY, go_down
        on_key  al, ' ', tick_off
        on_key  ah, A_KEY, add_thing
        on_key  ah, S_KEY, save
        cmp     al, 1Bh
        jne     .idle
        mov     ax, 0003h
        int     10h
        mov     ax, 4C00h
        int     21h

go_up:  cmp     byte [chosen], 0
        je      refuse
        dec     byte [chosen]
        ret

go_down:
        mov     al, [chosen]
        inc     al
        cmp     al, [count]
        jae     refuse
        mov     [chosen], al
        ret

tick_off:
        mov     al, [chosen]
        cmp     al, [count]
        jae     refuse
        call    find
        xor     byte [bx + 1], ' ' ^ 'x'
        ret

refuse: mov     bx, TIMER_HZ / 220
        mov     cx, 4
        jmp     beep

; Reads a line with DOS's editor, and makes it the last thing.
add_thing:
        cmp     byte [count], MOST
        jae     refuse
        mov     word [notice], 0
        call    draw
        print   22, 2, NOTICE, asking
        mov     ah, 02h
        xor     bh, bh
        mov     dx, 22 * 256 + 7
        int     10h
        mov     ah, 0Ah
        mov     dx, typed
        int     21h
        mov     cl, [typed + 1]
        xor     ch, ch
        jcxz    .end
        mov     al, [count]
        mov     [chosen], al
        inc     byte [count]
        call    find
        mov     word [bx], '[ '
        mov     word [bx + 2], '] '
        mov     si, typed + 2
.copy:  lodsb
        mov     [bx + MARK], al
        inc     bx
        loop    .copy
        mov     byte [bx + MARK], 0
.end:   ret

; Points BX at thing AL.
find:   mov     bl, RECORD
        mul     bl
        add     ax, things
        mov     bx, ax
        ret

; A missing file is an empty list. What does not fit is left out.
load:   mov     ax, 3D00h
        mov     dx, file_name
        int     21h
        jc      .end
        mov     bx, ax
        mov     ah, 3Fh
        mov     cx, MOST * RECORD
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
        inc     cx                      ; the last line has no end
        jmp     short .close
.control:
        cmp     al, 0Ah
        jne     .next
.close: mov     byte [bx + di], 0
        cmp     di, MARK
        jb      .skip
        inc     byte [count]
.skip:  cmp     byte [count], MOST
        loopne  .line
.end:   ret

save:   mov     di, buffer
        xor     dl, dl
.thing: cmp     dl, [count]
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
        jmp     .thing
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
        jmp     refuse

; Shows the text at SI for a while.
notify: mov     [notice], si
        call    ticks
        mov     [notice_since], ax
        jmp     draw

; Sounds the timer's divisor BX for CX whole ticks.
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
        print   TOP, 2, PLAIN, nothing
        ret
.list:  xor     dl, dl
        mov     bp, (TOP * 80 + 2) * 2
.thing: mov     al, dl
        call    find
        mov     ah, CHOSEN
        cmp     dl, [chosen]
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
        jb      .thing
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
nothing: db     "Nothing to do.", 0
asking: db      "New:", 0
saved:  db      "Saved.", 0
not_saved: db   "TODO.TXT cannot be written.", 0
file_name: db   "TODO.TXT", 0

count:  db      0
chosen: db      0
notice: dw      0
notice_since: dw 0
typed:  db      WIDTH + 1, 0
        times WIDTH + 1 db 0
things:
buffer  equ     things + MOST * RECORD
