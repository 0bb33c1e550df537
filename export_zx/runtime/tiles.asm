; The opcode `draw_map`. The exporter points its operand at the tiles themselves, which lie in one page: one for each
; row of `terrains` from 0, as 8 or 32 bytes by columns.

map_side        = map_arguments
map_tiles       = map_arguments + 1
map_y           = map_arguments + 4
map_column      = map_arguments + 5
map_rows        = map_arguments + 6
map_columns     = map_arguments + 7
map_place       = map_arguments + 8
map_zone        = map_arguments + 10

        variable map_next, 2            ; where the next tile goes, which may be to either side of the buffer

; Copies `rows` bytes from HL to DE if that is in the buffer, and moves DE to the next column.
        .macro  tile_column rows
        ld      a,d
        sub     view_buffer >> 8
        cp      view_columns / 2
        ld      a,e
        call    c,copy_\rows
        add     a,128
        ld      e,a
        jr      nc,.Lsame_page\@
        inc     d
.Lsame_page\@:
        .endm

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
        call    map_show
        pop     bc
        restore_code
        pop     hl
        next

map_show:
        ld      a,(view_is_begun)
        or      a
        jp      z,base_end_with_map
map_draw:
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
        jr      map_draw

; Draws the cells B north of the corner, a zone at a time.
map_row_draw:
        ld      hl,(map_y)
        ld      a,l
        add     a,view_margin
        add     a,a
        sra     h
        rra
        ld      l,a
        ld      de,view_buffer
        add     hl,de
        ld      (map_next),hl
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
        rrca
        rrca                            ; 64 or 128: half a tile's width in the buffer
        ld      e,a
        ld      b,c
        ld      hl,(map_next)
map_stretch_pass:
        add     hl,de
        add     hl,de
        djnz    map_stretch_pass
        ld      (map_next),hl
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
        push    hl
        exx
        pop     hl
        exx
        ld      ixl,c
        ld      de,(map_next)
map_cell:
        exx
        ld      a,(hl)
        inc     hl
        exx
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
        ld      bc,0
        ld      a,(map_side)
        dec     a
        jr      nz,map_large_tile
        add     hl,bc
        tile_column 8
map_cell_done:
        dec     ixl
        jp      nz,map_cell
        ld      (map_next),de
        ret
map_large_tile:
        add     hl,hl
        add     hl,hl
        add     hl,bc
        push    hl
        tile_column 16
        pop     hl
        ld      bc,16
        add     hl,bc
        tile_column 16
        jr      map_cell_done
