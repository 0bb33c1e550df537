; Labels. A frame only lists them, so that they neither delay the view nor show before a CLEAR drops them.
;
; Rules draw them all in every frame, and few change. So each is compared with the one that the last frame had in its
; place in the list, and only those that differ are spelt; of those, only the letters that differ are painted.
; An entry is a count, with bit 7 set if it is new, and so many words: text, arguments, width, column, line.

label_list_size = 470
longest_label   = 25
label_line_size = text_columns + 1
label_place_size = 6

        variable label_list, label_list_size
        variable label_next, 2
        variable label_last_end, 2      ; of the last frame's list; 0 if the list does not tell what the screen shows
        variable labels_moved, 1        ; not 0 if any has another place than in the last frame
        variable labels_painted, 1      ; not 0 if the list has overflowed in this frame
        variable lines_touched, 1       ; a bit for each line modulo 8
        variable label_line, 1
        variable label_column, 1
        slow_variable label_margin, 1
        slow_variable label_letters, label_lines*label_line_size        ; 0 where the backdrop still shows

; Clobbers: AF, BC, DE, HL
labels_forget:
        ld      hl,label_letters
        ld      bc,label_lines * label_line_size
        xor     a
        call    fill
        ld      h,a
        ld      l,a
        ld      (label_last_end),hl
        ret

op_draw_label:
        ex      de,hl
label_has_room:
        ld      hl,(label_next)
        ld      a,l
        sub     (label_list + label_list_size - longest_label) & 0xFF
        ld      a,h
        sbc     a,(label_list + label_list_size - longest_label) >> 8
        jr      nc,label_overflows
        ld      a,(bc)
        inc     bc
        add     a,4
        ld      ixl,a
        cp      (hl)
        jr      nz,label_is_other
label_word:                             ; DE = the next word of the stack, IXL = how many are left
        inc     hl
        ld      a,e
        cp      (hl)
        inc     hl
        jr      nz,label_differs
        ld      a,d
        cp      (hl)
        jr      nz,label_differs
label_word_done:
        pop     de
        dec     ixl
        jp      nz,label_word
        inc     hl
        ld      (label_next),hl
        ex      de,hl
        next
label_is_other:
        ld      (labels_moved),a
        ld      (hl),a
        jr      label_word
label_differs:
        ld      (hl),d
        dec     hl
        ld      (hl),e
        inc     hl
        ex      de,hl
        ld      hl,(label_next)
        set     7,(hl)
        ex      de,hl
        ld      a,ixl
        cp      label_place_size / 2 + 1
        jr      nc,label_word_done
        ld      (labels_moved),a
        jr      label_word_done
label_overflows:
        push    bc
        push    de
        ld      a,1
        ld      (labels_moved),a
        ld      (labels_painted),a
        call    labels_paint
        pop     de
        pop     bc
        restore_code
        jr      label_has_room

; Paints what is new in the list, and what later labels may have on the same lines. Then the list starts again.
; Clobbers: AF, BC, DE, HL, and the choice of bank
labels_paint:
        call    screen_settle
        ld      a,(labels_moved)
        add     a,0xFF
        sbc     a,a
        ld      (lines_touched),a
        ld      hl,label_list
label_next_entry:
        ld      de,(label_next)
        ld      a,l
        cp      e
        jr      nz,label_entry
        ld      a,h
        cp      d
        jr      nz,label_entry
labels_restart:
        ld      hl,label_list
        ld      (label_next),hl
        ret
label_entry:
        ld      c,(hl)
        res     7,(hl)
        push    hl
        ld      a,(hl)
        add     a,a
        dec     a
        call    add_a
        ld      a,(hl)                  ; the line
        inc     hl
        inc     hl
        ex      (sp),hl
        and     7
        ld      e,a
        ld      d,bit_masks >> 8
        ld      a,(de)
        ld      b,a
        ld      a,(lines_touched)
        ld      e,a
        and     b
        jr      nz,label_is_due
        bit     7,c
        jr      z,label_entry_done
label_is_due:
        ld      a,e
        or      b
        ld      (lines_touched),a
        inc     hl
        ld      e,(hl)
        inc     hl
        ld      d,(hl)
        pop     hl
        push    hl
        ld      bc,-label_place_size
        add     hl,bc
        ld      (phrase_end),hl
        push    de
        call    label_place
        pop     hl
        call    c,label_draw
label_entry_done:
        pop     hl
        jr      label_next_entry

; Reads the label's place at HL, and cuts its width at the screen's edge.
; Out:      carry if there is anything to draw; A = width
label_place:
        ld      e,(hl)                  ; width
        inc     hl
        ld      d,(hl)
        inc     hl
        ld      c,(hl)                  ; column
        inc     hl
        ld      a,(hl)
        inc     hl
        ld      b,(hl)                  ; line
        inc     hl
        or      (hl)
        ret     nz
        ld      a,b
        ld      (label_line),a
        cp      label_lines
        ret     nc
        ld      a,c
        ld      (label_column),a
        sub     text_columns
        ret     nc
        neg
        ld      c,a
        ld      a,d
        or      a
        ret     m
        jr      nz,label_is_cut
        or      e
        ret     z
        cp      c
        jr      c,label_fits
label_is_cut:
        ld      a,c
label_fits:
        scf
        ret

; In:       HL = text, A = width
label_draw:
        push    af
        call    prompt_begin
        ld      b,a
        inc     b
        call    phrase_print
        ld      a,' '
label_pad:
        ld      (de),a
        inc     de
        djnz    label_pad

        ld      a,(label_line)
        ld      b,a
        inc     b
        ld      hl,label_letters - label_line_size
        ld      de,label_line_size
label_seek:
        add     hl,de
        djnz    label_seek
        ld      (label_row + 1),hl
        ld      a,(label_column)
        ld      c,a
        add     hl,bc
        ld      de,line_buffer
        pop     af
        ld      b,a
label_letter:
        ld      a,(de)
        cp      (hl)
        jr      nz,label_change
        inc     de
        inc     hl
        inc     c
        djnz    label_letter
        ret
label_change:                           ; a stretch of letters that differ, from column C
        ld      a,c
        add     a,a
        add     a,c
        inc     a
        rra
        srl     a
        ld      (label_first + 1),a     ; (2 + 6 * column) / 8
label_change_letter:
        ld      a,(de)
        cp      (hl)
        jr      z,label_changed
        ld      (hl),a
        inc     de
        inc     hl
        inc     c
        djnz    label_change_letter
label_changed:
        push    bc
        push    de
        push    hl
        ld      a,c
        call    byte_after
        ld      ixl,a
        ld      a,(label_line)
        ld      b,a
label_first:
        ld      c,0
label_row:
        ld      hl,0
        call    bytes_paint
        pop     hl
        pop     de
        pop     bc
        inc     b
        djnz    label_letter
        ret
