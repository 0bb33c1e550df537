; From the BASIC loader to the title screen.

; Called by RANDOMIZE USR, and never returns.
boot:
        di
        ld      sp,view_buffer + 2048
        ld      hl,zone_cache
        ld      bc,0xC000 - zone_cache
        xor     a
        call    fill
        ld      hl,slow_variables
        ld      bc,ram_base - slow_variables
        call    fill
        ld      sp,stack_top
        exx
        ld      bc,paging_port
        exx
        ld      ix,opcode_table
        ld      iy,picture_ops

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

        call    screen_blank
        ld      a,(game_needs_banks)
        or      a
        call    nz,has_banks
        ld      hl,notice_needs_128k
        jr      nz,give_up
        call    files_find
        call    cover_load
        call    pool_fill
        jp      title

; Shows the string at HL for ever.
give_up:
        call    show_notice
give_up_wait:
        ld      a,awaiting_reset
        call    key_wait
        jr      give_up_wait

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

; Reads the catalogue, since an .scl does not say where its files will lie.
files_find:
        ld      de,0
        ld      c,e                     ; files found
files_sector:
        ld      hl,spare_page
        ld      b,1
        call    disk_read
        push    de
files_entry:
        ld      a,(hl)
        or      a
        jr      z,files_counted
        push    hl
        call    file_note
        pop     hl
        ld      a,l
        add     a,16
        ld      l,a
        jr      nz,files_entry
        pop     de
        inc     e
        bit     3,e
        jr      z,files_sector
        push    de
files_counted:
        pop     de
        ld      a,(game_files)
        cp      c
        ret     z
        ld      hl,notice_missing_files
        jp      give_up

; If the catalogue's entry at HL is one of the game's files, notes where it starts and adds 1 to C.
; Clobbers: AF, B, DE, HL
file_note:
        ld      de,file_prefix
        ld      b,7
file_letter:
        ld      a,(de)
        cp      (hl)
        ret     nz
        inc     de
        inc     l
        djnz    file_letter
        ld      a,(hl)
        sub     'A'
        cp      max_files
        ret     nc
        inc     c
        ld      de,7
        add     hl,de
        ld      e,(hl)
        inc     l
        ld      l,(hl)
        ld      h,d
        .rept   4
        add     hl,hl
        .endr
        add     hl,de
        ex      de,hl
        call    file_start_address
        ld      (hl),e
        inc     hl
        ld      (hl),d
        ret

; Gives slot n page n. It goes from the disk's start to its end, with one read for slots that lie side by side.
pool_fill:
        ld      c,0
pool_burst:
        ld      b,0
        call    slot_give_own_page
        push    af
        push    de
pool_extend:
        ld      a,b
        add     a,8
        ld      b,a
        inc     c
        ld      a,(game_filled)
        cp      c
        jr      z,pool_read
        ld      a,c
        and     15
        jr      z,pool_read             ; the next page is in another file
        ld      a,(hl)
        add     a,8
        inc     hl
        cp      (hl)
        jr      nz,pool_read
        call    slot_give_own_page
        jr      pool_extend
pool_read:
        pop     de
        pop     af
        push    bc
        call    pages_read
        pop     bc
        ld      a,(game_filled)
        cp      c
        jr      nz,pool_burst
        ret

; In:       C = slot
; Out:      A and HL as from slot_assign, DE = the far address of page C / 256
slot_give_own_page:
        ld      l,c
        ld      h,0
        add     hl,hl
        add     hl,hl
        add     hl,hl
        push    hl
        ld      a,h
        ld      h,l
        page_handle
        call    slot_assign
        pop     de
        ret

file_prefix:    .ascii  "rpgdata"
notice_missing_files: .space text_columns + 1
notice_needs_128k: .space text_columns + 1
