; The base of a view: its first picture, mostly the sky, and a map if one comes next.
;
; The base seldom changes from one frame to the next. So the buffer is given the last one while the player thinks, and
; a frame draws its own only if that differs. A base with a map is also kept in a scratch page, for frames that follow
; each other at once.

map_page        = scratch_pages - 1
map_arguments_size = 12
base_picture_size = 6                   ; its number or 0, its column, its y
base_size       = base_picture_size + map_arguments_size

        variable view_is_begun, 1       ; the frame is past its base
        variable view_is_used, 1        ; the buffer holds something else than last_base
        variable last_base, base_size
        variable last_base_is_kept, 1
        variable base_picture, base_picture_size
        variable map_arguments, map_arguments_size      ; see tiles.asm. Their first byte is 0 for no map

; For when the map may have changed; base_spoil, for when the buffer has been used otherwise. They clobber A.
base_forget:
        xor     a
        ld      (last_base + base_picture_size),a
base_spoil:
        ld      a,1
        ld      (view_is_used),a
        ret

; Takes picture HL at picture_x and picture_y for the base, if that has none; or else ends the base.
; Out:      Z if the picture is still to be drawn
; Clobbers: A, BC, DE
base_offer:
        ld      de,(base_picture)
        ld      a,d
        or      e
        jr      nz,base_is_full
        ld      (base_picture),hl
        ld      hl,(picture_x)
        ld      (base_picture + 2),hl
        ld      hl,(picture_y)
        ld      (base_picture + 4),hl
        inc     a
        ret
base_is_full:
        push    hl
        ld      hl,(picture_x)
        push    hl
        ld      hl,(picture_y)
        push    hl
        call    base_end
        pop     hl
        ld      (picture_y),hl
        pop     hl
        ld      (picture_x),hl
        pop     hl
        xor     a
        ret

; These bring the buffer up to the frame's base, without a map and with one.
; Clobbers: AF, BC, DE, HL, and the choice of bank
base_end:
        xor     a
        ld      (map_arguments),a
        ld      b,base_picture_size + 1
        jr      base_compare
base_end_with_map:
        ld      b,base_size
base_compare:
        ld      hl,base_picture
        ld      de,last_base
        ld      c,0
base_byte:
        ld      a,(de)
        xor     (hl)
        or      c
        ld      c,a
        ld      a,(hl)
        ld      (de),a
        inc     de
        inc     hl
        djnz    base_byte
        ld      hl,view_is_begun
        inc     (hl)
        inc     hl                      ; view_is_used
        ld      a,(hl)
        ld      (hl),1
        or      c
        ret     z
        inc     c
        dec     c
        jr      z,base_draw
        xor     a
        ld      (last_base_is_kept),a
        jr      base_draw

; Gives the buffer the last base. Clobbers AF, BC, DE, HL, and the choice of bank.
view_prepare:
        ld      hl,view_is_used
        srl     (hl)
        ret     nc
        ld      hl,last_base
        ld      de,base_picture
        ld      bc,base_size
        ldir
base_draw:
        ld      a,(map_arguments)
        ld      hl,game_keeps_map
        and     (hl)
        jr      z,base_paint
        ld      c,map_page
        call    scratch_page
        ld      a,(last_base_is_kept)
        and     (hl)                    ; 0 if the page has been evicted
        ld      a,0
        jr      nz,base_transfer
        call    base_paint
        ld      c,map_page
        call    scratch_page
        ld      a,1
        ld      (hl),a
        ld      (last_base_is_kept),a
        ld      a,0xEB                  ; EX DE,HL
base_transfer:                          ; A is that to keep the view, or NOP to bring it back
        ld      (base_column_copy),a
        ld      (base_column_copied),a
        ld      l,scratch_header_size
        ld      de,view_buffer + view_margin
        ld      a,view_columns
base_column_copy:
        nop
        .rept   view_height / 32
        call    copy_32
        .endr
base_column_copied:
        nop
        ex      de,hl
        ld      bc,128 - view_height
        add     hl,bc
        ex      de,hl
        dec     a
        jr      nz,base_column_copy
        ret

base_paint:
        call    view_clear
        ld      hl,(base_picture + 2)
        ld      (picture_x),hl
        ld      hl,(base_picture + 4)
        ld      (picture_y),hl
        ld      hl,(base_picture)
        ld      a,h
        or      l
        call    nz,picture_draw
        ld      a,(map_arguments)
        or      a
        ret     z
        jp      map_draw

; Clobbers: AF, DE, HL
view_clear:
        ld      (view_sp),sp
        ld      hl,view_buffer + view_margin + view_height
        ld      a,view_columns
view_clear_column:
        ld      sp,hl
        ld      de,128
        add     hl,de
        ld      e,d
        .rept   view_height / 2
        push    de
        .endr
        dec     a
        jr      nz,view_clear_column
        ld      sp,(view_sp)
        ret
