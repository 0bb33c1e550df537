; While bytecode runs, BC is its program counter, HL the top of its stack, and the rest of that stack is the Z80's.

; Runs the next opcode: 29 T-states, and 10 for the JP in the table.
        .macro  next
        ld      a,(bc)
        inc     bc
        ld      ixl,a
        jp      (ix)
        .endm

; Reads a word of the instruction. Clobbers A, and keeps the flags.
        .macro  operand upper, lower
        ld      a,(bc)
        inc     bc
        ld      \lower,a
        ld      a,(bc)
        inc     bc
        ld      \upper,a
        .endm

; HL = the word at HL. Clobbers A.
        .macro  fetch_word
        ld      a,(hl)
        inc     hl
        ld      h,(hl)
        ld      l,a
        .endm

; A:HL = the far address at HL, which is moved on by `pointer`: L within 256 bytes, or else HL. Clobbers DE.
        .macro  fetch_far pointer
        ld      e,(hl)
        inc     \pointer
        ld      d,(hl)
        inc     \pointer
        ld      a,(hl)
        ex      de,hl
        .endm

; Writes A to the paging port.
        .macro  select_bank
        exx
        out     (c),a
        exx
        .endm

; Brings the running code's bank back, after a look at another page.
        .macro  restore_code
        ld      a,(code_bank)
        select_bank
        .endm

; A:HL += the far address that is stored at `base`. Clobbers DE.
        .macro  add_far base
        ld      de,(\base)
        add     hl,de
        ld      e,a
        ld      a,(\base + 2)
        adc     a,e
        .endm

; Maps an entry of a directory, which has a far address in each four bytes.
; In:       HL = its number
; Out:      HL = where it is
; Clobbers: AF, DE
        .macro  map_entry directory
        xor     a
        add     hl,hl
        rla
        add     hl,hl
        rla
        add_far \directory
        call    far_map
        .endm

; The same, and A:HL = that far address.
        .macro  look_up directory
        map_entry \directory
        fetch_far l
        .endm

; Gives a name to `size` bytes that are zero at boot and take no room on the disk.
        .set    variables_end, variables
        .macro  variable name, size
        .global \name
        .set    \name, variables_end
        .set    variables_end, variables_end + \size
        .endm

        .set    slow_variables_end, slow_variables
        .macro  slow_variable name, size
        .global \name
        .set    \name, slow_variables_end
        .set    slow_variables_end, slow_variables_end + \size
        .endm
