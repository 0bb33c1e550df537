; Paints letters of 6 x 8 pixels. Column 0 is at x = 2, so three bytes of the screen hold four letters, and each byte
; is made of two neighbours. A byte is written once, whole, so nothing flickers.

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

; Paints the byte column at DE from letter C, which is read through BC, and letter L, through HL: downward if `move`
; is INC, and else upward. Then moves E on, and returns if it has come to IXL.
        .macro  paint_byte step, move
        .rept   7
        \step
        ld      (de),a
        \move   b
        \move   h
        \move   d
        .endr
        \step
        ld      (de),a
        inc     e
        ld      a,e
        cp      ixl
        ret     z
        .endm

        .macro  take_letter register
        exx
        ld      a,(hl)
        inc     hl
        exx
        ld      \register,a
        .endm

; The last two pixels of C, and all of L.
        .macro  first_of_three
        ld      a,(bc)
        rrca
        rrca
        and     3
        or      (hl)
        rrca
        rrca
        .endm

; All of L, and the first two pixels of C.
        .macro  second_of_three
        ld      a,(bc)
        rlca
        rlca
        and     3
        or      (hl)
        .endm

; The last four pixels of L, and the first four of C.
        .macro  third_of_three
        ld      a,(bc)
        rlca
        rlca
        xor     (hl)
        and     0xC3
        xor     (hl)
        rlca
        rlca
        .endm

; In:       HL = the letters of a line, with a blank one on each side; B = line; C, IXL = first byte, and last + 1
; Clobbers: AF, BC, DE, HL, HL', IXL
bytes_paint:
        push    hl
        ld      a,b
        call    line_address
        ld      a,l
        add     a,ixl
        ld      ixl,a
        ld      a,l
        add     a,c
        ld      e,a
        ld      d,h
        pop     hl
        ld      a,c
        ld      bc,4
bytes_seek:
        sub     3
        jr      c,bytes_found
        add     hl,bc
        jr      bytes_seek
bytes_found:                            ; A is -3, -2 or -1, and HL the first of that byte's four letters
        dec     hl
        add     a,2
        jp      m,bytes_placed
        inc     hl
        inc     hl
        jr      z,bytes_placed
        inc     hl
bytes_placed:
        ld      c,(hl)
        push    hl
        exx
        pop     hl
        inc     hl
        exx
        ld      h,font >> 8
        ld      b,h
        jp      m,paint_first
        jp      nz,paint_third
        ld      l,c
        ld      h,(font >> 8) + 7
        ld      b,h
        ld      a,d
        or      7
        ld      d,a
        jp      paint_second_known
paint_first:
        take_letter l
        paint_byte first_of_three, inc
        take_letter l
paint_second_known:
        take_letter c
        paint_byte second_of_three, dec
paint_third:
        ld      l,c
        take_letter c
        paint_byte third_of_three, inc
        ld      h,font >> 8
        ld      b,h
        ld      a,d
        sub     7
        ld      d,a
        jp      paint_first

; Paints line A with the letters at HL, which are as for bytes_paint; those after the last are 0.
; Clobbers: AF, BC, DE, HL, HL', IXL
line_paint:
        ld      b,a
        push    hl
        ld      de,text_columns
        add     hl,de
        xor     a
line_measure:
        dec     hl
        cp      (hl)
        jr      nz,line_measured
        dec     e
        jr      nz,line_measure
line_measured:
        pop     hl
        ld      a,e
        call    byte_after
        push    bc
        push    af
        ld      ixl,a
        ld      c,0
        call    bytes_paint
        pop     de
        pop     af
        call    line_address
        ld      a,l
        add     a,d
        ld      l,a
        ld      a,32
        sub     d
        ret     z
        ld      b,a
        ld      c,h
        xor     a
line_clear_byte:
        .rept   7
        ld      (hl),a
        inc     h
        .endr
        ld      (hl),a
        ld      h,c
        inc     l
        djnz    line_clear_byte
        ret

; A = the first byte of a line that no letter before column A touches. Clobbers F and D.
byte_after:
        ld      d,a
        add     a,a
        add     a,d
        add     a,4                     ; (2 + 6 * column + 7) / 8
        rra
        srl     a
        ret
