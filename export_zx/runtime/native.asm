; The ways between bytecode and the Z80 code that the exporter makes of it: see export_zx/native.hpp.
;
; That code keeps all values on the Z80's stack, the top one too. It lies in the first pages, which never move, so
; while it runs code_page may name any of them. For a caller in it, a callee is given native_caller in the high byte
; of the handle.

native_caller   = 1

op_jump_native:
        push    hl
        operand h, l
        push    hl
; Returns to Z80 code.
native_resume:
        ld      hl,page_table
        ld      (code_page),hl
        ld      a,basic_rom
        ld      (code_bank),a
        select_bank
        ret

; These two are called, and a far address of bytecode follows.
native_exit:
        pop     bc
        jp      jump_far
native_call:
        pop     bc
        ld      d,native_caller
        jp      call_far

; The number of a text follows the call.
native_fault:
        pop     bc
        jp      op_fault

native_leave:
        pop     hl
        dec     h
        ret     z
        inc     h
        jp      op_leave
