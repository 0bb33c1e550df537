; The runtime for a 128K Spectrum with TR-DOS: one program, which runs any game that the exporter describes to it.
;
; Everywhere, BC' is the paging port and IXH is the page of the opcode table. Interrupts are always on, but for the
; moments around a call of TR-DOS.

        .include "memory.asm"
        .include "macros.asm"

; Includes a source file under a label, by which rpgdb-zx tells where the time goes.
        .macro  part name, file
part_\name:
        .include "\file"
        .endm

        .text
        .include "descriptor.asm"

        .org    opcode_table - origin
part_dispatch:
        .include "opcodes.inc"

        .org    picture_ops - origin
        part    picture, picture.asm

        part    boot, boot.asm
        part    disk, disk.asm
        part    pool, pool.asm
        part    keys, keys.asm

        part    values, values.asm
        part    arithmetic, arithmetic.asm
        part    control, control.asm
        part    map, map.asm
        part    input, input.asm

        part    text, text.asm
        part    letters, letters.asm
        part    story, story.asm
        part    label, label.asm
        part    view, view.asm
        part    pending, pending.asm
code_end:

; The constants that the exporter and rpgdb-zx read. They see every label and variable too.
        .global origin, screen, font, pairs, ram_base, edit_count, menu_page_size, awaiting_reset
        .global zone_header_size, zone_row, zone_cells, zone_encounters, zone_around, zone_palette, zone_filter

        .if     code_end - picture_fills > variables - picture_fills_at
        .error  "the code runs into the variables: lower `origin`"
        .endif
        .if     variables_end > stack_top - stack_size
        .error  "the variables run into the stack: lower `variables`"
        .endif
