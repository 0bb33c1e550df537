; TR-DOS, through its two functions that every clone has. The game's files are `rpgdataA`, `rpgdataB` and so on.

trdos           = 0x3D13
trdos_read      = 5
trdos_hook      = 0x5CC2                ; a RET that each call from TR-DOS into the BASIC ROM passes
basic_break_key = 0x1F54
basic_err_nr    = 0x5C3A
basic_err_sp    = 0x5C3D

cover_file      = 0
ram_file        = 1
first_page_file = 2                     ; each holds 128 sectors of pages
max_files       = 22

        variable file_starts, 2*max_files       ; track * 16 + sector
        variable disk_sp, 2
        variable prompt_colours, 32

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
        ld      hl,files_missing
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

; In:       A = file, B = sectors, HL = buffer; for file_read_from, C = sectors to pass over
; Clobbers: AF, C, DE
file_read:
        ld      c,0
file_read_from:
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

; Reads, and asks the player to see to the drive for as long as that fails.
; In:       B = sectors, D = track, E = sector, HL = buffer
; Clobbers: AF
disk_read:
        push    bc
        push    de
        push    hl
        ld      c,trdos_read
        call    disk_call
        jr      nc,disk_read_done
        ld      hl,attributes + 32 * prompt_line
        ld      de,prompt_colours
        call    copy_32
        ld      hl,disk_failed
        call    notice_show
        ld      a,awaiting_disk
        call    key_wait
        call    prompt_clear
        ld      hl,prompt_colours
        ld      de,attributes + 32 * prompt_line
        call    copy_32
        scf
disk_read_done:
        pop     hl
        pop     de
        pop     bc
        jr      c,disk_read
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
disk_trap:
        ex      (sp),hl
        ld      a,h
        cp      basic_break_key >> 8
        jr      nz,disk_error
        ld      a,l
        cp      basic_break_key & 0xFF
        jr      nz,disk_error
        pop     hl
        scf                             ; not pressed
        ret
disk_error:
        scf
        jr      disk_return

file_prefix:    .ascii  "rpgdata"
files_missing:  .asciz  "Some of the game's files are missing."
disk_failed:    .asciz  "Cannot read the disk. Any key tries again."
