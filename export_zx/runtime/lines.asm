; Whole lines of a zone's cells, for maps and for searches.

        slow_variable line_cells, zone_side

; Unpacks a line of cells to line_cells.
; In:       DE = zone, B = y
; Out:      HL = the zone's header + 1
; Clobbers: AF, and the choice of bank
line_read:
        call    zone_header
        push    hl
        push    bc
        push    de
        locate_line
        ld      de,line_cells
        jr      c,line_nibbles
line_run:
        ld      a,(hl)
        cpl
        and     15
        inc     a
        ld      b,a
        ld      a,(hl)
        inc     hl
        call    upper_nibble
line_run_cell:
        ld      (de),a
        inc     de
        djnz    line_run_cell
        ld      a,e
        cp      (line_cells + zone_side) & 0xFF
        jr      nz,line_run
        jr      line_unpacked
line_nibbles:
        ld      b,zone_side / 2
line_nibble:
        ld      a,(hl)
        and     15
        ld      (de),a
        inc     de
        ld      a,(hl)
        inc     hl
        call    upper_nibble
        ld      (de),a
        inc     de
        djnz    line_nibble
line_unpacked:
        pop     de
        pop     bc
        push    bc
        ld      hl,edit_count
        ld      c,(hl)
        inc     c
line_edit:                              ; HL is the byte before the entry
        dec     c
        jr      z,line_edited
        push    bc
        inc     hl
        ld      a,(hl)
        xor     e
        ld      c,a
        inc     hl
        ld      a,(hl)
        xor     d
        or      c
        inc     hl
        ld      c,(hl)
        inc     hl
        jr      nz,line_edit_passed
        ld      a,(hl)
        cp      b
line_edit_passed:
        inc     hl
        jr      nz,line_edit_next
        ld      a,(hl)
        push    hl
        ld      hl,line_cells
        ld      b,0
        add     hl,bc
        ld      (hl),a
        pop     hl
line_edit_next:
        pop     bc
        jr      line_edit
line_edited:
        pop     bc
        pop     hl
        ret

upper_nibble:
        rrca
        rrca
        rrca
        rrca
        and     15
        ret
