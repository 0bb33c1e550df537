; Opcodes of the map. Cells are read where they lie in the pages, and the headers of four zones are cached.
;
; A zone's cells lie in one page: a word for each y, which is the place in that page of its 40 cells. They are runs,
; each a byte of bits * 16 + 16 - length; or, if bit 15 of the word is set, two cells a byte, the first one low.

zone_header_size = 64
zone_row        = 0                     ; its own row, which is the cache's tag
zone_cells      = 2                     ; far address
zone_encounters = 5                     ; far address of entries: x, y, row
zone_around     = 8                     ; 9 words
zone_palette    = 32                    ; 8 words
zone_filter     = 48                    ; bit x % 8 of byte y % 16 is set if an encounter may be there

        variable scan_zone, 2           ; what next_in_zone gave last, and where its stream stood then
        variable scan_row, 2
        variable scan_at, 2
        variable scan_block, 2

; In:       DE = zone
; Out:      HL = its header + 1
; Clobbers: AF, and the choice of bank
zone_header:
        ld      a,e
        rrca
        rrca
        and     0xC0
        ld      l,a
        ld      h,zone_cache >> 8
        ld      a,(hl)
        inc     l
        cp      e
        jr      nz,zone_missed
        ld      a,(hl)
        cp      d
        ret     z
zone_missed:
        push    bc
        push    de
        push    hl
        ex      de,hl
        xor     a
        .rept   6
        add     hl,hl
        rla
        .endr
        add_far game_zones
        call    far_map
        pop     de
        push    de
        dec     e
        call    copy_32
        call    copy_32
        pop     hl
        pop     de
        pop     bc
        ret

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
        inc     l
        ld      a,b
        add     a,a
        add     a,(hl)
        ld      e,a
        inc     hl
        ld      a,0
        adc     a,(hl)
        ld      d,a
        inc     l
        ld      a,(hl)
        ex      de,hl
        call    far_map
        ld      e,(hl)
        inc     hl
        ld      d,(hl)
        ld      a,h
        xor     d
        and     0xF8
        xor     d
        ld      h,a
        ld      l,e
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
        pop     bc
        jp      jump_passed
edits_full:
        pop     af
        pop     bc
        jp      op_fault

        variable scan_after, 2

op_next_in_cell:
        ld      (scan_after),hl
        pop     hl
        pop     de
        push    bc
        ld      b,h
        ld      c,l
        ld      a,d
        or      e
        jr      z,scan_found_none
        call    zone_header
        ld      a,c
        and     7
        ld      e,a
        ld      d,bit_masks >> 8
        ld      a,(de)
        ld      d,a
        ld      e,l
        ld      a,b
        and     15
        add     a,zone_filter - 1
        add     a,l
        ld      l,a
        ld      a,(hl)
        and     d
        jr      z,scan_found_none
        ld      l,e
        call    scan_open
cell_scan:
        ld      a,(hl)
        inc     l
        cp      c
        jr      z,cell_scan_same_x
cell_scan_pass:
        inc     a
        jr      z,scan_found_none       ; the last entry's place is #FFFF
        inc     l
        inc     l
        inc     l
        call    z,scan_next_block
        jr      cell_scan
cell_scan_same_x:
        ld      a,(hl)
        cp      b
        jr      nz,cell_scan_pass
        call    scan_entry
        jr      nc,cell_scan
        ex      de,hl
        jr      scan_done
scan_found_none:
        ld      hl,0
scan_done:
        pop     bc
        restore_code
        next

; A loop asks for one row after another, so the search goes on from the last answer when it can.
op_next_in_zone:
        ld      (scan_after),hl
        pop     de
        push    bc
        ld      a,d
        or      e
        jr      z,scan_found_none
        ld      bc,(scan_row)
        sbc     hl,bc
        jr      nz,zone_scan_afresh
        ld      hl,(scan_zone)
        sbc     hl,de
        jr      nz,zone_scan_afresh
        ld      hl,(scan_at)
        ld      (stream_at),hl
        ld      hl,(scan_block)
        ld      (stream_block),hl
        call    stream_resume
        jr      zone_scan
zone_scan_afresh:
        ld      (scan_zone),de
        call    zone_header
        call    scan_open
zone_scan:
        ld      a,(hl)
        inc     l
        inc     a
        jr      z,zone_scan_ended
        call    scan_entry
        jr      nc,zone_scan
        ld      (scan_row),de
        ld      (scan_at),hl
        ld      hl,(stream_block)
        ld      (scan_block),hl
        ex      de,hl
        jr      scan_done
zone_scan_ended:
        ld      hl,0
        ld      (scan_zone),hl
        jr      scan_done

; In:       HL = a zone's header + 1
; Out:      HL = its first encounter
; Clobbers: AF, DE
scan_open:
        ld      de,zone_encounters - 1
        add     hl,de
        ld      e,(hl)
        inc     l
        ld      d,(hl)
        inc     l
        ld      a,(hl)
        ex      de,hl
        jp      stream_open

; In:       HL = an entry + 1
; Out:      DE = its row, carry if that is above scan_after, HL = the next entry
; Clobbers: A
scan_entry:
        inc     l
        ld      e,(hl)
        inc     l
        ld      d,(hl)
        inc     l
        call    z,scan_next_block
        ld      a,(scan_after)
        sub     e
        ld      a,(scan_after + 1)
        sbc     a,d
        ret

scan_next_block:
        ld      (stream_at),hl
        jp      stream_next_block
