; The view is put together in view_buffer and reaches the screen only when it is complete.

view_on_screen  = screen + 32 + 1       ; line 1, byte 1

        variable view_is_used, 1
        variable view_sp, 2

; Clears the buffer unless it is clear. It is mostly done while the player thinks.
; Clobbers: AF, DE, HL
view_tidy:
        ld      a,(view_is_used)
        or      a
        ret     z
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
        ld      (view_is_used),a
        ld      sp,(view_sp)
        ret

; Copies `count` cells of eight bytes from SP to the screen, down from the one at B:A. C is 32.
        .macro  show_cells count
        .rept   \count
        ld      h,b
        ld      l,a
        add     a,c
        .rept   3
        pop     de
        ld      (hl),e
        inc     h
        ld      (hl),d
        inc     h
        .endr
        pop     de
        ld      (hl),e
        inc     h
        ld      (hl),d
        .endr
        .endm

; An interrupt spoils only bytes that have been copied, so the buffer counts as used afterwards.
; Clobbers: AF, BC, DE, HL
view_show:
        ld      (view_sp),sp
        ld      sp,view_buffer + view_margin
        ld      a,view_on_screen & 0xFF
        ld      (view_is_used),a
        ld      c,32
view_show_column:
        ld      b,view_on_screen >> 8
        show_cells 7
        ld      b,(view_on_screen >> 8) + 8
        show_cells 5
        ld      hl,128 - view_height
        add     hl,sp
        ld      sp,hl
        sub     4 * 32 - 1
        cp      (view_on_screen & 0xFF) + view_columns
        jp      nz,view_show_column
        ld      sp,(view_sp)
        ret
