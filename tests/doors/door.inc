; A small door, but for its way to the line. That is `open_line`, `close_line`, `drop_dtr`, `put` (AL) and
; `get` (AL, or carry when the carrier is gone); they may change AX and DX.
;
; It echoes what is typed, but for these keys. When the carrier drops it makes SAVED.DAT and exits with 3.
;   A  add 1 to the word in COUNT.DAT, 300 times, under a record lock
;   D  send the file that the command line names
;   E  echo the next 256 bytes, whatever they are
;   F  send 256 KB of a count, and then make SENT.DAT
;   H  hang up
;   L  loop for ever
;   Q  exit with 7
;   S  run the DOS prompt, and come back
        cpu 286
        org 100h

        mov sp, stack_top
        mov bx, 1000h
        mov ah, 4Ah
        int 21h
        mov dx, local_text
        mov ah, 9
        int 21h
        call open_line
ready:  mov si, ready_text
.next:  lodsb
        test al, al
        jz command
        call put
        jmp .next

command:
        call get
        jc lost
%macro key 2
        cmp al, %1
        je %2
%endmacro
        key 'A', add_up
        key 'D', send_file
        key 'E', echo_all
        key 'F', flood
        key 'H', hang_up
        key 'L', for_ever
        key 'Q', quit
        key 'S', shell
        call put
        jmp command

hang_up:
        call drop_dtr
        jmp command

for_ever:
        inc word [count]
        jmp for_ever

lost:   mov dx, saved_name
        call make_file
        push 4C03h
        jmp finish
quit:   push 4C07h
finish: call close_line
        pop ax
        int 21h

make_file:
        xor cx, cx
        mov ah, 3Ch
        int 21h
        ret

echo_all:
        mov cx, 256
.next:  call get
        jc lost
        call put
        loop .next
        jmp ready

flood:  mov bp, 4
        xor cx, cx
.next:  mov al, cl
        call put
        inc cx
        jnz .next
        dec bp
        jnz .next
        mov dx, sent_name
        call make_file
        jmp ready

send_file:
        mov bl, [80h]
        xor bh, bh
        mov [81h + bx], bh
        mov dx, 82h
        mov ax, 3D00h
        int 21h
        jc ready
        mov bx, ax
.next:  mov ah, 3Fh
        call one_byte
        jz close
        mov al, [count]
        call put
        jmp .next
close:  mov ah, 3Eh
        int 21h
        jmp ready
one_byte:
        mov cx, 1
        mov dx, count
        int 21h
        test ax, ax
        ret

add_up: mov dx, count_name
        mov ax, 3D42h
        int 21h
        mov bx, ax
        mov bp, 300
.lock:  mov ax, 5C00h
        call .record
        jc .lock
        mov ah, 3Fh
        call .move
        inc word [count]
        ; Long enough for another node to come between the read and the write, were there no lock.
        mov cx, 3000
        loop $
        mov ah, 40h
        call .move
        mov ax, 5C01h
        call .record
        mov cx, 3000
        loop $
        dec bp
        jnz .lock
        jmp close
.record:
        xor cx, cx
        xor dx, dx
        xor si, si
        mov di, 2
        int 21h
        ret
.move:  push ax
        mov ax, 4200h
        xor cx, cx
        xor dx, dx
        int 21h
        pop ax
        mov cx, 2
        mov dx, count
        int 21h
        ret

shell:  mov [parameters + 4], cs
        mov bx, parameters
        mov dx, shell_name
        mov ax, 4B00h
        int 21h
        jmp ready

local_text: db "For the sysop's eyes", 13, 10, '$'
ready_text: db "Ready", 0DBh, 0
saved_name: db "SAVED.DAT", 0
sent_name:  db "SENT.DAT", 0
count_name: db "COUNT.DAT", 0
shell_name: db "C:\COMMAND.COM", 0
no_tail:    db 0, 13
parameters: dw 0, no_tail, 0, 0, 0, 0, 0
count:      dw 0
stack_top   equ 0FFF0h
