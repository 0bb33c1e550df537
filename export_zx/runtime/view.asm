; Frames. The view is put together in view_buffer and reaches the screen only when it is complete.

view_on_screen  = screen + 32 + 1       ; line 1, byte 1
view_colours    = 0x78                  ; black on bright white
frames_a_beat   = 12

form_page       = 1                     ; bits of a screen's form; with neither, it has the backdrop
form_with_view  = 2

        variable view_sp, 2
        variable frame_routine, 3
        variable frame_is_page, 1
        variable frame_has_view, 1
        variable frame_reads_beat, 1
        variable screen_form, 1
        variable screen_is_blank, 1     ; screen_settle has renewed it in this frame
        variable beat, 1
        variable beat_frame, 1          ; `frames` when the last frame was finished

op_draw_frame:
        push    hl
        operand h, l
        ld      (frame_routine),hl
        ld      a,(bc)
        inc     bc
        ld      (frame_routine + 2),a
        push    bc
        call    frame_draw
        pop     bc
        call    code_reenter
        pop     hl
        next

op_beat:
        push    hl
        ld      hl,frame_reads_beat
        ld      (hl),1
        ld      a,(beat)
        ld      l,a
        ld      h,0
        next

op_clear_screen:
        push    hl
        ld      a,form_page
        ld      (frame_is_page),a
        call    frame_restart
        pop     hl
        next

; Clobbers: AF, HL
frame_restart:
        xor     a
        ld      (frame_has_view),a
        ld      (view_is_begun),a
        ld      h,a
        ld      l,a
        ld      (base_picture),hl
        ld      (base_picture + 2),hl
        ld      (base_picture + 4),hl
        jp      labels_restart

; Draws the frame again if its time has come.
view_animate:
        ld      a,(frame_reads_beat)
        or      a
        ret     z
        ld      a,(frames)
        ld      hl,beat_frame
        sub     (hl)
        cp      frames_a_beat
        ret     c
        ld      hl,beat
        inc     (hl)
        call    refuel

; Clobbers: AF, BC, DE, HL, and the choice of bank
frame_draw:
        ld      a,(frames)
        ld      (beat_frame),a
        xor     a
        ld      (frame_is_page),a
        ld      (frame_reads_beat),a
        ld      (labels_painted),a
        ld      (screen_is_blank),a
        call    frame_restart
        ld      hl,frame_routine
        call    far_fetch
        call    routine_run

        ld      hl,(label_next)
        push    hl
        ld      de,(label_last_end)
        call    differ
        jr      nc,frame_complete
        ld      a,1
        ld      (labels_moved),a
frame_complete:
        call    screen_settle
        ld      a,(screen_form)
        dec     a
        call    nz,view_present
frame_shown:
        call    labels_paint
        pop     hl
        ld      a,(labels_painted)
        dec     a
        jr      nz,frame_listed
        ld      h,a
frame_listed:
        ld      (label_last_end),hl
        xor     a
        ld      (labels_moved),a
        ret

; Gives the labels' lines the backdrop or a blank page, if the frame needs that and has not yet painted on them.
screen_settle:
        ld      a,(frame_is_page)
        or      a
        jr      z,screen_form_known
        ld      a,(frame_has_view)
        or      a
        ld      a,form_page
        jr      z,screen_form_known
        ld      a,form_page | form_with_view
screen_form_known:
        ld      hl,screen_form
        cp      (hl)
        ld      (hl),a
        jr      nz,screen_renew
        or      a
        ret     z
        ld      a,(screen_is_blank)
        or      a
        ret     nz
        ld      a,(labels_moved)
        or      a
        ret     z
screen_renew:
        ld      a,1
        ld      (labels_moved),a
        ld      (screen_is_blank),a
        ld      a,(screen_form)
        or      a
        jr      z,panel_restore
        ld      a,(game_page_colours)
        and     0x78
        ld      c,a
        rrca
        rrca
        rrca
        and     7
        or      c
        call    panel_colour            ; ink like the paper, so that it all goes at once
        call    labels_forget
        ld      a,label_lines - 1
page_line:
        push    af
        ld      hl,label_letters
        call    line_paint
        pop     af
        dec     a
        jp      p,page_line
        ld      a,(game_page_colours)
        call    panel_colour
        ld      a,(screen_form)
        dec     a
        ret     z
        ld      hl,attributes + 32 + 1
page_view_line:
        ld      bc,view_columns
        ld      a,view_colours
        call    fill
        ld      c,32 - view_columns + 1
        add     hl,bc
        ld      a,l
        cp      (32 + 1 + 32 * view_height / 8) & 0xFF
        jr      nz,page_view_line
        bit     0,h
        jr      z,page_view_line
        ret

panel_colour:
        ld      hl,attributes
        ld      bc,32 * label_lines
        jp      fill

panel_restore:
        xor     a
        call    panel_colour
        ld      hl,game_panel
        call    screen_unpack
        jp      labels_forget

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

; An interrupt spoils only bytes that have been copied, or a margin: SP never goes on past the last column.
; Clobbers: AF, BC, DE, HL
view_present:
        ld      a,(view_is_begun)
        or      a
        call    z,base_end
        ld      (view_sp),sp
        ld      hl,view_buffer + view_margin
        ld      a,view_on_screen & 0xFF
        ld      c,32
view_show_column:
        ld      sp,hl
        ld      b,view_on_screen >> 8
        show_cells 7
        ld      b,(view_on_screen >> 8) + 8
        show_cells 5
        ld      hl,128 - view_height
        add     hl,sp
        sub     4 * 32 - 1
        cp      (view_on_screen & 0xFF) + view_columns
        jp      nz,view_show_column
        ld      sp,(view_sp)
        ret
