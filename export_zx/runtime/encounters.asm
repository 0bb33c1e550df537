; Opcodes that find the encounters of a cell or of a zone.

        variable scan_zone, 2           ; what next_in_zone gave last, and where its stream stood then
        variable scan_row, 2
        variable scan_at, 2
        variable scan_block, 2
        variable scan_after, 2

op_next_in_cell:
        ld      (scan_after),hl
        pop     hl
        pop     de
        call    cell_next_encounter
        next

; HL = the first row above scan_after at place HL of zone DE, or 0. Clobbers AF and DE.
cell_next_encounter:
        push    bc
        ld      b,h
        ld      c,l
        ld      a,d
        or      e
        jr      z,scan_found_none
        find_header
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
        jr      nz,cell_may_have_some
        ld      h,a
        ld      l,a
        pop     bc
        ret
cell_may_have_some:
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
        jp      nz,cell_scan
        call    scan_next_block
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
        ret

; A loop asks for one row after another, so the search goes on from the last answer when it can.
op_next_in_zone:
        ld      (scan_after),hl
        pop     de
        call    zone_next_encounter
        next
zone_next_encounter:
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
        call    far_fetch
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
