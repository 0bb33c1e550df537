; The memory map. Whatever is reached by its high byte has an absolute address here, since the assembler silently
; miscomputes shifts of a label.

screen          = 0x4000
attributes      = 0x5800

spare_page      = 0x5B00                ; a sector of the catalogue, or a column of a clipped picture
slow_variables  = 0x5D3B                ; over the BASIC loader, in memory that the ULA slows

; The game's own RAM runs from here to `origin`. Its first bytes are laid out by dbms/image/image.hpp.
ram_base        = 0x6200
generator       = ram_base
edit_count      = ram_base + 4
edits           = ram_base + 5

origin          = 0x8000
font            = origin                ; row r of letter c is at font + 256 * r + c; letter 0 is blank
code_counts     = font + 1              ; these two lie where the font has no letters: see text.asm
code_ends       = font + 0x101
bit_masks       = origin + 0x0800
opcode_table    = origin + 0x0900
picture_ops     = origin + 0x0A00

view_buffer     = 0xAE00                ; 16 columns, 128 bytes apart
view_margin     = 16                    ; bytes before each column, for an interrupt to spoil; and after it: see map.asm
zone_cache      = 0xB600
page_table      = 0xB700                ; 512 bytes
vector_table    = 0xB900                ; 257 equal bytes
interrupt_stack = 0xBA20
variables       = 0xBA20
vector          = 0xBFBF
stack_top       = vector
stack_size      = 560

paging_port     = 0x7FFD
basic_rom       = 0x10                  ; the bit of that port which TR-DOS needs
ula_port        = 0xFE

view_columns    = 16
view_height     = 96
text_columns    = 42
label_lines     = 15
story_lines     = 8
prompt_line     = 23
zone_side       = 40
