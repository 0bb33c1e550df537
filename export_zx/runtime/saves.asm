; The checkpoint, and saved games.
;
; The file of saves is a sector that names the game, then two copies of each slot. A copy is the checkpoint's buffer:
; a checksum of the rest, a serial number, the state, and in its last byte the number again. A save replaces the copy
; that a load would not take, so whatever goes wrong, the other one stands. export_zx/saves.cpp reads the same form.

save_slots      = 3
save_sum_size   = 4
save_header_size = save_sum_size + 1

        variable has_checkpoint, 1
        variable save_copy, 1           ; 0 to 5
        variable save_serial, 1

; Selects the checkpoint's bank. Out: HL = its buffer. Clobbers A.
checkpoint_open:
        ld      a,(game_checkpoint_bank)
        select_bank
        ld      hl,(game_checkpoint)
        ret

; Out:      HL = the state in the checkpoint, DE = the state in play, BC = its size
checkpoint_pair:
        call    checkpoint_open
        ld      de,save_header_size
        add     hl,de
        ld      de,ram_base
        ld      bc,(game_state_size)
        ret

; It may copy 31 bytes too many. Clobbers AF, BC, DE, HL, and the choice of bank.
checkpoint_take:
        call    checkpoint_pair
        ex      de,hl
        dec     bc
checkpoint_copy:
        call    copy_32
        bit     7,b
        jr      z,checkpoint_copy
        ld      a,1
        ld      (has_checkpoint),a
        ret

checkpoint_restore:
        call    checkpoint_pair
        ldir
        jp      routes_forget

; Asks for a slot with the message at HL, and finds the copy of it that a load would take.
; Out:      as copy_check, with save_copy and save_serial set
; If the player gives no slot, or the game's disk is not there, it returns to its caller's caller.
slot_open:
        call    prompt_show
        ld      a,awaiting_slot
        call    key_wait
        sub     '1'
        push    af
        call    prompt_clear
        pop     af
        pop     hl
        cp      save_slots
        ret     nc
        push    hl
        add     a,a
        ld      (save_copy),a
        call    disk_identify
        pop     de
        ld      hl,(message_wrong_disk)
        jp      c,save_report
        push    de
        call    copy_check
        jr      c,other_copy_check
        push    af
        call    other_copy_check
        pop     bc
        jr      c,other_copy_check
        sub     b
        jp      m,other_copy_check
        or      a
        ret

; Out:      carry unless the copy is sound; A = save_serial = its number; the checkpoint's buffer holds it
other_copy_check:
        call    copy_switch
copy_check:
        ld      c,trdos_read
        call    copy_transfer
        ret     c
        call    copy_sum
        push    de
        ex      de,hl
        call    checkpoint_open
        call    word_differs
        pop     de
        call    nc,word_differs
        ret     c
        call    copy_last_byte
        ld      a,(de)
        ld      (save_serial),a
        cp      (hl)
        ret     z
        scf
        ret

copy_switch:
        ld      a,(save_copy)
        xor     1
        ld      (save_copy),a
        ret

; Carry unless the word at HL is DE. HL moves past it.
word_differs:
        ld      c,(hl)
        inc     hl
        ld      b,(hl)
        inc     hl
        ex      de,hl
        push    de
        ld      d,b
        ld      e,c
        call    differ
        pop     hl
        ret

; From HL = the buffer's serial number: DE = the same, HL = its last byte.
copy_last_byte:
        ex      de,hl
        ld      a,(game_save_sectors)
        ld      hl,(game_checkpoint)
        add     a,h
        ld      h,a
        dec     hl
        ret

; As checksum, for the buffer.
copy_sum:
        call    checkpoint_open
        ld      bc,save_sum_size
        add     hl,bc
        ld      a,(game_save_sectors)
        ld      b,a
        ld      c,-save_sum_size
        jp      checksum

; Reads or writes save_copy, by function C.
; Out:      carry on failure
copy_transfer:
        push    bc
        ld      hl,game_save_sectors
        ld      a,(save_copy)
        ld      b,a
        inc     b
        ld      a,1
        sub     (hl)
copy_seek:
        add     a,(hl)
        djnz    copy_seek
        ld      c,a
        ld      a,saves_file
        call    file_locate
        pop     bc
        ld      b,(hl)
        call    checkpoint_open
        jp      disk_call

; Tells the string at HL in the story. It needs no page, since the disk may be out.
save_report:
        call    story_begin
        call    string_print
report_spelt:
        jp      story_end

; These two spoil the checkpoint.
game_save:
        ld      hl,(message_save)
        call    slot_open
        call    copy_switch
        call    checkpoint_take
        call    checkpoint_open
        ld      de,save_sum_size
        add     hl,de
        call    copy_last_byte
        ld      a,(save_serial)
        inc     a
        ld      (de),a
        ld      (hl),a
        push    af
        call    copy_sum
        ld      b,h
        ld      c,l
        call    checkpoint_open
        .irp    register, c, b, e, d
        ld      (hl),\register
        inc     hl
        .endr
        ld      c,trdos_write
        call    copy_transfer
        call    nc,copy_check
        pop     bc
        ld      hl,(message_not_saved)
        jr      c,save_report
        cp      b
        jr      nz,save_report
        ld      hl,(message_saved)
        jr      save_report

; Where no game is under way: loads one if the key in A is that of `load`.
load_if_asked:
        call    verb_of_key
        ret     z
        ld      hl,game_load_verb
        cp      (hl)
        ret     nz
; It returns only if nothing was loaded.
game_load:
        ld      hl,(message_load)
        call    slot_open
        ld      hl,(message_no_save)
        jr      c,save_report
        call    checkpoint_restore
        call    checkpoint_take
        call    story_wipe
        ld      hl,(message_loaded)
        call    save_report
        call    input_given
        ld      hl,game_resume
        jp      code_start
