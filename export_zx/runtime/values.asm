; Opcodes of the stack and of memory. dbms/image/opcodes.def says what each one does.

op_push_byte:
        push    hl
        ld      a,(bc)
        inc     bc
        ld      l,a
        ld      h,0
        next

op_push_word:
        push    hl
        operand h, l
        next

op_dup:
        push    hl
        next

op_drop:
        pop     hl
        next

op_swap:
        ex      (sp),hl
        next

op_load_byte:
        push    hl
        operand h, l
        ld      l,(hl)
        ld      h,0
        next

op_load_word:
        push    hl
        operand h, l
        fetch_word
        next

op_store_byte:
        operand d, e
        ld      a,l
        ld      (de),a
        pop     hl
        next

op_store_word:
        operand d, e
        ex      de,hl
        ld      (hl),e
        inc     hl
        ld      (hl),d
        pop     hl
        next

op_field_byte:
        push    hl
        operand h, l
        fetch_word
op_get_byte:
        operand d, e
        add     hl,de
        ld      l,(hl)
        ld      h,0
        next

op_field_word:
        push    hl
        operand h, l
        fetch_word
op_get_word:
        operand d, e
        add     hl,hl
        add     hl,de
        fetch_word
        next

op_set_byte:
        operand d, e
        add     hl,de
        pop     de
        ld      (hl),e
        pop     hl
        next

op_set_word:
        operand d, e
        add     hl,hl
        add     hl,de
        pop     de
        ld      (hl),e
        inc     hl
        ld      (hl),d
        pop     hl
        next

; From a row in HL and the column's address in the instruction: HL = its byte, A = its mask. Clobbers DE.
        .macro  locate_bit
        ld      e,l
        ld      a,l
        .rept   3
        srl     h
        rra
        .endr
        ld      l,a
        ld      a,(bc)
        inc     bc
        add     a,l
        ld      l,a
        ld      a,(bc)
        inc     bc
        adc     a,h
        ld      h,a
        ld      a,e
        and     7
        ld      e,a
        ld      d,bit_masks >> 8
        ld      a,(de)
        .endm

op_get_bit:
        locate_bit
        and     (hl)
        ld      h,0
        ld      l,a
        jr      z,bit_got
        ld      l,1
bit_got:
        next

op_set_bit:
        locate_bit
        pop     de
        rr      e
        ld      e,a
        jr      c,bit_set
        ld      e,0
bit_set:
        cpl
        and     (hl)
        or      e
        ld      (hl),a
        pop     hl
        next

op_far_byte:
        operand d, e
        ld      a,(bc)
        inc     bc
        add     hl,de
        adc     a,0
        call    far_map
        ld      l,(hl)
        ld      h,0
        restore_code
        next

op_far_word:
        ex      de,hl
        operand h, l
        ld      a,(bc)
        inc     bc
        add     hl,de
        adc     a,0
        add     hl,de
        adc     a,0
        call    far_map
        fetch_word
        restore_code
        next
