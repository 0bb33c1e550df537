; From the BASIC loader to the first opcode.

; Called by RANDOMIZE USR, and never returns.
boot:
        di
        ld      sp,view_buffer + view_margin     ; outside what is cleared
        ld      hl,variables
        ld      bc,view_buffer - variables
        xor     a
        call    fill
        ld      sp,stack_top
        exx
        ld      bc,paging_port
        exx
        ld      ix,opcode_table
        ld      iy,picture_ops
        call    keys_start

        call    screen_blank
        call    has_banks
        ld      hl,needs_128k
        jp      nz,give_up
        call    files_find
        call    cover_load
        call    pool_fill
        jr      title

new_game:
        ld      sp,stack_top
        call    screen_blank
        call    cover_load
title:
        ld      a,(game_ram_sectors)
        ld      b,a
        ld      a,ram_file
        ld      hl,ram_base
        call    file_read
        ld      hl,press_any_key
        call    notice_show
        call    seed_by_key

        call    screen_blank
        call    backdrop_unpack
        call    labels_reset
        call    story_reset
        call    view_clear
        xor     a
        ld      (has_checkpoint),a
        call    input_given
        ld      hl,game_start
        jp      code_start

; Shows the string at HL for ever.
give_up:
        call    notice_show
give_up_wait:
        ld      a,awaiting_reset
        call    key_wait
        jr      give_up_wait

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

; Out:      Z if paging changes what is at #C000
; Clobbers: AF, HL
has_banks:
        ld      hl,0xC000
        ld      a,basic_rom
        select_bank
        ld      (hl),a
        inc     a
        select_bank
        ld      (hl),a
        dec     a
        select_bank
        cp      (hl)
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

; The backdrop is a series of: n < 128 and n bytes; 128 + n and the address of n earlier bytes; 0 at the end.
backdrop_unpack:
        ld      hl,(game_backdrop)
        ld      a,(game_backdrop + 2)
        call    stream_open
        ld      de,screen
backdrop_item:
        call    stream_byte
        or      a
        jr      z,backdrop_border
        jp      m,backdrop_repeat
        ld      b,a
backdrop_bytes:
        call    stream_byte
        ld      (de),a
        inc     de
        djnz    backdrop_bytes
        jr      backdrop_item
backdrop_repeat:
        and     0x7F
        ld      c,a
        call    stream_byte
        ld      b,a
        call    stream_byte
        ld      h,a
        ld      l,b
        ld      b,0
        ldir
        jr      backdrop_item
backdrop_border:
        ld      a,(attributes + 767)    ; the border takes the paper of the last cell
        rrca
        rrca
        rrca
        and     7
        out     (ula_port),a
        ret

press_any_key:  .asciz  "              Press any key"
needs_128k:     .asciz  "This game needs a 128K Spectrum."
