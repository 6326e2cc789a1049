; The door, through FOSSIL. It polls, as most doors do.
%include "door.inc"

%macro fossil 1
        mov ah, %1
        xor dx, dx
        int 14h
%endmacro

open_line:
        fossil 04h
        cmp ax, 1954h
        jne quit
        ret

close_line:
        fossil 08h
        fossil 05h
        ret

drop_dtr:
        mov al, 0
        fossil 06h
        ret

put:    fossil 01h
        ret

get:    fossil 03h
        test al, 80h
        stc
        jz .done
        test ah, 01h
        jz get
        fossil 02h
        clc
.done:  ret
