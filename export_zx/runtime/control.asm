; Opcodes of jumps, calls and faults.
;
; A call keeps its caller on the stack of values: the program counter, and above it the handle of its page.

        variable fuel, 2
        variable has_faulted, 1         ; since the last input

; Goes on after the instruction's last word.
        .macro  pass_word
        inc     bc
        inc     bc
        next
        .endm

; Takes a jump whose distance is at BC.
        .macro  take_jump
        ld      a,(bc)
        inc     bc
        ld      e,a
        ld      a,(bc)
        inc     bc
        ld      h,a
        ld      l,e
        add     hl,bc
        ld      b,h
        ld      c,l
        .endm

op_jump:
        push    hl
; These two end every conditional jump, with the new top of the stack still to be popped.
jump_taken:
        take_jump
        pop     hl
        next

op_jump_if:
        ld      a,h
        or      l
        jr      nz,jump_taken
jump_passed:
        pop     hl
        pass_word

op_jump_unless:
        ld      a,h
        or      l
        jr      z,jump_taken
        pop     hl
        pass_word

op_jump_equal:
        pop     de
        or      a
        sbc     hl,de
        jr      z,jump_taken
        pop     hl
        pass_word

op_jump_unequal:
        pop     de
        or      a
        sbc     hl,de
        jr      nz,jump_taken
        pop     hl
        pass_word

op_jump_less:
        pop     de
        compare_less d, e, h, l
        jr      c,jump_taken
        pop     hl
        pass_word

op_jump_not_less:
        pop     de
        compare_less d, e, h, l
        jr      nc,jump_taken
        pop     hl
        pass_word

op_next_row:
        push    hl
        operand h, l
        ld      a,(bc)
        inc     bc
        cp      (hl)
        jr      nz,row_advance
        ld      a,(bc)
        inc     hl
        cp      (hl)
        dec     hl
        jr      nz,row_advance
        inc     bc
        jp      jump_passed
row_advance:
        inc     bc
        inc     (hl)
        jp      nz,jump_taken
        inc     hl
        inc     (hl)
        jp      jump_taken

; Sets the program counter to the place HL of the page whose handle is DE. Clobbers AF and HL.
        .macro  reach_code
        ld      a,(code_page)
        cp      e
        jr      nz,.Lother_page\@
        ld      a,(code_page + 1)
        cp      d
.Lother_page\@:
        call    nz,code_page_select
        ld      a,(de)
        xor     h
        and     0xF8
        xor     h
        ld      b,a
        ld      c,l
        .endm

op_call:
        push    hl
        ld      de,(code_page)
call_far:
        operand h, l
        ld      a,(bc)
        inc     bc
        push    bc
        push    de
code_reach:                             ; at A:HL, with the top of the stack still to be popped
        page_handle
        reach_code
        pop     hl
        next

op_jump_far:
        push    hl
jump_far:
        operand h, l
        ld      a,(bc)
        jr      code_reach

; Runs the routine at A:HL, and returns when that leaves. Above its caller lies a handle of 0, by which `leave` knows.
; Clobbers: AF, BC, DE, HL
routine_run:
        ld      de,(code_page)
        push    de
        ld      de,0
        push    de
        jr      code_reach
routine_done:
        pop     de
        jr      code_page_select

op_leave:
        ld      a,h
        cp      native_caller
        jr      c,routine_done
        jp      z,native_resume
        ex      de,hl
        pop     hl
        reach_code
        pop     hl
        next

; Brings the running code back after a frame, which may have moved its page to another slot. Clobbers AF and DE.
code_reenter:
        ld      de,(code_page)
        ld      a,(de)
        xor     b
        and     0xF8
        xor     b
        ld      b,a
        restore_code
        ret

; Makes the page whose handle is DE the running one.
; Clobbers: AF, and the slot's bits of HL
code_page_select:
        ld      (code_page),de
        push    de
        call    page_map
        pop     de
        ld      (code_bank),a
        ret

; Runs, with an empty stack, the code whose far address is stored at HL.
code_start:
        ld      sp,stack_top
        call    far_fetch
        page_handle
        call    code_page_select
        ld      b,h
        ld      c,l
        next

op_check_range:
        operand d, e
        compare_less h, l, d, e
        operand d, e
        jr      c,op_fault
        compare_less d, e, h, l
        jr      c,op_fault
        pass_word

op_burn_fuel:
        ld      de,(fuel)
        ld      a,d
        or      e
        jr      z,op_fault
        dec     de
        ld      (fuel),de
        pass_word

op_log:                                 ; never on a disk
op_fault:
        operand h, l
        ld      sp,stack_top
        xor     a
        ld      (frame_reads_beat),a
        call    story_say
fault_said:
        ld      a,(has_checkpoint)
        or      a
        jp      z,op_finish
        call    checkpoint_restore
        ld      hl,has_faulted          ; a second fault would come again for ever
        ld      a,(hl)
        ld      (hl),1
        or      a
        jp      nz,op_finish
        call    refuel
        ld      hl,game_resume
        jp      code_start

; Clobbers: AF, DE
input_given:
        xor     a
        ld      (has_faulted),a
        ld      (beat),a
refuel:
        ld      de,(game_fuel)
        ld      (fuel),de
        ret
