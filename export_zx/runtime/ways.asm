; The opcode `toward`. One search from a goal finds the way from every cell of its zone. The answers are kept as a
; field of two bits a cell, in pages that lie past the disk's and may be evicted like any other.
; No field is made for a goal that a short search finds near by.
;
; A cell with no way points at the other cell of its pair (x and x ^ 1), which then is closed or points back.

route_pages     = 5                     ; the search's queue, then the fields
fields_a_page   = 5
route_tag_size  = 6                     ; the goal's place, its zone, the mask; in the page's header
field_size      = zone_side * zone_side / 4
longest_nearby  = 16                    ; steps
most_tries      = 96                    ; cells
max_routes      = (route_pages - 1) * fields_a_page

        variable route_tag, route_tag_size
        variable route_from, 2
        variable tries_left, 1
        variable routes_used, 1
        variable route_victim, 1

; For when the map may have changed. Clobbers AF, B and HL.
routes_forget:
        call    cells_forget
        xor     a
        ld      (routes_used),a
        ld      (route_victim),a
        jp      base_forget

op_toward:
        ld      (route_tag + 4),hl
        pop     hl
        ld      (route_tag),hl
        pop     de
        ld      (route_tag + 2),de
        pop     hl
        ld      (route_from),hl
        pop     hl
        push    bc
        call    toward
        ld      l,a
        ld      h,0
        pop     bc
        restore_code
        next

; In:       DE, HL = the two zones
; Out:      A = the opcode's result
toward:
        ld      a,d
        or      e
        ret     z
        sbc     hl,de
        jr      nz,no_way
        ld      bc,(route_from)
        call    goal_distance
        jr      z,no_way
        call    field_find
        jr      c,way_in_field
        call    way_nearby
        ret     nz
        call    field_make
way_in_field:
        ld      bc,(route_from)
        call    field_read
        jr      nz,way_found
        push    af
        ld      a,c
        xor     1
        ld      c,a
        push    hl
        call    goal_distance
        pop     hl
        jr      z,way_confirmed
        call    field_read
        jr      z,way_refuted
        call    place_is_open
        jr      z,way_refuted
way_confirmed:
        pop     af
way_found:
        inc     a
        ret
way_refuted:
        pop     af
no_way:
        xor     a
        ret

; Tries the ways from route_from depth first: the straight ones, then those two steps longer, and so on.
; Out:      A = the first step of the first that reaches the goal; Z if it has given up
; Clobbers: BC, DE, HL
way_nearby:
        ld      a,most_tries
        ld      (tries_left),a
        ld      bc,(route_from)
        call    goal_distance
way_lengthen:
        cp      longest_nearby + 1
        jr      nc,no_way
        ld      d,a
        call    way_within
        ret     nz
        ld      a,d
        add     a,2
        jr      way_lengthen

; NZ if the goal is at BC, or else BC is open and fewer than D steps from it. Clobbers AF, DE and HL.
way_through:
        ld      a,zone_side - 1
        cp      b
        jr      c,no_way
        cp      c
        jr      c,no_way
        call    goal_distance
        cp      1
        ret     c
        cp      d
        jr      nc,no_way
        ld      hl,tries_left
        ld      a,(hl)
        or      a
        ret     z
        dec     (hl)
        push    de
        call    place_is_open
        pop     de
        ret     z
        dec     d
; A = the first of the four steps from BC that begins a way of D steps, or Z. Clobbers E and HL.
way_within:
        ld      e,0
way_next:
        ld      a,e
        cp      4
        ret     z
        inc     e
        push    bc
        push    de
        add     a,a
        ld      hl,way_steps
        call    add_a
        fetch_word
        add     hl,bc
        ld      b,h
        ld      c,l
        call    way_through
        pop     de
        pop     bc
        ld      a,e
        ret     nz
        jr      way_next

way_steps:      .word   0x0100, 1, -0x0100, -1

; A = the steps from BC to the goal, if nothing were in the way. Clobbers HL.
goal_distance:
        ld      hl,(route_tag)
        ld      a,h
        sub     b
        jr      nc,goal_dy_known
        neg
goal_dy_known:
        ld      h,a
        ld      a,l
        sub     c
        jr      nc,goal_dx_known
        neg
goal_dx_known:
        add     a,h
        ret

; NZ if the cell at place BC can be crossed. Clobbers AF, DE, HL, and the choice of bank.
place_is_open:
        ld      h,b
        ld      l,c
        ld      de,(route_tag + 2)
        call    cell_read
        ld      a,e
; NZ if a cell whose bits are A can be crossed. Clobbers AF and HL.
is_open:
        ld      hl,(route_tag + 4)
        bit     3,a
        jr      nz,is_open_marked
        ld      h,l
is_open_marked:
        and     7
        ld      l,a
        ld      a,h
        ld      h,bit_masks >> 8
        and     (hl)
        ret

; In:       HL = field, BC = place
; Out:      A = way, Z if it leads to the other cell of the pair
; Clobbers: DE
field_read:
        push    hl
        ld      a,b
        add     a,a
        add     a,a
        add     a,b
        ld      e,a
        ld      d,0
        add     hl,de
        add     hl,de
        ld      a,c
        rra
        rra
        and     15
        ld      e,a
        add     hl,de
        ld      a,(hl)
        pop     hl
        bit     1,c
        call    nz,upper_nibble
        ld      e,1
        bit     0,c
        jr      z,field_way
        rrca
        rrca
        ld      e,3
field_way:
        and     3
        cp      e
        ret

; HL = the start of scratch page C. Clobbers AF and DE.
scratch_page:
        ld      a,c
        add     a,a
        add     a,a
        add     a,a
        ld      h,a
        xor     a
        ld      l,a
        add_far game_scratch
        jp      far_map

; Out:      carry if route_tag has a field; HL = that, whose page is mapped
; Clobbers: AF, BC, DE, IXL
field_find:
        ld      a,(routes_used)
        ld      b,a
        ld      c,0
        or      a
        ret     z
field_page:
        inc     c
        call    scratch_page
field_try:
        ld      e,l
        ld      a,(route_tag)
        cp      (hl)
        jr      nz,field_next
        push    de
        ld      de,route_tag
        ld      ixl,route_tag_size - 1
field_compare:
        inc     de
        inc     l
        ld      a,(de)
        cp      (hl)
        jr      nz,field_compared
        dec     ixl
        jr      nz,field_compare
field_compared:
        pop     de
        jr      z,field_of_tag
field_next:
        ld      a,e
        add     a,route_tag_size
        ld      l,a
        dec     b
        ret     z
        cp      fields_a_page * route_tag_size
        jr      nz,field_try
        jr      field_page

; From H = a page and E = a tag's place in it, HL = its field, and carry. Clobbers AF and DE.
field_of_tag:
        ld      a,e
        ld      l,scratch_header_size
        ld      de,field_size
field_count:
        sub     route_tag_size
        ret     c
        add     hl,de
        jr      field_count

; Out:      HL = a new field for route_tag, whose page is mapped
field_make:
        call    grid_fill
        call    grid_search
        ld      hl,route_victim
        ld      b,(hl)
        inc     (hl)
        ld      a,(routes_used)
        cp      b
        jr      nz,field_counted
        inc     a
        ld      (routes_used),a
field_counted:
        ld      a,(game_max_routes)
        cp      (hl)
        jr      nz,field_chosen
        ld      (hl),0
field_chosen:
        ld      a,b
        ld      c,0
field_divide:
        inc     c
        sub     fields_a_page
        jr      nc,field_divide
        add     a,fields_a_page
        ld      b,a
        call    scratch_page
        ld      a,b
        add     a,a
        add     a,b
        add     a,a
        ld      e,a
        ld      d,h
        push    de
        ld      hl,route_tag
        ld      bc,route_tag_size
        ldir
        pop     de
        ld      h,d
        call    field_of_tag

        push    hl
        ld      de,grid
pack_line:
        ld      b,zone_side
pack_byte:
        ld      c,0x80                  ; four cells push this bit out
pack_cell:
        ld      a,(de)
        inc     de
        cp      4
        jr      c,pack_way
        ld      a,b                     ; odd for an odd x, whose pair is to the west
        scf
        rla
pack_way:
        rra
        rr      c
        rra
        rr      c
        dec     b
        jr      nc,pack_cell
        ld      (hl),c
        inc     hl
        jr      nz,pack_byte
        inc     de
        ld      a,e
        cp      (grid + zone_side * grid_stride) & 0xFF
        jr      nz,pack_line
        call    cells_forget
        pop     hl
        ret
