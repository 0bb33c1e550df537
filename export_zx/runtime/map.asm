; Opcodes of the map. Cells are read where they lie in the pages, and the headers of four zones are cached.
; So is the last cell that was read for each x % 8 and y % 8, since a view is mostly the last one's cells.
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

; Those cells lie between the columns of view_buffer, a line in each 256 bytes. Each is the low address of its header
; + 1 + x, or 0; and then 2 * y ^ bits.
cell_cache      = view_buffer + view_margin + view_height

        variable zone_victim, 1
zone_last:      .word   zone_cache      ; the header that was used last

; In:       DE = zone
; Out:      HL = its header + 1
; Clobbers: AF; it may select the running code's bank
        .macro  find_header
        ld      hl,(zone_last)
        ld      a,(hl)
        inc     l
        xor     e
        jr      nz,.Lsearch\@
        ld      a,(hl)
        xor     d
.Lsearch\@:
        call    nz,zone_try_next
        .endm

; In:       HL = a zone's header + 1, B = y
; Out:      HL = that line, carry if it has two cells a byte
; Clobbers: A, DE
        .macro  locate_line
        inc     l
        fetch_far l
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
        rla
        .endm

; As find_header.
zone_header:
        find_header
        ret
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
        call    cells_forget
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
        restore_code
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
        pop     de
        call    cell_move_east
        push    de
        next

; In:       DE = zone or 0, HL = place, C = dx, B = dy; for cell_move_east, only A = dx
; Out:      DE, HL = that cell
; Clobbers: AF
cell_move:
        ld      a,b
        add     a,h
        ld      h,a
        ld      a,c
cell_move_east:
        add     a,l
        ld      l,a
        ld      a,d
        or      e
        jr      z,cell_is_null
        ld      a,zone_side - 1
        cp      l
        jr      c,cell_crosses
        cp      h
        ret     nc
cell_crosses:
        call    cell_cross
        ld      a,d
        or      e
        ret     nz
cell_is_null:
        ld      h,a
        ld      l,a
        ret

; In:       DE = zone, HL = a place up to a zone away from it
; Out:      DE = the zone that holds it or 0, HL = its place there
; Clobbers: as find_header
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
        ld      l,e
        ld      h,0
        next

op_cell_terrain:
        pop     de
        call    cell_read
        next

; In:       DE = zone, HL = place
; Out:      E = the cell's bits, HL = its terrain
; Clobbers: AF, D; it may select the running code's bank
cell_read:
        push    bc
        ld      b,h
        ld      c,l
        find_header
        ex      de,hl
        ld      a,b
        and     7
        add     a,cell_cache >> 8
        ld      h,a
        ld      a,c
        add     a,a
        and     14
        or      cell_cache & 0xFF
        ld      l,a
        ld      a,e
        add     a,c
        cp      (hl)
        ld      (hl),a
        inc     hl
        ld      a,b
        rla                             ; it keeps Z; the carry is clear if the tags are equal
        jr      nz,cell_missed
        xor     (hl)
        cp      16
        jr      nc,cell_missed
        ex      de,hl
cell_known:                             ; A = its bits, HL = the zone's header + 1
        ld      e,a
        and     7
        add     a,a
        add     a,zone_palette - 1
        add     a,l
        ld      l,a
        fetch_word
        pop     bc
        ret
cell_missed:
        push    de
        push    hl
        push    bc
        ex      de,hl
        call    cell_unpack
        pop     bc
        pop     hl
        ld      c,a
        restore_code
        ld      a,b
        add     a,a
        xor     c
        ld      (hl),a
        ld      a,c
        pop     hl
        jr      cell_known

; Clobbers: AF, B, HL
cells_forget:
        ld      h,cell_cache >> 8
        xor     a
cells_forget_line:
        ld      l,cell_cache & 0xFF
        ld      b,8
cell_forget:
        ld      (hl),0
        inc     l
        inc     l
        djnz    cell_forget
        inc     h
        add     a,32
        jr      nc,cells_forget_line
        ret

; In:       HL = a zone's header + 1, BC = place
; Out:      A = the cell's bits
; Clobbers: F, BC, DE, HL, and the choice of bank
cell_unpack:
        ld      a,(edit_count)
        or      a
        jr      nz,cell_maybe_edited
cell_unedited:
        locate_line
        jr      c,cell_in_nibbles
        ld      b,0xF0
        dec     hl
cell_run:
        inc     hl
        ld      a,(hl)
        or      b                       ; minus the run's length
        add     a,c
        ld      c,a
        jp      c,cell_run
        ld      a,(hl)
cell_upper:
        rrca
        rrca
        rrca
        rrca
cell_masked:
        and     15
        ret
cell_in_nibbles:
        ld      a,c
        srl     a
        call    add_a
        ld      a,(hl)
        rr      c
        jr      c,cell_upper
        jr      cell_masked
cell_maybe_edited:
        push    hl
        ld      d,(hl)
        dec     l
        ld      e,(hl)
        call    edit_find
        ld      a,(hl)
        pop     hl
        ret     c
        jr      cell_unedited
