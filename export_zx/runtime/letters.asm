; Paints letters of 6 x 8 pixels. Column 0 is at x = 2, so letters start at bits 2, 0, 6 and 4 of a byte in turn.

; ORs the eight rows of letter E into the byte column at HL. Each row is rotated right by `right` bits (left if that
; is negative) and masked by `mask`. Clobbers AF and D.
        .macro  paint_rows right, mask
        ld      d,font >> 8
        .set    rows_left, 8
        .rept   8
        ld      a,(de)
        .if     \right < 0
        .rept   -(\right)
        add     a,a
        .endr
        .elseif \right > 4
        .rept   8 - \right
        rlca
        .endr
        .else
        .rept   \right
        rrca
        .endr
        .endif
        .if     \mask != 0xFF
        and     \mask
        .endif
        or      (hl)
        ld      (hl),a
        .set    rows_left, rows_left - 1
        .if     rows_left
        inc     d
        inc     h
        .endif
        .endr
        ld      a,h
        sub     7
        ld      h,a
        .endm

; In:       E = letter, HL = the top screen byte where it starts
; Clobbers: AF, D
paint_at_bit_2:
        paint_rows 2, 0xFF
        ret
paint_at_bit_0:
        paint_rows 0, 0xFF
        ret
paint_at_bit_6:
        paint_rows 6, 0x03
        inc     l
        paint_rows -2, 0xFF
        dec     l
        ret
paint_at_bit_4:
        paint_rows 4, 0x0F
        inc     l
        paint_rows -4, 0xFF
        dec     l
        ret

; HL = the first screen byte of line A. Clobbers AF.
line_address:
        ld      l,a
        and     0x18
        or      screen >> 8
        ld      h,a
        ld      a,l
        rrca
        rrca
        rrca
        and     0xE0
        ld      l,a
        ret

        .macro  paint_next painter
        ld      a,(bc)
        or      a
        ret     z
        inc     bc
        ld      e,a
        cp      ' '
        call    nz,\painter
        .endm

; Clears line A and paints on it the letters at BC, up to a 0.
; Clobbers: AF, BC, DE, HL
line_paint:
        call    line_address
        push    hl
        ld      e,l
        ld      d,8
        xor     a
line_clear_row:
        ld      l,e
        .rept   32
        ld      (hl),a
        inc     l
        .endr
        inc     h
        dec     d
        jr      nz,line_clear_row
        pop     hl
line_paint_four:
        paint_next paint_at_bit_2
        inc     l
        paint_next paint_at_bit_0
        paint_next paint_at_bit_6
        inc     l
        paint_next paint_at_bit_4
        inc     l
        jr      line_paint_four

; Replaces one letter, and leaves the pixels around it.
; In:       E = letter, B = line, C = column
; Clobbers: AF, BC, D, HL
letter_replace:
        ld      a,c
        and     3
        add     a,a
        add     a,a
        ld      hl,letter_phases
        call    add_a
        ld      a,(hl)
        inc     hl
        push    hl
        ld      h,(hl)
        ld      l,a
        ex      (sp),hl                 ; the painter, which RET will call
        inc     hl
        ld      a,c
        add     a,a
        add     a,c
        inc     a
        rra
        srl     a
        ld      d,a                     ; (2 + 6 * column) / 8
        ld      a,b
        ld      b,(hl)
        inc     hl
        ld      c,(hl)
        call    line_address
        ld      a,l
        or      d
        ld      l,a
        ld      d,h
letter_erase_row:
        ld      a,(hl)
        and     b
        ld      (hl),a
        inc     l
        ld      a,(hl)
        and     c
        ld      (hl),a
        dec     l
        inc     h
        ld      a,h
        and     7
        jr      nz,letter_erase_row
        ld      h,d
        ret

; For each column modulo 4: its painter, and the pixels of two bytes that are not the letter's.
letter_phases:
        .word   paint_at_bit_2
        .byte   0xC0, 0xFF
        .word   paint_at_bit_0
        .byte   0x03, 0xFF
        .word   paint_at_bit_6
        .byte   0xFC, 0x0F
        .word   paint_at_bit_4
        .byte   0xF0, 0x3F
