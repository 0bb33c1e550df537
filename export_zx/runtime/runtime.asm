; The runtime for a Spectrum with TR-DOS: one program, which runs any game that the exporter describes to it. A 48K
; machine ignores the paging port, so it differs only in the slots that the descriptor lists.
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
notice_no_disk: .space  text_columns + 1        ; in the room that further opcodes would take

; Three more opcodes, which only the exporter writes: a jump to Z80 code, one that goes on with the Z80 code that
; follows it, and a jump to a far address.
opcode_jump_native = 0xF8
opcode_native   = 0xFB
opcode_jump_far = 0xFD
        .org    opcode_table + opcode_jump_native - origin
        jp      op_jump_native
        push    bc
        ret
        jp      op_jump_far

        part    picture, picture.asm
        part    game, game.asm
        part    disk, disk.asm
        part    pool, pool.asm
        part    saves, saves.asm
        part    keys, keys.asm
        part    sound, sound.asm

        part    values, values.asm
        part    arithmetic, arithmetic.asm
        part    native, native.asm
        part    control, control.asm
        part    map, map.asm
        part    lines, lines.asm
        part    edits, edits.asm
        part    encounters, encounters.asm
        part    ways, ways.asm
        part    search, search.asm
        part    input, input.asm
        part    menu, menu.asm

        part    text, text.asm
        part    letters, letters.asm
        part    story, story.asm
        part    label, label.asm
        part    base, base.asm
        part    tiles, tiles.asm
        part    view, view.asm
code_end:

; This runs once, so the first view may overwrite it.
        .org    view_buffer - origin
        .include "boot.asm"
boot_end:

; The constants that the exporter and rpgdb-zx read. They see every label and variable too.
        .global origin, screen, ram_base, edit_count, menu_page_size, awaiting_reset, opcode_native, opcode_jump_far
        .global font, shortest_code, code_counts, code_ends, opcode_table, page_table, scratch_pages, variables, zone_cache
        .global opcode_jump_native, native_caller, fields_a_page, max_routes
        .global zone_header_size, zone_row, zone_cells, zone_encounters, zone_around, zone_palette, zone_filter

        .if     variables_end > stack_top - stack_size
        .error  "the variables run into the stack"
        .endif
        .if     slow_variables_end > ram_base
        .error  "the slow variables run into the game's RAM"
        .endif
