; The buffer pool. A far address, held in A:HL, is a place in the pages; a page of 2 KB is in a slot or on the disk.
;
; A page's handle is the address of its byte in page_table. That byte is 0 while the page is on the disk only.
; Otherwise its top five bits are those of the slot's address, and the low three are the bank to select.
; An address in a slot lasts until the next page is mapped, but the page of the running code is never evicted.

        variable slot_owners, 2*max_slots       ; handles
        variable next_victim, 1
        variable code_page, 2
        variable code_bank, 1
        variable stream_at, 2                   ; in its slot
        variable stream_block, 2                ; the upper two bytes of its far address

; DE = the handle for the far address A:H. Clobbers AF.
        .macro  page_handle
        ld      e,a
        add     a,-8
        ld      a,page_table >> 8
        adc     a,0
        ld      d,a
        ld      a,h
        and     0xF8
        xor     e
        ld      e,a
        .endm

; In:       A:HL = far address; for page_map, DE = handle and HL = any address with the right low 11 bits
; Out:      HL = where it now is, A = what the paging port was given
; Clobbers: F, DE
far_map:
        page_handle
page_map:
        ld      a,(de)
        or      a
        call    z,page_fetch
        ld      e,a
        xor     h
        and     0xF8
        xor     h
        ld      h,a
        ld      a,e
slot_select:
        and     7
        or      basic_rom
        select_bank
        ret

; Reads a page into the next slot in turn.
; In:       DE = handle
; Out:      A = its byte of page_table
page_fetch:
        push    bc
        push    hl
        push    de
victim_next:
        ld      a,(next_victim)
        ld      c,a
        inc     a
        ld      hl,game_slot_count
        cp      (hl)
        jr      c,victim_chosen
        ld      a,(game_pinned)
victim_chosen:
        ld      (next_victim),a
        call    slot_owner_address
        fetch_word
        ex      de,hl
        ld      hl,(code_page)
        or      a
        sbc     hl,de
        jr      z,victim_next
        xor     a
        ld      (de),a

        pop     de
        call    slot_assign
        push    af
        ld      a,d                     ; from the handle back to the far address
        sub     page_table >> 8
        add     a,a
        add     a,a
        add     a,a
        ld      d,a
        xor     e
        ld      e,a
        and     7
        or      d
        ld      d,a
        ld      a,e
        and     0xF8
        ld      e,a
        pop     af
        push    af
        ld      b,8
        call    pages_read
        pop     af
        pop     hl
        pop     bc
        ret

; HL = the entry of slot_owners for slot C. Clobbers AF.
slot_owner_address:
        ld      hl,slot_owners
        ld      a,c
        add     a,a
        jp      add_a

; In:       C = slot, DE = handle
; Out:      A = the slot's name, HL = where game_slots has it
slot_assign:
        call    slot_owner_address
        ld      (hl),e
        inc     hl
        ld      (hl),d
        ld      hl,game_slots
        ld      a,c
        call    add_a
        ld      a,(hl)
        ld      (de),a
        ret

; In:       A = the first slot's name, B = sectors, DE = far address / 256
; Clobbers: AF, C, DE, HL
pages_read:
        ld      l,a
        and     0xF8
        ld      h,a
        ld      a,l
        ld      l,0
        call    slot_select
        ld      a,e
        and     0x7F
        ld      c,a
        rl      e
        ld      a,d
        rla
        add     a,first_page_file
        jp      file_read_from

; Gives slot n page n. It goes from the disk's start to its end, with one read for slots that lie side by side.
pool_fill:
        ld      a,(game_pinned)
        ld      (next_victim),a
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
        ld      a,(game_slot_count)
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
        ld      a,(game_slot_count)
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

; Begins to read bytes from A:HL on, across pages.
; Clobbers: AF, HL
stream_open:
        ld      (stream_block + 1),a
        ld      a,h
        ld      (stream_block),a
        ld      (stream_at),hl
; The same from where it stood, after other pages have been mapped.
stream_resume:
        push    de
        ld      hl,(stream_block - 1)
        ld      a,(stream_at)
        ld      l,a
        ld      a,(stream_block + 1)
        call    far_map
        ld      (stream_at),hl
        pop     de
        ret

; Out:      A = the next byte
; Clobbers: F, HL
stream_byte:
        ld      hl,(stream_at)
        ld      a,(hl)
        inc     l
        ld      (stream_at),hl
        ret     nz
        push    af
        call    stream_next_block
        pop     af
        ret

; Moves the stream on by 256 bytes. Clobbers AF and HL.
stream_next_block:
        ld      hl,(stream_block)
        inc     hl
        ld      (stream_block),hl
        jr      stream_resume
