; The memory map. Whatever is reached by its high byte has an absolute address here, since the assembler silently
; miscomputes shifts of a label.

screen          = 0x4000
attributes      = 0x5800

; The game's own RAM runs from here to `origin`. Its first bytes are laid out by dbms/image/image.hpp.
ram_base        = 0x5E00
generator       = ram_base
edit_count      = ram_base + 4
edits           = ram_base + 5

origin          = 0x8400
font            = origin                ; row r of letter c is at font + 256 * r + c
pairs           = origin + 0x0800       ; the first halves of the 256 codes, then the second halves
bit_masks       = origin + 0x0A00
opcode_table    = origin + 0x0B00
picture_ops     = origin + 0x0C00

variables       = 0xA900
stack_size      = 512
stack_top       = 0xB100
vector_table    = 0xB100                ; 257 equal bytes
interrupt_stack = 0xB2B2
vector          = 0xB2B2
spare_page      = 0xB300                ; a sector of the catalogue, or a column of a clipped picture
label_cache     = 0xB400
zone_cache      = 0xB500
page_table      = 0xB600                ; 512 bytes
view_buffer     = 0xB800                ; 16 columns, 128 bytes apart
view_margin     = 16                    ; bytes before each column, for an interrupt to spoil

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
