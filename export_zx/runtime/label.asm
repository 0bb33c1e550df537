; Labels. Rules draw them all in every frame, and few change, so there are two ways to save the work: a label that is
; the same as the last one on its line is not spelt, and a letter that is already there is not painted.

label_record_size = 16                  ; a line's part of label_cache: a length, then that much of the stack

        variable label_letters, label_lines*text_columns        ; 0 where the backdrop still shows
        variable label_line, 1
        variable label_column, 1
        variable label_width, 1

labels_reset:
        xor     a
        ld      hl,label_cache
        ld      bc,256
        call    fill
        ld      hl,label_letters
        ld      bc,label_lines * text_columns
        jp      fill

; The record is the stack's bytes from the text to the column's low byte. A line outside the labels may be taken for
; another one here, but then nothing is drawn, which is right for it.
op_draw_label:
        push    hl
        ld      a,(bc)
        push    bc
        add     a,a
        add     a,5
        ld      c,a
        ld      b,0
        ld      hl,3
        add     hl,sp
        add     hl,bc
        ld      a,(hl)                  ; the line
        .rept   4
        add     a,a
        .endr
        ld      e,a
        ld      d,label_cache >> 8
        ld      a,(de)
        cp      c
        jr      nz,label_is_new
        sbc     hl,bc
        dec     hl
label_compare:
        inc     e
        ld      a,(de)
        cpi
        jr      nz,label_is_new
        jp      pe,label_compare
        pop     bc
        inc     bc
        ld      de,3
        add     hl,de
        ld      sp,hl
        pop     hl
        next
label_is_new:
        pop     bc
        call    phrase_begin
        push    bc
        call    label_place
        call    c,label_record
        call    c,label_draw
        pop     bc
        ld      sp,(phrase_end)
        .rept   4
        pop     hl
        .endr
        restore_code
        next

; Takes the label's place from the stack, and cuts its width at the screen's edge.
; Out:      carry if there is anything to draw
label_place:
        ld      hl,(phrase_end)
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
        ld      (label_width),a
        scf
        ret

; Makes the label the record of line B, or leaves the line without one if it has too many arguments.
; Out:      carry
label_record:
        ld      a,b
        .rept   4
        add     a,a
        .endr
        ld      e,a
        ld      d,label_cache >> 8
        xor     a
        ld      (de),a
        ld      b,a
        ld      hl,4                    ; past this call and the program counter
        add     hl,sp
        ld      a,(phrase_end)
        sub     l
        add     a,3
        cp      label_record_size
        ccf
        ret     c
        ld      c,a
        ld      (de),a
        inc     e
        ldir
        scf
        ret

label_draw:
        ld      hl,4
        add     hl,sp
        fetch_word
        call    prompt_begin
        ld      a,(label_width)
        ld      b,a
        inc     b
        call    phrase_print
        ld      a,' '
label_pad:
        ld      (de),a
        inc     de
        djnz    label_pad

        ld      a,(label_line)
        ld      l,a
        add     a,a
        add     a,a
        add     a,l
        add     a,l
        add     a,l
        ld      e,a
        ld      d,b
        add     a,a
        ld      l,a
        ld      h,b
        add     hl,de
        add     hl,hl                   ; line * 42
        ld      de,label_letters
        add     hl,de
        ld      a,(label_column)
        ld      c,a
        add     hl,bc
        ld      de,line_buffer
        ld      a,(label_width)
        ld      b,a
label_letter:
        ld      a,(de)
        cp      (hl)
        call    nz,label_repaint
        inc     de
        inc     hl
        inc     c
        djnz    label_letter
        ret

; In:       A = letter, C = column, HL = its byte of label_letters
label_repaint:
        ld      (hl),a
        push    bc
        push    de
        push    hl
        ld      e,a
        ld      a,(label_line)
        ld      b,a
        call    letter_replace
        pop     hl
        pop     de
        pop     bc
        ret
