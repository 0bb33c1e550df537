; The search that makes a field of ways.
;
; Its grid lies in view_buffer, with a border of zeros. A cell that has been reached holds its way, 0 to 3.
grid_stride     = zone_side + 1
grid            = view_buffer + grid_stride
grid_open       = 0x80
grid_closed     = 0x40

grid_fill:
        ld      hl,view_buffer
        ld      bc,grid_stride * (zone_side + 2)
        xor     a
        call    fill
        ld      b,a
        call    base_spoil
        ld      de,grid
grid_line:
        push    de
        ld      de,(route_tag + 2)
        call    line_read
        pop     de
        push    bc
        ld      bc,line_cells
grid_run:                               ; cells mostly come in runs: L is their bits, H what the grid holds for them
        ld      a,(bc)
        call    is_open
        ld      h,grid_closed
        jr      z,grid_run_known
        add     hl,hl
grid_run_known:
        ld      a,(bc)
        ld      l,a
grid_cell:
        ld      a,(bc)
        cp      l
        jr      nz,grid_run
        inc     bc
        ld      a,h
        ld      (de),a
        inc     de
        ld      a,c
        cp      (line_cells + zone_side) & 0xFF
        jr      nz,grid_cell
        inc     de
        pop     bc
        inc     b
        ld      a,b
        cp      zone_side
        jr      nz,grid_line
        ret

; Breadth first. The cells at one distance are listed in half of the queue's page, high byte first and up to a 0, and
; the next ones go to the other half, at HL'. Those that go north are found first, so north wins a tie, and so on.
grid_search:
        ld      c,0
        call    scratch_page
        push    hl
        ld      bc,(route_tag)
        ld      hl,grid - grid_stride
        ld      de,grid_stride
        inc     b
grid_goal_line:
        add     hl,de
        djnz    grid_goal_line
        add     hl,bc
        ld      (hl),b
        ex      de,hl
        pop     hl
        push    hl
        ld      (hl),d
        inc     l
        ld      (hl),e
        inc     l
        ld      (hl),b
        pop     bc
grid_distance:
        ld      a,(bc)
        or      a
        ret     z
        ld      a,b
        xor     4
        push    af
        exx
        ld      h,a
        ld      l,0
        exx
        ld      ixl,0
        .irp    step, -grid_stride, -1, grid_stride, 1
        ld      de,\step
        call    grid_spread
        .endr
        exx
        ld      (hl),0
        exx
        pop     af
        ld      b,a
        jr      grid_distance

; Gives the way IXL to each new cell that lies DE from one listed at BC. Then adds 1 to IXL.
grid_spread:
        push    bc
grid_neighbour:
        ld      a,(bc)
        or      a
        jr      z,grid_spread_done
        ld      h,a
        inc     bc
        ld      a,(bc)
        inc     bc
        ld      l,a
        add     hl,de
        ld      a,(hl)
        and     grid_open | grid_closed
        jr      z,grid_neighbour
        ld      a,ixl
        ld      (hl),a
        jp      p,grid_neighbour
        push    hl
        exx
        pop     de
        ld      (hl),d
        inc     l
        ld      (hl),e
        inc     hl
        exx
        jr      grid_neighbour
grid_spread_done:
        pop     bc
        inc     ixl
        ret
