; The opcode `beep`. Interrupts stay on, so that no key is lost, and they time the sound.

beep_turn       = 23                    ; T-states: a turn of the waiting loop, and the rest of half a wave
beep_overhead   = 72

        variable border, 1

op_beep:
        pop     de
        push    bc
        ld      a,(frames)
        add     a,l
        inc     a                       ; the present frame is partly gone
        ld      (beep_end + 1),a
        ld      b,0
        ld      a,e
beep_octave:
        inc     b
        sub     12
        jr      nc,beep_octave
        add     a,12
        add     a,a
        ld      hl,beep_waves
        call    add_a
        fetch_word
beep_halve:
        srl     h
        rr      l
        djnz    beep_halve
        ld      de,-beep_overhead
        add     hl,de
        ex      de,hl
        ld      hl,0
        ld      bc,-beep_turn
        ld      a,(border)
beep_half:                              ; HL carries what the last wait overshot into this one
        xor     0x10
        out     (ula_port),a
        ex      af,af'
        add     hl,de
beep_wait:
        add     hl,bc
        jr      c,beep_wait
        ld      a,(frames)
beep_end:
        cp      0
        jr      z,beep_done
        ex      af,af'
        jr      beep_half
beep_done:
        pop     bc
        pop     hl
        next

; The T-states of a wave, from the C two octaves below middle C.
beep_waves:     .word   53512, 50508, 47674, 44998, 42472, 40089, 37839, 35715, 33710, 31818, 30032, 28347
