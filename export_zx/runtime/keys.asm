; The keyboard. Each interrupt queues the keys that have gone down, so a tap counts however busy the game is.
; A key is its small letter, digit, space or line feed; with Caps Shift, a digit is 32 less.

key_enter       = 10
key_delete      = '0' - 32
key_queue_size  = 32
repeat_delay    = 18                    ; frames
repeat_period   = 8

; What a key is wanted for. rpgdb-zx reads it too.
awaiting_command = 1
awaiting_pick   = 2
awaiting_number = 3
awaiting_more   = 4
awaiting_start  = 5
awaiting_restart = 6
awaiting_disk   = 7
awaiting_reset  = 8

        variable awaiting, 1
        variable key_queue, key_queue_size
        variable keys_queued, 1         ; both count modulo key_queue_size
        variable keys_taken, 1
        variable held_key, 1
        variable held_unshifted, 1
        variable repeat_timer, 1
        variable interrupted_sp, 2

keys_start:
        ld      hl,vector_table
        ld      bc,257
        ld      a,vector >> 8
        call    fill
        ld      a,0xC3                  ; JP
        ld      (vector),a
        ld      hl,interrupt
        ld      (vector + 1),hl
        ld      a,vector_table >> 8
        ld      i,a
        im      2
        ei
        ret

; It has its own stack, so that code which moves data through SP loses only the two bytes below it.
interrupt:
        ld      (interrupted_sp),sp
        ld      sp,interrupt_stack
        push    af
        push    bc
        push    de
        push    hl
        ld      hl,repeat_timer
        ld      a,(hl)
        sub     1
        adc     a,0
        ld      (hl),a
        ld      hl,key_rows
        ld      de,6
        ld      bc,0xFE00 + ula_port
key_row:
        in      a,(c)
        cpl
        and     0x1F
        cp      (hl)
        call    nz,key_row_changed
        add     hl,de
        rlc     b
        jr      c,key_row
        pop     hl
        pop     de
        pop     bc
        pop     af
        ld      sp,(interrupted_sp)
        ei
        ret

; In:       HL = an entry of key_rows, A = the keys of it that are down now
; Clobbers: AF
key_row_changed:
        push    bc
        push    hl
        ld      c,a
        xor     (hl)
        ld      b,a
        ld      (hl),c
key_of_row:
        inc     hl
        srl     b
        call    c,key_changed
        srl     c
        ld      a,b
        or      a
        jr      nz,key_of_row
        pop     hl
        pop     bc
        ret

; In:       (HL) = the key, bit 0 of C = whether it is down
; Clobbers: AF
key_changed:
        ld      a,(hl)
        or      a
        ret     z
        bit     0,c
        jr      nz,key_pressed
        ld      a,(held_unshifted)
        sub     (hl)
        ret     nz
        ld      (held_key),a
        ret
key_pressed:
        push    hl
        ld      (held_unshifted),a
        ld      hl,key_rows
        bit     0,(hl)
        jr      z,key_known
        cp      '0'
        jr      c,key_known
        cp      '9' + 1
        jr      nc,key_known
        sub     32
key_known:
        ld      (held_key),a
        ld      a,repeat_delay
        ld      (repeat_timer),a
        ld      a,(keys_queued)
        inc     a
        and     key_queue_size - 1
        ld      hl,keys_taken
        cp      (hl)
        jr      z,key_done
        ld      (keys_queued),a
        ld      hl,key_queue
        call    add_a
        ld      a,(held_key)
        ld      (hl),a
key_done:
        pop     hl
        ret

; Out:      NZ if a key is waiting; A = keys_taken
; Clobbers: HL
key_is_queued:
        ld      a,(keys_taken)
        ld      hl,keys_queued
        cp      (hl)
        ret

; Only a command repeats, and a repeat is never queued: the party stops when the key is let go.
; In:       A = what the key is for
; Out:      A = key
; Clobbers: F, HL
key_wait:
        ld      (awaiting),a
key_poll:
        call    key_is_queued
        jr      nz,key_take
        ld      a,(awaiting)
        dec     a
        ld      hl,repeat_timer
        or      (hl)
        jr      nz,key_idle
        ld      a,(held_key)
        or      a
        jr      z,key_idle
        ld      (hl),repeat_period
        ret
key_idle:
        halt
        jr      key_poll
key_take:
        inc     a
        and     key_queue_size - 1
        ld      (keys_taken),a
        ld      hl,key_queue
        call    add_a
        ld      a,(awaiting)
        dec     a
        ld      a,(hl)
        ret     z
        ld      hl,held_key
        ld      (hl),0
        ret

; Puts the last key back. Clobbers AF.
key_untake:
        ld      a,(keys_taken)
        dec     a
        and     key_queue_size - 1
        ld      (keys_taken),a
        ret

; Z if the key in A asks for more.
key_is_more:
        cp      ' '
        ret     z
        cp      key_enter
        ret

; For each half-row of the keyboard: which of its keys were down last time, then the keys. The shifts are 0.
key_rows:
        .byte   0, 0, 'z', 'x', 'c', 'v'
        .byte   0, 'a', 's', 'd', 'f', 'g'
        .byte   0, 'q', 'w', 'e', 'r', 't'
        .byte   0, '1', '2', '3', '4', '5'
        .byte   0, '0', '9', '8', '7', '6'
        .byte   0, 'p', 'o', 'i', 'u', 'y'
        .byte   0, key_enter, 'l', 'k', 'j', 'h'
        .byte   0, ' ', 0, 'm', 'n', 'b'
