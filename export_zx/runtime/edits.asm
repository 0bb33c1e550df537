; The cells that rules have changed: see CellEdits in dbms/image/image.hpp.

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

