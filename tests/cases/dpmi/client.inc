; For probes that are DPMI clients. CLIENT is 16 or 32; the code segment has 16 bits either way.
%include "probe.inc"
        cpu 486

%if CLIENT == 32
%define WORD_SIZE 4
%define IRET_CLIENT iretd
%define RETF_CLIENT o32 retf
%define FAR_CLIENT far dword
%else
%define WORD_SIZE 2
%define IRET_CLIENT iret
%define RETF_CLIENT retf
%define FAR_CLIENT far
%endif

; The real-mode call structure.
struc real
.edi:   resd 1
.esi:   resd 1
.ebp:   resd 2
.ebx:   resd 1
.edx:   resd 1
.ecx:   resd 1
.eax:   resd 1
.flags: resw 1
.es:    resw 1
.ds:    resw 1
.fs:    resw 1
.gs:    resw 1
.ip:    resw 1
.cs:    resw 1
.sp:    resw 1
.ss:    resw 1
endstruc

%macro dpmi 1-4                 ; dpmi AX[, BX[, CX[, DX]]]
%if %0 > 3
        mov edx, %4
%endif
%if %0 > 2
        mov cx, %3
%endif
%if %0 > 1
        mov bx, %2
%endif
        mov ax, %1
        int 31h
%endmacro

%macro outcome 1                ; outcome "label": ok, or failed if carry is set
        say {%1, ":"}
        call put_outcome
%endmacro

%macro keep_handler 1           ; stores CX:EDX as a far pointer of the client's size
        mov [%1], edx
        mov [%1 + WORD_SIZE], cx
%endmacro

%macro put_back 3               ; put_back function, vector, far pointer
        mov edx, [%3]
        mov cx, [%3 + WORD_SIZE]
        dpmi %1, %2
%endmacro

put_outcome:
        jc .failed
        say {" ok", 13, 10}
        ret
.failed:
        say {" failed", 13, 10}
        ret

; Shrinks the program and enters protected mode. [psp_selector] is what ES held, and then ES is DS.
become_client:
        pop bp
        shrink
        push bp
        mov [real_segment], cs
        call_int 2Fh, 1687h
        mov [host_entry], di
        mov [host_entry + 2], es
        mov bx, si
        dos 4800h
        mov es, ax
        mov ax, CLIENT / 32
        call far [host_entry]
        jc .failed
        mov [psp_selector], es
        mov [data_selector], ds
        push ds
        pop es
        xor ecx, ecx
        xor esi, esi
        xor edi, edi
        ret
.failed:
        exit 1

host_entry:     dd 0
real_segment:   dw 0
psp_selector:   dw 0
data_selector:  dw 0
registers:      times real_size db 0
