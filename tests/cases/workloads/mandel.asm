; Counts the steps of the Mandelbrot set on a grid, with the x87 and variables in memory, as compilers do it.
; It computes with 53 bits, so any machine with IEEE doubles gets the same sum.
        cpu     386
        org     100h
%ifndef ROUNDS
%define ROUNDS 40
%endif

STEPS   equ     100

        fninit
        fldcw   [doubles]
        xor     bp, bp                  ; the sum
round:  mov     word [row], -32
line:   mov     word [column], -64
point:  fild    word [row]
        fmul    dword [pitch]
        fstp    qword [c_y]
        fild    word [column]
        fmul    dword [pitch]
        fstp    qword [c_x]
        fldz
        fst     qword [x]
        fstp    qword [y]
        mov     cx, STEPS
step:   fld     qword [x]
        fmul    st0, st0
        fld     qword [y]
        fmul    st0, st0
        fld     st1
        fadd    st0, st1
        fcomp   dword [four]
        fnstsw  ax
        fsubp   st1, st0
        fadd    qword [c_x]
        fld     qword [x]
        fmul    qword [y]
        fadd    st0, st0
        fadd    qword [c_y]
        fstp    qword [y]
        fstp    qword [x]
        sahf
        ja      left
        inc     bp
        loop    step
left:   inc     word [column]
        cmp     word [column], 32
        jl      point
        inc     word [row]
        cmp     word [row], 32
        jl      line
        dec     word [rounds]
        jnz     round
        mov     ax, bp
        jmp     finish

        align   8
x:      dq      0
y:      dq      0
c_x:    dq      0
c_y:    dq      0
pitch:  dd      0.03125
four:   dd      4.0
doubles: dw     027Fh
row:    dw      0
column: dw      0
rounds: dw      ROUNDS
%include "finish.inc"
