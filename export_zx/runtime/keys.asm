; The keyboard. Each interrupt queues the keys that have gone down, so a tap counts however busy the game is.
; A key is its small letter, digit, space or line feed; with Caps Shift, a digit is 32 less.
; So the cursor keys are key_left to key_right, and a joystick gives those and key_fire.

key_enter       = 10
key_delete      = '0' - 32
key_left        = '5' - 32
key_down        = '6' - 32
key_up          = '7' - 32
key_right       = '8' - 32
key_fire        = '9' - 32
kempston_port   = 0x1F
frames_a_second = 50
key_queue_size  = 32
repeat_delay    = 18                    ; frames
repeat_period   = 8
bounce_time     = 35000                 ; T-states

; What a key is wanted for. rpgdb-zx reads it too. Up to awaiting_line, the view is animated; up to awaiting_restart,
; the keys of a joystick are not digits.
awaiting_command = 1
awaiting_pick   = 2
awaiting_number = 3
awaiting_line   = 4
awaiting_more   = 5
awaiting_restart = 6
awaiting_slot   = 7
awaiting_start  = 8
awaiting_disk   = 9
awaiting_reset  = 10

        variable awaiting, 1
        variable key_queue, key_queue_size
        variable keys_queued, 1         ; both count modulo key_queue_size
        variable keys_taken, 1
        variable keys_changed, 1
        variable held_key, 1
        variable held_unshifted, 1
        variable repeat_timer, 1
        variable interrupted_sp, 2
        variable frames, 1              ; modulo 256
        variable clock, 1               ; frames that no tick has yet stood for
        variable joystick, 1            ; 1 Kempston, 2 Sinclair, 3 cursor; anything else for none

; In:       A = the key that left the title screen
joystick_choose:
        sub     '0'
        ld      (joystick),a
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
        ld      hl,frames
        inc     (hl)
        inc     hl                      ; clock
        inc     (hl)
        jr      nz,clock_counted
        dec     (hl)
clock_counted:
        call    keys_scan
        pop     hl
        pop     de
        pop     bc
        pop     af
        ld      sp,(interrupted_sp)
        ei
        ret

; For a caller that may come back sooner than the next frame: after a change, it waits for the key to stop bouncing.
; Clobbers: AF, BC, DE, HL
keys_scan_settled:
        xor     a
        ld      (keys_changed),a
        call    keys_scan
        ld      a,(keys_changed)
        or      a
        ret     z
        ld      bc,bounce_time / 13 / 256
keys_settle:
        djnz    keys_settle
        dec     c
        jr      nz,keys_settle
        ret

; Clobbers: AF, BC, DE, HL
keys_scan:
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
        ld      a,(joystick)            ; without a Kempston interface, its port gives junk
        dec     a
        ret     nz
        in      a,(kempston_port)
        and     0x1F
        cp      (hl)
        ret     z

; In:       HL = an entry of key_rows, A = the keys of it that are down now
; Clobbers: AF
key_row_changed:
        push    bc
        push    hl
        ld      c,a
        xor     (hl)
        ld      (keys_changed),a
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
; Out:      A = key; in place of a command, 0 for a second of real time
; Clobbers: F, HL; BC, DE and the choice of bank too, if the view is animated
key_wait:
        ld      (awaiting),a
key_poll:
        call    key_is_queued
        jr      nz,key_take
        ld      a,(awaiting)
        dec     a
        jr      nz,key_idle
        ld      a,(game_is_real_time)
        or      a
        jr      z,key_repeat
clock_read:
        ld      hl,clock
        di
        ld      a,(hl)
        sub     frames_a_second
        jr      c,clock_waits
        ld      (hl),a
        ei
        xor     a
        ret
clock_waits:
        ei
key_repeat:
        ld      hl,repeat_timer
        ld      a,(hl)
        or      a
        jr      nz,key_idle
        ld      a,(held_key)
        or      a
        jr      z,key_idle
        ld      (hl),repeat_period
        jr      key_translate
key_idle:
        call    note_play
        jr      nz,key_poll
        ld      a,(awaiting)
        cp      awaiting_line + 1
        call    c,view_animate
        halt
        jr      key_poll
key_take:
        inc     a
        and     key_queue_size - 1
        ld      (keys_taken),a
        call    notes_drop
        ld      hl,key_queue
        call    add_a
        ld      a,(awaiting)
        dec     a
        ld      a,(hl)
        jr      z,key_translate
        ld      hl,held_key
        ld      (hl),0
        ld      hl,clock                ; it stands still in a menu
        ld      (hl),0
key_translate:
        push    bc
        ld      c,a
        ld      a,(awaiting)
        cp      awaiting_line
        jr      z,key_translated
        cp      awaiting_restart + 1
        jr      nc,key_translated
        ld      hl,sinclair_keys
        ld      a,(joystick)
        sub     2
        jr      z,key_of_joystick
        ld      hl,cursor_keys
        dec     a
        jr      nz,key_translated
key_of_joystick:
        ld      a,c
        ld      b,5
key_compare:
        cp      (hl)
        inc     hl
        jr      z,key_is_joystick
        djnz    key_compare
        jr      key_translated
key_is_joystick:
        ld      a,key_fire + 1
        sub     b
        ld      c,a
key_translated:
        ld      a,c
        pop     bc
        ret

; Left, down, up, right and fire.
sinclair_keys:  .ascii  "68970"
cursor_keys:    .ascii  "56780"

; A = the row of `verbs` for the key in A; Z if there is none. Clobbers HL.
verb_of_key:
        ld      hl,game_verbs
        call    add_a
        ld      a,(hl)
        or      a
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
; Z if it confirms.
key_is_enter:
        cp      key_enter
        ret     z
        cp      key_fire
        ret

; For each half-row of the keyboard, and the Kempston port: which keys were down last time, then the keys.
; The shifts are 0.
key_rows:
        .byte   0, 0, 'z', 'x', 'c', 'v'
        .byte   0, 'a', 's', 'd', 'f', 'g'
        .byte   0, 'q', 'w', 'e', 'r', 't'
        .byte   0, '1', '2', '3', '4', '5'
        .byte   0, '0', '9', '8', '7', '6'
        .byte   0, 'p', 'o', 'i', 'u', 'y'
        .byte   0, key_enter, 'l', 'k', 'j', 'h'
        .byte   0, ' ', 0, 'm', 'n', 'b'
        .byte   0, key_right, key_left, key_down, key_up, key_fire
