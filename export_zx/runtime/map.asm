; Opcodes of the map. Cells are read where they lie in the pages, and the headers of four zones are cached.
;
; A zone's cells lie in one page: a word for each y, the distance from its high byte to its 40 cells. They are runs,
; each a byte of bits * 16 + 16 - length; or, if bit 15 of the word is set, two cells a byte, the first one low.

zone_header_size = 64
zone_row        = 0                     ; its own row, which is the cache's tag
zone_cells      = 2                     ; far address
zone_encounters = 5                     ; far address of entries: x, y, row
zone_around     = 8                     ; 9 words
zone_palette    = 32                    ; 8 words
zone_filter     = 48                    ; bit x % 8 of byte y % 16 is set if an encounter may be there

        variable zone_last, 1           ; the low address of the header that was used last
        variable zone_victim, 1

; In:       DE = zone
; Out:      HL = its header + 1
; Clobbers: AF, and the choice of bank
zone_header:
        ld      a,(zone_last)
        ld      l,a
        ld      h,zone_cache >> 8
        ld      a,(hl)
        inc     l
        cp      e
        jr      nz,zone_try_next
        ld      a,(hl)
        cp      d
        ret     z
zone_try_next:
        ld      a,l
        add     a,zone_header_size - 1
        ld      l,a
        ld      a,(zone_last)
        cp      l
        jr      z,zone_missed
        ld      a,(hl)
        cp      e
        jr      z,zone_maybe
        inc     l
        jr      zone_try_next
zone_maybe:
        inc     l
        ld      a,(hl)
        cp      d
        jr      nz,zone_try_next
zone_found:
        ld      a,l
        dec     a
        ld      (zone_last),a
        ret
zone_missed:
        push    bc
        push    de
        ex      de,hl
        look_up game_zones
        call    far_map
        ld      a,(zone_victim)
        add     a,zone_header_size
        ld      (zone_victim),a
        ld      e,a
        ld      d,zone_cache >> 8
        push    de
        call    copy_32
        call    copy_32
        pop     hl
        inc     l
        pop     de
        pop     bc
        jr      zone_found

op_cell_offset:
        ld      a,l
        pop     de
        pop     hl
        add     a,h
        ld      h,a
        ld      a,e
        add     a,l
        ld      l,a
        pop     de
        ld      a,d
        or      e
        jr      z,cell_is_null
        ld      a,zone_side - 1
        cp      l
        jr      c,cell_crosses
        cp      h
        jr      c,cell_crosses
        push    de
        next
cell_crosses:
        call    cell_cross
        restore_code
        ld      a,d
        or      e
        jr      nz,cell_reached
cell_is_null:
        ld      h,a
        ld      l,a
cell_reached:
        push    de
        next

; In:       DE = zone, HL = a place up to a zone away from it
; Out:      DE = the zone that holds it or 0, HL = its place there
; Clobbers: AF, and the choice of bank
cell_cross:
        push    bc
        ld      c,0
        ld      a,h
        call    cell_wrap
        ld      h,a
        ld      a,c
        add     a,a
        add     a,c
        ld      c,a
        ld      a,l
        call    cell_wrap
        ld      l,a
        push    hl
        call    zone_header
        ld      a,c
        add     a,a
        add     a,zone_around - 1
        add     a,l
        ld      l,a
        ld      e,(hl)
        inc     l
        ld      d,(hl)
        pop     hl
        pop     bc
        ret

; Brings the coordinate in A into its zone, and adds 0, 1 or 2 to C for the zone before, this one or the one after.
cell_wrap:
        add     a,zone_side
        ret     c
        inc     c
        sub     zone_side
        cp      zone_side
        ret     c
        inc     c
        sub     zone_side
        ret

op_cell_bits:
        pop     de
        call    cell_read
        ld      l,a
        ld      h,0
        restore_code
        next

op_cell_terrain:
        pop     de
        call    cell_read
        and     7
        add     a,a
        add     a,zone_palette - 1
        add     a,l
        ld      l,a
        fetch_word
        restore_code
        next

; In:       DE = zone, HL = place
; Out:      A = the cell's bits, HL = the zone's header + 1
; Clobbers: F, DE, and the choice of bank
cell_read:
        push    bc
        ld      b,h
        ld      c,l
        call    zone_header
        push    hl
        ld      a,(edit_count)
        or      a
        jr      nz,cell_maybe_edited
cell_unedited:
        call    line_locate
        bit     7,d
        jr      nz,cell_in_nibbles
        dec     hl
cell_run:
        inc     hl
        ld      a,(hl)
        or      0xF0                    ; minus the run's length
        add     a,c
        ld      c,a
        jr      c,cell_run
        ld      a,(hl)
        jr      cell_upper
cell_in_nibbles:
        ld      a,c
        srl     a
        call    add_a
        ld      a,(hl)
        rr      c
        jr      nc,cell_masked
cell_upper:
        rrca
        rrca
        rrca
        rrca
cell_masked:
        and     15
        pop     hl
        pop     bc
        ret
cell_maybe_edited:
        call    edit_find
        ld      a,(hl)
        pop     hl
        jr      c,cell_edited
        push    hl
        jr      cell_unedited
cell_edited:
        pop     bc
        ret

; In:       HL = a zone's header + 1, B = y
; Out:      HL = that line, bit 7 of D = its form
; Clobbers: AF, E
line_locate:
        inc     l
        ld      e,(hl)
        inc     l
        ld      d,(hl)
        inc     l
        ld      a,(hl)
        ex      de,hl
        call    far_map
        ld      e,b
        ld      d,0
        add     hl,de
        add     hl,de
        ld      e,(hl)
        inc     hl
        ld      d,(hl)
        ld      a,d
        res     7,d
        add     hl,de
        ld      d,a
        ret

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
        call    line_locate
        bit     7,d
        ld      de,line_cells
        jr      nz,line_nibbles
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

; In:       DE = zone, BC = place
; Out:      carry and HL = the bits of the cell's edit; or no carry and HL = where the next edit goes
; Clobbers: A, D'
edit_find:
        ld      hl,edits
        ld      a,(edit_count)
        or      a
        ret     z
        exx
        ld      d,a
        exx
edit_try:
        inc     hl
        inc     hl
        ld      a,(hl)
        inc     hl
        cp      c
        jr      z,edit_same_x
edit_next:
        inc     hl
        inc     hl
        exx
        dec     d
        exx
        jr      nz,edit_try
        or      a
        ret
edit_same_x:
        ld      a,(hl)
        cp      b
        jr      nz,edit_next
        push    hl
        dec     hl
        dec     hl
        ld      a,(hl)
        dec     hl
        ld      l,(hl)
        ld      h,a
        sbc     hl,de
        pop     hl
        jr      nz,edit_next
        inc     hl
        scf
        ret

op_cell_write:
        ld      a,l
        pop     hl
        pop     de
        push    bc
        push    af
        ld      b,h
        ld      c,l
        call    edit_find
        jr      c,edit_store
        push    hl
        ld      hl,game_edits
        ld      a,(edit_count)
        cp      (hl)
        pop     hl
        jr      nc,edits_full
        inc     a
        ld      (edit_count),a
        .irp    register, e, d, c, b
        ld      (hl),\register
        inc     hl
        .endr
edit_store:
        pop     af
        ld      (hl),a
        call    routes_forget
        pop     bc
        jp      jump_passed
edits_full:
        pop     af
        pop     bc
        jp      op_fault

