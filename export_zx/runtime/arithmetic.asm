; Opcodes of arithmetic and dice.

; Carry if the first pair of registers is less than the second, as signed numbers. Clobbers A.
        .macro  compare_less first_upper, first_lower, second_upper, second_lower
        ld      a,\first_lower
        sub     \second_lower
        ld      a,\first_upper
        sbc     a,\second_upper
        rra                             ; the borrow, which is right when the signs agree
        xor     \first_upper
        xor     \second_upper
        rla
        .endm

op_add:
        pop     de
        add     hl,de
        next

op_add_small:
        ld      a,(bc)
        inc     bc
        ld      e,a
        rla
        sbc     a,a
        ld      d,a
        add     hl,de
        next

op_subtract:
        ex      de,hl
        pop     hl
        or      a
        sbc     hl,de
        next

op_negate:
        call    negate
        next

; HL = -HL; for `magnitude`, only if it is negative. Clobbers AF.
magnitude:
        bit     7,h
        ret     z
negate:
        xor     a
        sub     l
        ld      l,a
        sbc     a,a
        sub     h
        ld      h,a
        ret

; It takes a turn for each bit of y, so a negative y first gives its sign to x.
op_multiply:
        pop     de
        bit     7,h
        jr      z,multiply_positive
        call    negate
        ex      de,hl
        call    negate
        ex      de,hl
multiply_positive:
        push    bc
        ld      b,h
        ld      c,l
        ld      hl,0
multiply_bit:
        srl     b
        rr      c
        jr      nc,multiply_shift
        add     hl,de
multiply_shift:
        sla     e
        rl      d
        ld      a,b
        or      c
        jr      nz,multiply_bit
        pop     bc
        next

op_divide:
        pop     de
        ld      a,h
        xor     d
        push    af
        call    divide_magnitudes
        ex      de,hl
        jr      divide_sign

op_remainder:
        pop     de
        ld      a,d
        or      a
        push    af
        call    divide_magnitudes
divide_sign:
        pop     af
        call    m,negate
        next

; In:       DE = dividend, HL = divisor; their signs are ignored
; Out:      DE = quotient, HL = remainder
; Clobbers: AF
divide_magnitudes:
        push    bc
        call    magnitude
        ex      de,hl
        call    magnitude
        ld      a,h
        ld      c,l
        ld      b,16
        or      a
        jr      nz,divide_start
        ld      a,l                     ; a dividend of one byte needs half the turns
        ld      bc,8 * 256
divide_start:
        ld      hl,0
divide_bit:
        sla     c
        rla
        adc     hl,hl
        sbc     hl,de
        inc     c
        jr      nc,divide_fits
        add     hl,de
        dec     c
divide_fits:
        djnz    divide_bit
        ld      d,a
        ld      e,c
        pop     bc
        ret

op_minimum:
        pop     de
        compare_less d, e, h, l
        jr      nc,extreme_found
        ex      de,hl
extreme_found:
        next

op_maximum:
        pop     de
        compare_less h, l, d, e
        jr      nc,extreme_found
        ex      de,hl
        next

op_equal:
        pop     de
        or      a
        sbc     hl,de
op_is_zero:
        ld      a,h
        or      l
        ld      hl,0
        jr      nz,zero_tested
        inc     l
zero_tested:
        next

op_less:
        pop     de
        compare_less d, e, h, l
        ld      hl,0
        rl      l
        next

        variable roll_sides, 2

op_roll:
        ld      (roll_sides),hl
        pop     de
        push    bc
        ld      hl,0
roll_next:
        dec     de
        bit     7,d
        jr      nz,roll_done
        push    de
        push    hl
        call    roll_die
        pop     hl
        add     hl,de
        pop     de
        jr      roll_next
roll_done:
        pop     bc
        next

; As image::roll_die.
; Out:      DE = 1 to roll_sides
; Clobbers: AF, BC, HL
roll_die:
        call    generator_step
        add     hl,de
        ld      b,h
        ld      c,l
        ld      de,(roll_sides)
        ld      hl,0
        ld      a,16
        inc     d
        dec     d
        jr      nz,roll_bit
        ld      d,e                     ; sides of one byte need half the turns
        ld      e,h
        rrca
roll_bit:                               ; DE:HL = DE * BC
        add     hl,hl
        rl      e
        rl      d
        jr      nc,roll_bit_done
        add     hl,bc
        jr      nc,roll_bit_done
        inc     de
roll_bit_done:
        dec     a
        jp      nz,roll_bit
        inc     de
        ret

        .macro  xor_into target, source
        ld      a,\source
        xor     \target
        ld      \target,a
        .endm

; Out:      DE:HL = the generator's new state
; Clobbers: AF, BC
generator_step:
        ld      hl,(generator)
        ld      de,(generator + 2)
        xor_into d, e                   ; << 8
        xor_into e, h
        xor_into h, l
        ld      b,d                     ; >> 9
        ld      c,e
        srl     b
        rr      c
        rra
        xor     l
        ld      l,a
        xor_into h, c
        xor_into e, b
        ld      a,h                     ; << 23
        rra
        ld      b,l
        rr      b
        ld      c,0
        rr      c
        xor_into d, b
        xor_into e, c
        ld      (generator),hl
        ld      (generator + 2),de
        ret
