; Turns texts and numbers into letters in line_buffer.
;
; Throughout, DE is where the next letter goes and B counts down to the end of the line, where the story wraps and
; a label or a prompt is cut. These routines clobber AF, C and HL.

line_feed       = 10
number_mark     = 0x10
text_mark       = 0x18

        variable line_buffer, text_columns+2
        variable line_wraps, 1
        variable phrase_end, 2          ; the stack above the arguments
        variable digits, 7

; Reads the count of arguments from the instruction. The text has been pushed above them.
; Clobbers: AF, HL
phrase_begin:
        ld      a,(bc)
        inc     bc
        add     a,2
        add     a,a
        ld      l,a
        ld      h,0
        add     hl,sp
        ld      (phrase_end),hl
        ret

; Prints text HL with the arguments that phrase_begin has found. It changes the choice of bank.
phrase_print:
        ld      a,h                     ; rpgdb-zx listens here, to tell a phrase from a text within it
        or      l
        ret     z
text_print:
        push    de
        look_up game_texts
        pop     de
        call    stream_open
text_code:
        call    stream_byte
        or      a
        ret     z
        call    code_print
        jr      text_code

; Prints what the code in A stands for: two other codes, or, if its first half is 0, itself.
code_print:
        ld      l,a
        ld      h,pairs >> 8
        ld      a,(hl)
        or      a
        jr      z,code_is_single
        push    hl
        call    code_print
        pop     hl
        inc     h
        ld      a,(hl)
        jp      code_print
code_is_single:
        ld      a,l
        cp      ' '
        jr      c,control_print
; Prints the letter in A.
letter_put:
        ld      (de),a
        inc     de
        dec     b
        ret     nz
        ld      a,(line_wraps)
        or      a
        jp      nz,story_wrap
        dec     de
        inc     b
        ret

control_print:
        cp      line_feed
        jr      nz,argument_print
        ld      a,(line_wraps)
        or      a
        ld      a,' '
        jr      z,letter_put
line_fed:
        call    story_end
        jp      story_begin

argument_print:
        ld      c,a
        and     7
        add     a,a
        cpl
        push    de
        ld      e,a
        ld      d,0xFF
        ld      hl,(phrase_end)
        add     hl,de
        pop     de
        ld      a,(hl)
        dec     hl
        ld      l,(hl)
        ld      h,a
        bit     3,c
        jr      z,number_print
        or      l
        ret     z
        push    hl
        ld      hl,(stream_at)
        ex      (sp),hl
        push    hl
        ld      hl,(stream_block)
        ex      (sp),hl
        call    text_print
        pop     hl
        ld      (stream_block),hl
        pop     hl
        ld      (stream_at),hl
        jp      stream_resume

; Prints HL in decimal; NULL prints as nothing.
number_print:
        bit     7,h
        jr      z,number_unsigned
        call    negate
        bit     7,h
        ret     nz
        push    hl
        ld      a,'-'
        call    letter_put
        pop     hl
number_unsigned:
        push    de
        ld      de,digits
        push    bc
        ld      a,h
        or      a
        jr      z,number_hundreds
        ld      bc,-10000
        call    digit_take
        ld      bc,-1000
        call    digit_take
number_hundreds:
        ld      bc,-100
        call    digit_take
        ld      c,-10
        call    digit_take
        pop     bc
        ld      a,l
        add     a,'0'
        ex      de,hl
        ld      (hl),a
        inc     hl
        ld      (hl),0
        pop     de
        ld      hl,digits
; Prints the letters at HL, up to a 0.
string_print:
        ld      a,(hl)
        or      a
        ret     z
        inc     hl
        push    hl
        call    letter_put
        pop     hl
        jr      string_print

; Takes the power of ten -BC from HL as often as it goes, and appends that digit at DE unless it is a leading 0.
digit_take:
        ld      a,'0' - 1
digit_count:
        inc     a
        add     hl,bc
        jr      c,digit_count
        sbc     hl,bc
        ld      (de),a
        cp      '0'
        jr      nz,digit_keep
        ld      a,e
        cp      digits & 0xFF
        ret     z
digit_keep:
        inc     de
        ret
