; The opcode `beep`. Notes are queued and played while the player is waited for, so they delay neither view nor text,
; and a key cuts a tune short. Interrupts stay on, so that no key is lost, and they time each note.

notes           = font + 0x201          ; where the font has no letters: pitches, and 256 bytes on, lengths
max_notes       = 31
beep_turn       = 23                    ; T-states: a turn of the waiting loop, and the rest of half a wave
beep_overhead   = 72

        variable border, 1
        variable notes_queued, 1
        variable notes_played, 1

op_beep:
        ld      a,(notes_queued)
        cp      max_notes
        jr      c,note_queue
        push    hl
        call    note_play
        pop     hl
        jr      op_beep
note_queue:
        inc     a
        ld      (notes_queued),a
        ld      e,a
        ld      d,(notes >> 8) + 1
        ex      de,hl
        ld      (hl),e
        dec     h
        pop     de
        ld      (hl),e
        pop     hl
        next

; Plays the next note, or else empties the queue.
; Out:      Z if there was none
; Clobbers: A, HL
note_play:
        ld      hl,notes_played
        ld      a,(notes_queued)
        cp      (hl)
        jr      nz,note_take
notes_drop:
        ld      hl,0
        ld      (notes_queued),hl
        ret
note_take:
        push    bc
        push    de
        inc     (hl)
        ld      l,(hl)
        ld      h,notes >> 8
        ld      e,(hl)
        inc     h
        ld      a,(frames)
        add     a,(hl)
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
        pop     de
        pop     bc
        or      1
        ret

; The T-states of a wave, from the C two octaves below middle C.
beep_waves:     .word   53512, 50508, 47674, 44998, 42472, 40089, 37839, 35715, 33710, 31818, 30032, 28347
