; Draws pictures into view_buffer, which is kept by columns.
;
; A picture is its width in bytes, its height, and then a program for this page: each of its codes is the low byte of
; an address below, and may be followed by data. A run of n bytes enters its unrolled loop n steps before the end.
; HL is the picture, DE the buffer, and IYH this page.

        .macro  picture_next
        ld      a,(hl)
        inc     hl
        ld      iyl,a
        jp      (iy)
        .endm

; A step of a run that combines the picture's bytes with the buffer's.
        .macro  combine first, second
        ld      a,(de)
        \first  (hl)
        inc     hl
        .ifnb   \second
        \second (hl)
        inc     hl
        .endif
        ld      (de),a
        inc     e
        .endm

        .macro  fill_step
        ld      (de),a
        inc     e
        .endm

; An unrolled loop, between the labels `name` and name_end.
        .macro  run name, steps, step:vararg
\name:
        .rept   \steps
        \step
        .endr
\name\()_end:
        .endm

picture_end:
        ret

; Goes to the next column. Data: 128, plus the row to start at, less the row reached.
picture_column:
        ld      a,e                     ; RET while a picture is being clipped
        add     a,(hl)
        inc     hl
        ld      e,a
        jp      m,picture_run
        inc     d
picture_run:
        picture_next

; Data: the rows to pass over.
picture_skip:
        ld      a,e
        add     a,(hl)
        inc     hl
        ld      e,a
        picture_next

; Goes on at the start of the next page.
picture_page:
        jp      picture_turn_page

; Data: the low byte of a place in picture_fills, and the byte to repeat.
picture_long_fill:
        jp      picture_long_fill_run

; Data of each step: the pixels to keep, and the ink.
        run     picture_masks, 6, combine and, or
        picture_next

; Data of each step: ink on what is there.
        run     picture_inks, 6, combine or
        picture_next

; Data of each step: the pixels to keep; the others become paper.
        run     picture_papers, 5, combine and
        picture_next

; These three only count their steps, by the code in A. Data: the byte to repeat.
        run     picture_short_fills, 12, nop
        jp      picture_short_fill_run

; Data: the pixels to keep and the ink, for all steps.
        run     picture_bars, 16, nop
        jp      picture_bar_run

; Data: the pixels to keep, for all steps; then the ink of each.
        run     picture_edges, 12, nop
        jp      picture_edge_run

; Data of each step: the byte.
        run     picture_copies, 28, ldi
        .if     picture_copies_end - picture_end > 256
        .error  "a picture's codes must lie in one page"
        .endif
        picture_next

picture_long_fill_run:
        ld      a,(hl)
        inc     hl
        jr      picture_fill_run
picture_short_fill_run:
        add     a,a
        add     a,(picture_fills_end - picture_end - 2 * (picture_short_fills_end - picture_end)) & 0xFF
picture_fill_run:
        ld      (picture_fill_jump + 1),a
        ld      a,(hl)
        inc     hl
picture_fill_jump:
        jp      picture_fills
        run     picture_fills, 32, fill_step
        picture_next

; B = the steps from the code in A to `end`, and C = the pixels to keep.
        .macro  begin_counted end
        cpl
        add     a,\end - picture_end + 1
        ld      b,a
        ld      c,(hl)
        inc     hl
        .endm

picture_bar_run:
        begin_counted picture_bars_end
picture_bar:
        ld      a,(de)
        and     c
        or      (hl)
        ld      (de),a
        inc     e
        djnz    picture_bar
        inc     hl
        picture_next

picture_edge_run:
        begin_counted picture_edges_end
picture_edge:
        ld      a,(de)
        and     c
        or      (hl)
        inc     hl
        ld      (de),a
        inc     e
        djnz    picture_edge
        picture_next

        variable picture_block, 2       ; the upper two bytes of the far address that is being read
        variable picture_x, 2
        variable picture_y, 2
        variable clip_view_row, 1
        variable clip_picture_row, 1
        variable clip_rows, 1

picture_turn_page:
        push    de
        ld      hl,(picture_block)
        ld      a,l
        or      7
        ld      l,a
        inc     hl
        ld      (picture_block),hl
        ld      a,h
        ld      h,l
        ld      l,0
        call    far_map
        pop     de
        picture_next

op_draw_picture:
        ld      (picture_y),hl
        pop     hl
        ld      (picture_x),hl
        pop     hl
        push    bc
        call    picture_show
        pop     bc
        pop     hl
        next

; Adds picture HL, unless that is 0, to the frame at picture_x and picture_y. Clobbers AF, BC, DE and HL.
picture_show:
        ld      a,h
        or      l
        ret     z
picture_chosen:
        ld      (frame_has_view),a
        ld      a,(view_is_begun)
        dec     a
        call    nz,base_offer
        call    z,picture_draw
        restore_code
        ret

; Draws picture HL at picture_x and picture_y.
picture_draw:
        ld      a,(game_pictures_at + 1)
        or      a
        jr      z,picture_look_up
        ld      a,basic_rom
        select_bank
        add     hl,hl
        add     hl,hl
        .byte   0x11                    ; LD DE,nn
game_pictures_at: .space 2              ; their directory, if it stays in bank 0
        add     hl,de
picture_entry:
        fetch_far l
        ld      c,h
        ld      b,a
        ld      (picture_block),bc
        call    far_map
        ld      b,(hl)                  ; width
        inc     hl
        ld      c,(hl)                  ; height
        inc     hl
        ld      de,(picture_y)
        ld      a,(picture_x + 1)
        or      d
        jr      nz,picture_clip
        ld      a,e
        add     a,c
        jr      c,picture_clip
        cp      view_height + 1
        jr      nc,picture_clip
        ld      a,(picture_x)
        ld      d,a
        add     a,b
        jr      c,picture_clip
        cp      view_columns + 1
        jr      nc,picture_clip
        ld      a,d                     ; DE = row y of the column before the first
        add     a,view_buffer / 128 - 257
        scf
        rra
        ld      d,a
        sbc     a,a
        and     0x80
        add     a,view_margin
        add     a,e
        ld      e,a
        picture_next

picture_look_up:
        map_entry game_pictures
        jr      picture_entry

; Draws the B columns of the picture at HL one at a time in spare_page, and takes from there what the view shows.
picture_clip:
        ld      de,(picture_y)
        ld      ixl,c
        ld      c,0
        ld      a,d
        or      a
        ld      a,e
        jr      nz,clip_above
        ld      (clip_view_row),a
        sub     view_height
        ret     nc
        neg
        jr      clip_rows_known
clip_above:
        inc     d
        ret     nz
        ld      a,d
        ld      (clip_view_row),a
        sub     e
        ret     z
        ld      c,a
        ld      a,view_height
clip_rows_known:                        ; A rows of the view are left, from row C of the picture
        ld      d,a
        ld      a,ixl
        sub     c
        ret     c
        ret     z
        cp      d
        jr      c,clip_rows_cut
        ld      a,d
clip_rows_cut:
        ld      (clip_rows),a
        ld      a,c
        ld      (clip_picture_row),a
        ld      a,0xC9                  ; RET
        ld      (picture_column),a
        ld      de,spare_page
        push    bc
        call    picture_run
        pop     bc
clip_column:
        push    bc
        ld      a,e
        add     a,(hl)
        inc     hl
        xor     0x80
        ld      e,a
        or      a
        call    clip_transfer
        call    picture_run
        scf
        call    clip_transfer
        ld      bc,(picture_x)
        inc     bc
        ld      (picture_x),bc
        pop     bc
        djnz    clip_column
        ld      a,0x7B                  ; LD A,E
        ld      (picture_column),a
        ret

; Copies column picture_x of the view, if there is one, to spare_page; with carry, back.
; Clobbers: AF, BC
clip_transfer:
        push    de
        push    hl
        ex      af,af'
        ld      hl,(picture_x)
        ld      a,l
        and     -view_columns
        or      h
        jr      nz,clip_transferred
        ld      h,l
        ld      l,a
        srl     h
        rr      l
        ld      de,view_buffer + view_margin
        add     hl,de
        ld      a,(clip_view_row)
        call    add_a
        ld      a,(clip_picture_row)
        ld      e,a
        ld      d,spare_page >> 8
        ld      a,(clip_rows)
        ld      c,a
        ld      b,0
        ex      af,af'
        jr      nc,clip_copy
        ex      de,hl
clip_copy:
        ldir
clip_transferred:
        pop     hl
        pop     de
        ret
