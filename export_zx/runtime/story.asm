; The story's eight lines, and the prompt below them.
;
; Lines are collected as letters and painted when the player is next waited for. So the screen scrolls once, by as
; many lines as it must, and a step's view does not wait for its text.

story_line_size = text_columns + 1
colours_of_notice  = 0x47                  ; bright white on black

; Each line has a 0 before it and after it, for the painter.
        slow_variable story_margin, 1
        slow_variable story_pending, story_lines*story_line_size
        slow_variable prompt_letters, story_line_size
        variable lines_pending, 1
        variable lines_unread, 1        ; since the player's last key, those pending included
        variable lines_used, 1          ; on the screen

op_say:
        push    hl
        call    phrase_begin
        pop     hl
        push    bc
        call    story_say
        pop     bc
        ld      sp,(phrase_end)
        pop     hl
        restore_code
        next

; Tells text HL as a paragraph.
; Clobbers: AF, BC, DE, HL, and the choice of bank
story_say:
        call    story_begin
        call    phrase_print
story_spelt:
        jr      story_end

story_reset:
        xor     a
        ld      (lines_pending),a
        ld      (lines_unread),a
        ld      (lines_used),a
        ret

; Ends a line of the story at DE. Clobbers AF, BC, DE and HL.
story_end:
        ld      a,e
        sub     line_buffer & 0xFF

; Appends the first A letters of line_buffer as a line. Clobbers AF, BC, DE and HL.
story_append:
        push    af
        ld      a,(lines_unread)
        cp      story_lines
        call    z,story_pause
        ld      hl,lines_unread
        inc     (hl)
        ld      hl,lines_pending
        ld      a,(hl)
        inc     (hl)
        call    pending_address
        ex      de,hl
        xor     a
        ld      (line_has_room),a
        pop     af
        ld      hl,line_buffer
; Copies A letters from HL to the line at DE, and blanks the rest of that. Clobbers AF, BC, DE and HL.
line_copy:
        ld      b,0
        ld      c,a
        or      a
        jr      z,line_copied
        ldir
line_copied:
        ld      b,a
        ld      a,story_line_size
        sub     b
        ld      b,a
        xor     a
line_blank:
        ld      (de),a
        inc     de
        djnz    line_blank
        ret

; HL = pending line A. Clobbers AF and DE.
pending_address:
        ld      hl,story_pending - story_line_size
        ld      de,story_line_size
pending_count:
        add     hl,de
        sub     1
        jr      nc,pending_count
        ret

; Sets DE and B for printing a line of the story; for prompt_begin, one that is cut at the screen's edge.
story_begin:
        ld      b,1
        jr      line_begin
prompt_begin:
        ld      b,0
line_begin:
        ld      de,line_wraps
        ex      de,hl
        ld      (hl),b
        ex      de,hl
        ld      de,line_buffer
        ld      b,text_columns + 1
        ret

; The line has a letter too many. Breaks it at its last space, or else at the edge, and begins the next with the rest.
story_wrap:
        ld      hl,line_buffer + text_columns
        ld      bc,text_columns
        ld      a,' '
        cpdr
        ld      a,text_columns
        ld      hl,line_buffer + text_columns
        ld      b,1                     ; letters to carry over
        jr      nz,story_break
        ld      a,text_columns - 1
        sub     c
        ld      b,a
        ld      a,c
        ld      hl,line_buffer + 2
        call    add_a
        ld      a,c
        inc     a
story_break:
        push    hl
        push    bc
        call    story_append
        pop     af
        pop     hl
        call    story_begin
        or      a
        ret     z
        ld      c,a
        ld      b,0
        ldir
        cpl
        add     a,text_columns + 2
        ld      b,a
        ret

; The screen is full of unread lines. In a menu, a digit goes on too, and then answers the menu.
story_pause:
        call    story_read
        ld      hl,(message_more)
        call    prompt_show
story_pause_key:
        ld      a,awaiting_more
        call    key_wait
        call    key_is_more
        jr      z,prompt_clear
        sub     '0'
        cp      10
        jr      nc,story_pause_key
        ld      a,(menu_is_listing)
        or      a
        jr      z,story_pause_key
        call    key_untake

; These show a string on the last line. They clobber AF, BC, DE and HL.
prompt_clear:
        ld      hl,empty_string
        jr      prompt_show
prompt_end:                             ; what has been printed since prompt_begin
        xor     a
        ld      (de),a
        ld      hl,line_buffer
        jr      prompt_show
show_notice:                            ; the string at HL, legible on any screen
        push    hl
        call    prompt_clear
        ld      hl,attributes + 32 * prompt_line
        ld      bc,32
        ld      a,colours_of_notice
        call    fill
        pop     hl
prompt_show:                            ; the string at HL
        push    hl
        xor     a
        ld      bc,256
        cpir
        sub     c
        dec     a
        pop     hl
        ld      de,prompt_letters
        push    de
        call    line_copy
        pop     hl
        ld      a,prompt_line
        jp      line_paint

; Clears the story's lines, so that the next one is the first. Clobbers AF, BC, DE and HL.
story_wipe:
        call    prompt_clear
        ld      a,label_lines
story_wipe_line:
        push    af
        ld      hl,prompt_letters
        call    line_paint
        pop     af
        inc     a
        cp      prompt_line
        jr      nz,story_wipe_line
        jp      story_reset

; Paints the pending lines, for the player to read. Clobbers AF, BC, DE and HL.
story_read:
        call    pool_age
        xor     a
        ld      (line_has_room),a
        ld      (lines_unread),a
        ld      a,(lines_pending)
        or      a
        jr      z,story_is_read
        ld      hl,lines_used
        add     a,(hl)
        sub     story_lines
        jr      c,story_has_room
        call    nz,story_scroll
story_has_room:
        xor     a
story_paint:
        push    af
        call    pending_address
        ex      de,hl
        ld      hl,lines_used
        ld      a,(hl)
        inc     (hl)
        ex      de,hl
        add     a,label_lines
        call    line_paint
        pop     af
        inc     a
        ld      hl,lines_pending
        cp      (hl)
        jr      nz,story_paint
        ld      (hl),0
story_is_read:
        ret

part_scrolling:
; Moves the used lines up by A. HL = lines_used.
story_scroll:
        ld      c,a
        ld      a,(hl)
        sub     c
        ld      (hl),a
        ret     z
        ld      b,a
        ld      a,label_lines
story_scroll_line:
        push    af
        push    bc
        ld      b,a
        call    line_address
        ex      de,hl
        ld      a,b
        add     a,c
        call    line_address
        ld      a,8
story_scroll_row:
        push    de
        push    hl
        call    copy_32
        pop     hl
        pop     de
        inc     h
        inc     d
        dec     a
        jr      nz,story_scroll_row
        pop     bc
        pop     af
        inc     a
        djnz    story_scroll_line
        ret

part_copying:
; As LDIR for 32, 16 or 8 bytes, but faster. They take that many from BC.
copy_32:
        .rept   16
        ldi
        .endr
copy_16:
        .rept   8
        ldi
        .endr
copy_8:
        .rept   8
        ldi
        .endr
        ret

empty_string:   .byte   0
