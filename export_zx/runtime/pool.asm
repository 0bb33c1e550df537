; The buffer pool. A far address, held in A:HL, is a place in the pages; a page of 2 KB is in a slot or on the disk.
;
; A page's handle is the address of its byte in page_table. That byte is 0 while the page is on the disk only.
; Otherwise its top five bits are those of the slot's address, and the low three are the bank to select.
; An address in a slot lasts until the next page is mapped, but the page of the running code is never evicted.
;
; To learn which pages are in use, each wait for the player puts the unpinned ones to sleep: the byte becomes the
; slot's number from 1, and the next use wakes it. The page that has slept longest is evicted. Among those that have
; slept long, it is the last slot's, which began with the least needed page. Among those of the last view the choice
; is random, since any fixed order would miss every page of a view that needs one more than there are slots.

first_awake     = 0x40
; The pages past the disk's hold what the runtime has worked out. When one is brought in, its start is blank.
scratch_pages   = 6
scratch_header_size = 48

        variable slot_owners, 3*max_slots       ; a handle, and the waits that it has slept through
        variable code_page, 2
        variable code_bank, 1
        variable stream_block, 2                ; the upper two bytes of its far address; stream_at is in its slot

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
        cp      first_awake
        call    c,page_fetch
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

; A:HL = the far address that is stored at HL. Clobbers DE.
far_fetch:
        fetch_far hl
        ret

; Wakes a page, or brings it into a slot.
; In:       DE = handle, A = its byte of page_table
; Out:      A = its new byte
page_fetch:
        push    bc
        push    hl
        ld      c,a
        dec     c
        call    m,page_bring
        call    slot_assign
        pop     hl
        pop     bc
        ret

; In:       DE = handle
; Out:      C = the slot that now holds the page
page_bring:
        push    de
        call    slot_vacate
        pop     de
        push    de
        push    bc
        call    slot_assign
        ld      c,a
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
        ld      hl,(game_scratch + 1)
        scf
        sbc     hl,de
        jr      nc,page_read
        ld      a,c
        call    slot_start
        ld      bc,scratch_header_size
        xor     a
        call    fill
        jr      page_brought
page_refused:
        push    bc
        push    de
        call    disk_complain
        pop     de
        pop     bc
page_read:
        push    bc
        push    de
        ld      a,c
        ld      b,8
        call    pages_read
        ld      c,0
        call    checksum
        ex      de,hl
        pop     hl
        push    hl
        .rept   2
        srl     h
        rr      l
        .endr
        ld      bc,(game_page_sums)
        add     hl,bc
        fetch_word
        call    differ
        pop     de
        pop     bc
        jr      c,page_refused
page_brought:
        pop     bc
        pop     de
        ret

; Out:      C = a slot that holds no page
; Clobbers: AF, B, DE, HL
slot_vacate:
        ld      b,0                     ; the best score so far, with its slot in IXL
        call    slot_first_unpinned
slot_judge:
        call    slot_is_running
        jr      z,slot_judged
        ld      a,(hl)
        cp      16
        jr      nc,slot_scored
        ld      a,r
        rrca
        xor     l
        and     7
        or      (hl)
slot_scored:
        cp      b
        jr      c,slot_judged
        ld      b,a
        ld      ixl,c
slot_judged:
        call    slot_next
        jr      c,slot_judge
        ld      c,ixl
        call    slot_owner_address
        fetch_word
        ld      (hl),0                  ; the handle of an empty slot is 0, in the ROM
        ret

; Clobbers: AF, C, DE, HL
pool_age:
        call    slot_first_unpinned
        ret     nc
slot_age:
        call    slot_is_running
        jr      z,slot_aged
        ld      a,c
        inc     a
        ld      (de),a
        ld      a,(hl)
        add     a,8
        jr      c,slot_aged
        ld      (hl),a
slot_aged:
        call    slot_next
        jr      c,slot_age
        ret

; These two step through the slots: C = slot, HL = its entry of slot_owners, and carry unless it is past the last.
slot_first_unpinned:
        ld      a,(game_pinned)
        ld      c,a
        call    slot_owner_address
        jr      slot_exists
slot_next:
        inc     hl
        inc     c
slot_exists:
        ld      a,(game_slot_count)
        scf
        sbc     a,c
        ccf
        ret

; In:       HL = an entry of slot_owners
; Out:      DE = its handle, HL = its age, Z if it holds the running code
slot_is_running:
        ld      e,(hl)
        inc     hl
        ld      d,(hl)
        inc     hl
        ld      a,(code_page)
        cp      e
        ret     nz
        ld      a,(code_page + 1)
        cp      d
        ret

; HL = the entry of slot_owners for slot C. Clobbers AF.
slot_owner_address:
        ld      hl,slot_owners
        ld      a,c
        add     a,a
        add     a,c
        jp      add_a

; In:       C = slot, DE = handle
; Out:      A = the slot's name, HL = where game_slots has it
slot_assign:
        call    slot_owner_address
        ld      (hl),e
        inc     hl
        ld      (hl),d
        inc     hl
        ld      (hl),0
        ld      hl,game_slots
        ld      a,c
        call    add_a
        ld      a,(hl)
        ld      (de),a
        ret

; Selects the bank of the slot whose name is A. Out: HL = its first byte. Clobbers AF.
slot_start:
        ld      l,a
        and     0xF8
        ld      h,a
        ld      a,l
        ld      l,0
        jp      slot_select

; In:       A = the first slot's name, B = sectors, DE = far address / 256
; Out:      HL = where they are
; Clobbers: AF, C, DE
pages_read:
        call    slot_start
        ld      a,e
        and     0x7F
        ld      c,a
        rl      e
        ld      a,d
        rla
        add     a,first_page_file
        jp      file_read_from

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

; Out:      HL = the next word, A = H
; Clobbers: F, B
stream_word:
        call    stream_byte
        ld      b,a
        call    stream_byte
        ld      h,a
        ld      l,b
        ret
