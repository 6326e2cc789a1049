; The game in game.zip, built with -DEPISODE=1 and 2. It shows its episode, and then takes keys:
; a letter x writes X.SAV, - deletes OLD.DAT, ? shows A.SAV and how many letters have been typed, and Esc ends it.
        org 100h
        mov dx, title
print:  mov ah, 9
        int 21h
next:   mov ah, 8
        int 21h
        cmp al, 27
        je done
        cmp al, '-'
        je delete
        cmp al, '?'
        je show
        mov [name], al
        inc byte [count]
        mov ah, 3Ch
        xor cx, cx
        mov dx, name
        int 21h
        xchg bx, ax
        mov ah, 40h
        mov cx, 4
        mov dx, status
        int 21h
        mov ah, 3Eh
        int 21h
        mov dx, saved
        jmp print
delete: mov ah, 41h
        mov dx, old
        int 21h
        jmp next
show:   mov byte [name], 'a'
        mov ax, 3D00h
        mov dx, name
        int 21h
        jc .none
        xchg bx, ax
        mov ah, 3Fh
        mov cx, 4
        mov dx, found
        int 21h
        mov ah, 3Eh
        int 21h
.none:  mov dx, status
        jmp print
done:   ret
title:  db "Episode ", '0' + EPISODE, 13, 10, '$'
saved:  db "saved", 13, 10, '$'
status: db 'E', '0' + EPISODE, '/'
count:  db "0 has "
found:  db "none", 13, 10, '$'
name:   db "x.SAV", 0
old:    db "OLD.DAT", 0
