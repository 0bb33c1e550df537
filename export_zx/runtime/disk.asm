; TR-DOS, through its two functions that every clone has. The game's files are `rpgdataA`, `rpgdataB` and so on.

trdos           = 0x3D13
trdos_read      = 5
trdos_write     = 6
trdos_hook      = 0x5CC2                ; a RET that each call from TR-DOS into the BASIC ROM passes
basic_break_key = 0x1F54
basic_err_nr    = 0x5C3A
basic_err_sp    = 0x5C3D

cover_file      = 0
ram_file        = 1
saves_file      = 2
first_page_file = 3                     ; each holds 128 sectors of pages
max_files       = 23

        slow_variable file_starts, 2*max_files       ; track * 16 + sector
        variable disk_sp, 2
        slow_variable prompt_colours, 32

; In:       A = file
; Out:      HL = its entry of file_starts
; Clobbers: AF
file_start_address:
        ld      hl,file_starts
        add     a,a
; HL += A. Clobbers AF.
add_a:
        add     a,l
        ld      l,a
        ret     nc
        inc     h
        ret

; In:       A = file, C = sectors to pass over
; Out:      D = track, E = sector
; Clobbers: AF
file_locate:
        push    hl
        call    file_start_address
        fetch_word
        ld      a,c
        call    add_a
        ld      a,l
        and     15
        ld      e,a
        .rept   4
        add     hl,hl
        .endr
        ld      d,h
        pop     hl
        ret

; In:       A = file, B = sectors, HL = buffer; for file_read_from, C = sectors to pass over
; Clobbers: AF, C, DE
file_read:
        ld      c,0
file_read_from:
        call    file_locate

; Reads, and asks the player to see to the drive for as long as that fails.
; In:       B = sectors, D = track, E = sector, HL = buffer
; Clobbers: AF
disk_read:
        push    bc
        push    de
        push    hl
        ld      c,trdos_read
        call    disk_call
        push    af
        call    c,disk_complain
        pop     af
        pop     hl
        pop     de
        pop     bc
        jr      c,disk_read
        ret

; Asks for the game's disk, and waits for a key. Clobbers AF, BC, DE and HL.
disk_complain:
        ld      hl,attributes + 32 * prompt_line
        push    hl
        ld      de,prompt_colours
        call    copy_32
        ld      hl,notice_no_disk
        call    show_notice
        ld      a,(awaiting)
        push    af
        ld      a,awaiting_disk
        call    key_wait
        pop     af
        ld      (awaiting),a
        call    prompt_clear
        ld      hl,prompt_colours
        pop     de
        jp      copy_32

; Nothing tells TR-DOS that the disk has been changed.
; Out:      carry unless the game's disk is in the drive
; Clobbers: AF, BC, DE, HL
disk_identify:
        ld      a,saves_file
        ld      bc,256
        call    file_locate
        ld      c,trdos_read
        ld      hl,spare_page
        call    disk_call
        ret     c
        ld      hl,spare_page
        ld      bc,256
        call    checksum
        ld      de,(game_identity)
; Carry unless HL = DE. Clobbers HL.
differ:
        or      a
        sbc     hl,de
        ret     z
        scf
        ret

; Sums bytes to the end of B sectors, of which the first has C bytes (0 for 256). Both sums start from game_layout.
; In:       HL = the first byte
; Out:      DE = the sum, HL = the sum of the sums so far
; Clobbers: AF, BC, DE', HL'
checksum:
        exx
        ld      de,(game_layout)
        ld      hl,(game_layout + 2)
        exx
checksum_byte:
        ld      a,(hl)
        inc     hl
        exx
        add     a,e
        ld      e,a
        jr      nc,checksum_added
        inc     d
checksum_added:
        add     hl,de
        exx
        dec     c
        jp      nz,checksum_byte
        djnz    checksum_byte
        exx
        push    hl
        push    de
        exx
        pop     de
        pop     hl
        ret

; Calls TR-DOS so that it can neither write on the screen nor hang on BREAK.
; In:       C = function, and B, DE, HL as it needs them
; Out:      carry on failure
; Clobbers: AF, BC, DE, HL
disk_call:
        di
        push    ix
        push    iy
        exx
        push    bc
        ld      hl,(basic_err_sp)
        push    hl
        ld      hl,(trdos_hook + 1)
        push    hl
        ld      hl,disk_trap
        ld      (trdos_hook + 1),hl
        exx
        ld      a,0xC3                  ; JP
        ld      (trdos_hook),a
        ld      (disk_sp),sp
        ld      iy,basic_err_nr
        ld      (iy+0),0xFF
        im      1
        call    trdos
        or      a
disk_return:
        di
        ld      sp,(disk_sp)
        ld      a,0xC9                  ; RET
        ld      (trdos_hook),a
        exx
        pop     hl
        ld      (trdos_hook + 1),hl
        pop     hl
        ld      (basic_err_sp),hl
        pop     bc
        exx
        pop     iy
        pop     ix
        im      2
        ei
        ret

; TR-DOS is calling the ROM routine whose address is on the stack. Any but the test for BREAK reports an error.
; It makes that test while it waits for the drive and before each sector, so that is when the keys are read.
disk_trap:
        ex      (sp),hl
        ld      a,h
        cp      basic_break_key >> 8
        jr      nz,disk_error
        ld      a,l
        cp      basic_break_key & 0xFF
        jr      nz,disk_error
        push    bc
        push    de
        call    keys_scan_settled
        pop     de
        pop     bc
        pop     hl
        scf                             ; not pressed
        ret
disk_error:
        scf
        jr      disk_return

