; 32-bit code in real mode: sorts random numbers by Shell's method and hashes them, with scaled indices.
        cpu     386
        org     100h
%ifndef ROUNDS
%define ROUNDS 300
%endif

COUNT   equ     4096
numbers equ     1000h

        mov     dword [state], 2463534242
round:  mov     eax, [state]
        xor     ecx, ecx
fill:   mov     edx, eax                ; xorshift
        shl     edx, 13
        xor     eax, edx
        mov     edx, eax
        shr     edx, 17
        xor     eax, edx
        mov     edx, eax
        shl     edx, 5
        xor     eax, edx
        mov     [numbers + ecx * 4], eax
        inc     ecx
        cmp     ecx, COUNT
        jb      fill
        mov     [state], eax
        mov     ebp, 1093               ; the gap
gap:    mov     ecx, ebp
take:   mov     eax, [numbers + ecx * 4]
        mov     edi, ecx
sink:   mov     esi, edi
        sub     esi, ebp
        jb      place
        mov     edx, [numbers + esi * 4]
        cmp     edx, eax
        jbe     place
        mov     [numbers + edi * 4], edx
        mov     edi, esi
        jmp     sink
place:  mov     [numbers + edi * 4], eax
        inc     ecx
        cmp     ecx, COUNT
        jb      take
        imul    ebp, 21846              ; a third
        shr     ebp, 16
        jnz     gap
        mov     eax, [hash]             ; FNV-1a
        xor     esi, esi
mix:    movzx   edx, byte [numbers + esi]
        xor     eax, edx
        imul    eax, 16777619
        inc     esi
        cmp     esi, COUNT * 4
        jb      mix
        mov     [hash], eax
        dec     word [rounds]
        jnz     round
        shr     eax, 16
        jmp     finish

        align   4
state:  dd      0
hash:   dd      2166136261
rounds: dw      ROUNDS
%include "finish.inc"
