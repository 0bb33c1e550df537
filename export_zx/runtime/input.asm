; Opcodes that wait for the player: commands, menus and numbers.
;
; A menu stores nothing. It shows eight options at a time, and runs its offers again to show the next eight.

menu_page_size  = 8

        variable menu_count, 2          ; offers so far
        variable menu_first, 2          ; how many come before those shown
        variable menu_can_cancel, 1
        variable menu_is_listing, 1
        variable offers_to_pick, 2      ; not 0 while the offers run to find the one picked
        variable ask_low, 2
        variable ask_high, 2

op_await_command:
        push    hl
        push    bc
        call    story_read
        call    view_tidy
        call    checkpoint_take
        pop     bc
command_wait:
        ld      a,awaiting_command
        call    key_wait
        ld      hl,game_verbs
        call    add_a
        ld      a,(hl)
        or      a
        jr      z,command_wait
        ld      l,a
        ld      h,0
        call    input_given
        next

op_finish:
        call    story_read
        ld      hl,the_end
        call    prompt_show
finish_wait:
        ld      a,awaiting_restart
        call    key_wait
        call    key_is_more
        jr      nz,finish_wait
        jp      new_game

op_menu_begin:
        ld      de,0
        ld      (menu_count),de
        ld      (menu_first),de
        ld      (offers_to_pick),de
        next

op_offer:
        push    hl
        call    phrase_begin
        ld      hl,(offers_to_pick)
        ld      a,h
        or      l
        jr      z,offer_list
        dec     hl
        ld      (offers_to_pick),hl
        ld      a,h
        or      l
offer_done:                             ; Z if it is the one picked
        ld      sp,(phrase_end)
        pop     hl
        inc     bc
        inc     bc
        jp      z,jump_taken
        jp      jump_passed
offer_list:
        ld      hl,(menu_count)
        inc     hl
        ld      (menu_count),hl
        ld      de,(menu_first)
        scf
        sbc     hl,de
        ld      de,-menu_page_size
        ld      a,l
        add     hl,de
        jr      c,offer_listed
        pop     hl
        push    bc
        push    hl
        add     a,'1'
        ld      (menu_is_listing),a
        call    story_begin
        call    letter_put
        ld      a,' '
        call    letter_put
        pop     hl
        call    phrase_print
offer_spelt:
        call    story_end
        xor     a
        ld      (menu_is_listing),a
        pop     bc
        restore_code
offer_listed:
        or      1
        jr      offer_done

op_menu_wait:
        push    hl
        ld      a,(bc)
        inc     bc
        ld      (menu_can_cancel),a
        ld      hl,(menu_count)
        ld      a,h
        or      l
        jp      z,jump_passed
        push    bc
        call    story_read
        call    menu_prompt
menu_key:
        ld      a,awaiting_pick
        call    key_wait
        call    key_is_more
        jr      z,menu_turn
        sub     '0'
        jr      z,menu_cancel
        ld      c,a
        call    menu_shown
        cp      c
        jr      c,menu_key
        ld      b,0
        ld      hl,(menu_first)
        add     hl,bc
        ld      (offers_to_pick),hl
        ld      h,b
        ld      l,c
        call    answer_echo
menu_again:
        call    menu_close
        pop     bc
        jp      jump_taken
menu_cancel:
        ld      a,(menu_can_cancel)
        or      a
        jr      z,menu_key
        ld      hl,0
        call    answer_echo
        call    menu_close
        pop     bc
        jp      jump_passed
menu_turn:
        call    menu_is_long
        jr      nc,menu_key
        ld      hl,(menu_first)
        ld      de,menu_page_size
        add     hl,de
        ld      de,(menu_count)
        compare_less h, l, d, e
        jr      c,menu_turned
        ld      hl,0
menu_turned:
        ld      (menu_first),hl
        call    story_wipe
        jr      menu_again

menu_close:
        ld      hl,0
        ld      (menu_count),hl
        call    input_given
        jp      prompt_clear

; Carry if the menu has more than one page. Clobbers HL.
menu_is_long:
        push    de
        ld      hl,(menu_count)
        ld      de,-menu_page_size - 1
        add     hl,de
        pop     de
        ret

; A = how many options are shown. Clobbers F, DE and HL.
menu_shown:
        ld      hl,(menu_count)
        ld      de,(menu_first)
        or      a
        sbc     hl,de
        ld      a,l
        ld      de,-menu_page_size
        add     hl,de
        ret     nc
        ld      a,menu_page_size
        ret

menu_prompt:
        call    menu_shown
        ld      l,a
        ld      h,0
        ld      de,1
        call    range_prompt_begin
        call    menu_is_long
        ld      hl,more_hint
        call    c,string_print
        ld      a,(menu_can_cancel)
        or      a
        ld      hl,cancel_hint
        call    nz,string_print
        jp      prompt_end

; Begins a prompt with "DE-HL ".
range_prompt_begin:
        push    hl
        ex      de,hl
        call    prompt_begin
        call    number_print
        ld      a,'-'
        call    letter_put
        pop     hl
        call    number_print
        ld      a,' '
        jp      letter_put

; Tells the number in HL as the player's answer.
answer_echo:
        push    hl
        call    story_begin
        ld      hl,answer_mark
        call    string_print
        pop     hl
        call    number_print
        jp      story_end

; A digit that would make the number too large is ignored, and Enter alone gives the lowest.
op_ask_number:
        ld      (ask_high),hl
        pop     hl
        ld      (ask_low),hl
        push    bc
        call    story_read
        ld      hl,0
ask_show:
        push    hl
        ld      de,(ask_low)
        ld      hl,(ask_high)
        call    range_prompt_begin
        ld      hl,answer_mark
        call    string_print
        pop     hl
        push    hl
        ld      a,h
        or      l
        call    nz,number_print
        ld      hl,number_hint
        call    string_print
        call    prompt_end
ask_key:                                ; the number so far is on the stack
        ld      a,awaiting_number
        call    key_wait
        pop     de
        push    de
        cp      key_enter
        jr      z,ask_entered
        cp      key_delete
        jr      z,ask_delete
        sub     '0'
        cp      10
        jr      nc,ask_key
        ld      hl,-3277                ; ten times as much is past any range
        add     hl,de
        jr      c,ask_key
        ld      h,d
        ld      l,e
        add     hl,hl
        add     hl,hl
        add     hl,de
        add     hl,hl
        call    add_a
        ex      de,hl
        ld      hl,(ask_high)
        or      a
        sbc     hl,de
        jr      c,ask_key
ask_changed:
        pop     hl
        ex      de,hl
        jr      ask_show
ask_delete:
        ld      hl,10
        call    divide_magnitudes
        jr      ask_changed
ask_entered:
        ld      hl,(ask_low)
        ld      a,d
        or      e
        jr      z,ask_answered
        ex      de,hl
        compare_less h, l, d, e
        jr      c,ask_key
ask_answered:
        ex      (sp),hl
        call    prompt_clear
        pop     hl
        push    hl
        call    answer_echo
        pop     hl
        pop     bc
        call    input_given
        next

answer_mark:    .asciz  "> "
number_hint:    .asciz  "_  ENTER: done"
more_hint:      .asciz  " SPACE: more "
cancel_hint:    .asciz  " 0: back"
the_end:        .asciz  "The end. SPACE: play again"
