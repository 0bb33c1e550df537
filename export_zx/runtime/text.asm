; Turns texts and numbers into letters in line_buffer.
;
; Throughout, DE is where the next letter goes and B counts down to the end of the line, where the story wraps and
; a label or a prompt is cut. These routines clobber AF, C and HL.
;
; A text is symbols in a canonical Huffman code, up to the one for letter 0. Symbols are numbered in the order of
; their codes; for each length from 1, code_counts has how many there are, and code_ends the number after the last.
; A symbol stands for two others, or, if its first half is 255, for the letter in its second half. The game's RAM has
; a page of first halves, and then one of second halves.
; The directory leads to groups of texts. A group begins with a word for each: how far on from the group it starts.

line_feed       = 10
number_mark     = 0x10
text_mark       = 0x18
shortest_code   = 5
text_group      = 16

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
        ld      a,l
        and     text_group - 1
        add     a,a
        ld      c,a
        .rept   4
        srl     h
        rr      l
        .endr
        look_up game_texts
        push    af
        push    hl
        ld      e,c
        ld      d,0
        add     hl,de
        adc     a,d
        call    far_map
        ld      e,(hl)
        inc     l
        ld      d,(hl)
        pop     hl
        pop     af
        add     hl,de
        adc     a,0
        pop     de
        call    stream_open
        ld      c,0x80                  ; the rest of a byte, then a 1
        jr      text_symbol
symbol_is_pair:
        push    af                      ; the second half waits, with NZ
        dec     l
symbol_print:                           ; L = symbol
        .byte   0x26                    ; LD H,n
game_second_halves: .space 1
        ld      a,(hl)
        dec     h
        ld      l,(hl)
        inc     l
        jr      nz,symbol_is_pair
        cp      ' '
        jr      c,symbol_is_control
letter_decoded:
        ld      (de),a
        inc     de
        dec     b
        jr      z,symbol_fills_line
symbol_printed:
        pop     af
        ld      l,a
        jp      nz,symbol_print
text_symbol:
        xor     a
        push    af                      ; Z lies under the halves that wait
        .rept   shortest_code - 1
        sla     c
        call    z,text_refill
        rla
        .endr
        ld      hl,code_counts + shortest_code - 2
text_bit:
        sla     c
        call    z,text_refill
        rla
        inc     l
        sub     (hl)
        jp      nc,text_bit
        inc     h
        add     a,(hl)
        ld      l,a
        jp      symbol_print
symbol_fills_line:
        push    bc
        call    line_is_full
symbol_resume:
        pop     hl
        ld      c,l
        jr      symbol_printed
symbol_is_control:
        or      a
        jr      z,text_ended
        push    bc
        call    control_print
        jr      symbol_resume
text_ended:                             ; letter 0 is the last of its symbol, so no half waits
        pop     af
        ret

; Takes the stream's next byte into C, and its first bit into the carry, whose place at the end a 1 takes.
text_refill:
        ex      af,af'
        .byte   0x3A                    ; LD A,(nn)
stream_at:      .space  2               ; see pool.asm
        ld      c,a
        ld      a,(stream_at)
        inc     a
        ld      (stream_at),a
        jr      z,text_next_block
        ex      af,af'
        rl      c
        ret
text_next_block:
        ex      af,af'
        rl      c
        push    af
        push    hl
        call    stream_next_block
        pop     hl
        pop     af
        ret

; Prints the letter in A.
letter_put:
        ld      (de),a
        inc     de
        dec     b
        ret     nz
line_is_full:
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
