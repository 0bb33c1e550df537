; The opcode `draw_map`. The exporter points its operand at the tiles themselves, which lie in one page: one for each
; row of `terrains` from 0, as 8 or 32 bytes by columns.
;
; A room mostly looks as it did in the last frame. So if a map is drawn on an empty view, or on the first picture
; alone, the result is kept in a scratch page.

map_page        = scratch_pages - 1
map_arguments_size = 12

        variable map_tiles, 3
        variable map_side, 1
        variable map_y, 1
        variable map_column, 1
        variable map_rows, 1
        variable map_columns, 1
        variable map_place, 2
        variable map_zone, 2
        variable map_next_column, 1
        variable kept_map, map_arguments_size+6 ; those arguments, then first_picture
kept_map_side   = kept_map + 3

op_draw_map:
        ld      a,(bc)
        inc     bc
        ld      (map_side),a
        ld      (frame_has_view),a
        operand d, e
        ld      (map_tiles),de
        ld      a,(bc)
        inc     bc
        ld      (map_tiles + 2),a
        .irp    name, map_y, map_column, map_rows, map_columns
        ld      a,l
        ld      (\name),a
        pop     hl
        .endr
        ld      (map_place),hl
        pop     hl
        ld      (map_zone),hl
        push    bc
        call    view_take
        ld      hl,view_was_used
        ld      a,(game_keeps_map)
        ld      b,a
        ld      a,(hl)
        ld      (hl),255
        inc     a
        and     b
        jr      nz,map_may_be_kept
        call    map_row
        jp      picture_drawn_all
map_may_be_kept:
        ld      hl,map_tiles
        ld      de,kept_map
        ld      bc,map_arguments_size * 256
        call    note_changes
        ld      hl,first_picture
        ld      b,6
        call    note_changes
        ld      b,c
        ld      c,map_page
        call    scratch_page
        ld      a,(hl)
        dec     a
        or      b
        jr      z,map_transfer
        call    map_row
        ld      c,map_page
        call    scratch_page
        ld      (hl),1
        ld      a,0xEB                  ; EX DE,HL
map_transfer:                           ; A is that to keep the view, or NOP to bring it back
        ld      (map_column_copy),a
        ld      (map_column_copied),a
        ld      l,scratch_header_size
        ld      de,view_buffer + view_margin
        ld      a,view_columns
map_column_copy:
        nop
        .rept   view_height / 32
        call    copy_32
        .endr
map_column_copied:
        nop
        ex      de,hl
        ld      bc,128 - view_height
        add     hl,bc
        ex      de,hl
        dec     a
        jr      nz,map_column_copy
        jp      picture_drawn_all

map_row:
        ld      hl,map_rows
        dec     (hl)
        ret     m
        ld      b,(hl)
        ld      a,(map_side)
        add     a,a
        add     a,a
        add     a,a
        ld      hl,map_y
        add     a,(hl)
        push    af
        jr      c,map_row_done
        cp      view_height + 1
        call    c,map_row_draw
map_row_done:
        pop     af
        ld      (map_y),a
        jr      map_row

; Draws the cells B north of the corner, a zone at a time.
map_row_draw:
        ld      a,(map_column)
        ld      (map_next_column),a
        ld      hl,(map_place)
        ld      a,b
        add     a,h
        ld      h,a
        ld      a,(map_columns)
        ld      b,a
map_stretch:                            ; HL = place, B = cells to come
        dec     b
        ret     m
        inc     b
        push    hl
        ld      de,(map_zone)
        call    cell_cross
        ld      a,zone_side
        sub     l
        cp      b
        jr      c,map_stretch_known
        ld      a,b
map_stretch_known:
        ld      c,a
        push    bc
        call    map_stretch_draw
        pop     bc
        pop     hl
        ld      a,l
        add     a,c
        ld      l,a
        ld      a,b
        sub     c
        ld      b,a
        jr      map_stretch

; In:       DE = zone or 0, HL = place, C = cells
map_stretch_draw:
        ld      a,d
        or      e
        jr      nz,map_stretch_read
        ld      a,(map_side)
        ld      b,a
        ld      hl,map_next_column
        ld      a,(hl)
map_stretch_pass:
        add     a,c
        djnz    map_stretch_pass
        ld      (hl),a
        ret
map_stretch_read:
        ld      b,h
        push    hl
        call    line_read
        ld      a,l
        add     a,zone_palette - 1
        ld      (tile_palette + 1),a
        ld      hl,map_tiles
        call    far_fetch
        call    far_map
        ld      (tile_first + 1),hl
        pop     de
        ld      d,0
        ld      hl,line_cells
        add     hl,de
        ld      ixl,c
map_cell:
        ld      a,(hl)
        inc     hl
        push    hl
        and     7
        add     a,a
tile_palette:
        add     a,0
        ld      l,a
        ld      h,zone_cache >> 8
        ld      l,(hl)
        ld      h,0
        add     hl,hl
        add     hl,hl
        add     hl,hl
tile_first:
        ld      de,0
        ld      a,(map_side)
        dec     a
        jr      nz,map_large_tile
        add     hl,de
        call    tile_place
        call    c,copy_8
map_cell_done:
        pop     hl
        dec     ixl
        jr      nz,map_cell
        ret
map_large_tile:
        add     hl,hl
        add     hl,hl
        add     hl,de
        push    hl
        call    tile_place
        call    c,copy_16
        pop     hl
        ld      de,16
        add     hl,de
        call    tile_place
        call    c,copy_16
        jr      map_cell_done

; Takes the next column. Out: carry if the view has it, and DE = its byte at map_y. Clobbers A.
tile_place:
        ld      de,(map_y)
        ld      a,(map_next_column)
        ld      d,a
        inc     a
        ld      (map_next_column),a
        ld      a,d
        cp      view_columns
        ret     nc
        ld      a,e
        add     a,view_margin
        add     a,a
        srl     d
        rra
        ld      e,a
        ld      a,d
        add     a,view_buffer >> 8
        ld      d,a
        scf
        ret
