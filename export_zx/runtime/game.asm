; The title screen, and the start of a game.

; Where each row of `messages` lies in the game's RAM. Those that are needed without it are called notice_.
        .irp    name, title, more, back, done, the_end, save, load, saved, loaded, not_saved, no_save, wrong_disk
message_\name: .space 2
        .endr

new_game:
        ld      sp,stack_top
new_game_check:
        call    disk_identify
        push    af
        call    c,disk_complain
        pop     af
        jr      c,new_game_check
        call    screen_blank
        call    cover_load
title:
        ld      a,(game_ram_sectors)
        ld      b,a
        ld      a,ram_file
        ld      hl,ram_base
        call    file_read
        ld      hl,(message_title)
        call    show_notice
        call    seed_by_key
        push    af
        call    joystick_choose

        call    screen_blank
        ld      hl,game_backdrop
        call    screen_unpack
        call    panel_restore
        ld      a,(attributes + 767)    ; the border takes the paper of the last cell
        rrca
        rrca
        rrca
        and     7
        ld      (border),a
        out     (ula_port),a
        call    story_reset
        xor     a
        ld      (has_checkpoint),a
        ld      (screen_form),a
        call    input_given
        call    routes_forget
        pop     af
        call    load_if_asked
        ld      hl,game_start
        jp      code_start

; Writes A to BC bytes from HL. BC is at least 2.
; Clobbers: BC, DE, HL
fill:
        ld      (hl),a
        ld      d,h
        ld      e,l
        inc     de
        dec     bc
        ldir
        ret

; Black on black, so that a screen appears whole: its colours come last.
screen_blank:
        xor     a
        out     (ula_port),a
        ld      hl,attributes
        ld      bc,768
        jr      fill

cover_load:
        ld      a,cover_file
        ld      b,27
        ld      hl,screen
        jp      file_read

; Waits for a key. Unless the export has set the generator, the turns of this loop set it.
; Out:      A = key
seed_by_key:
        ld      de,0
title_wait:
        inc     de
        xor     a
        in      a,(ula_port)
        or      0xE0
        inc     a
        jr      nz,title_left
        call    key_is_queued
        jr      z,title_wait
title_left:
        push    de
        ld      a,awaiting_start
        call    key_wait
        pop     de
        push    af
        call    seed_set
        pop     af
        ret
seed_set:
        ld      hl,(generator)
        ld      bc,(generator + 2)
        ld      a,h
        or      l
        or      b
        or      c
        ret     nz
        ld      (generator),de
        ld      a,r
        or      0x80                    ; the generator must not be 0
        ld      (generator + 2),a
        ld      a,16                    ; steps enough for each bit of the count to reach every other
seed_stir:
        push    af
        call    generator_step
        pop     af
        dec     a
        jr      nz,seed_stir
        ret

; Unpacks the stream whose far address is stored at HL: stretches, each with its address, up to an address of 0.
; A stretch is a series of: n < 128 and n bytes; 128 + n and the address of n earlier bytes; 0 at the end.
; Clobbers: AF, BC, DE, HL, and the choice of bank
screen_unpack:
        call    far_fetch
        call    stream_open
screen_stretch:
        call    stream_word
        or      a
        ret     z
        ex      de,hl
screen_item:
        call    stream_byte
        or      a
        jr      z,screen_stretch
        jp      m,screen_repeat
        ld      b,a
screen_bytes:
        call    stream_byte
        ld      (de),a
        inc     de
        djnz    screen_bytes
        jr      screen_item
screen_repeat:
        and     0x7F
        ld      c,a
        call    stream_word
        ld      b,0
        ldir
        jr      screen_item
