; Opcodes that wait for a command, a number, or the end.

        variable ask_low, 2
        variable ask_high, 2

op_await_command:
        push    hl
        push    bc
command_prepare:
        call    story_read
        call    checkpoint_take
        call    view_prepare
command_wait:
        ld      a,awaiting_command
        call    key_wait
        or      a
        jr      z,command_given
        call    verb_of_key
        jr      z,command_wait
        ld      hl,command_prepare
        push    hl
        ld      hl,(game_save_verb)
        cp      l
        jp      z,game_save
        cp      h
        jp      z,game_load
        pop     hl
command_given:
        ld      l,a
        ld      h,0
answer_given:
        pop     bc
        call    input_given
        call    code_reenter
        next

op_finish:
        call    story_read
        ld      hl,(message_the_end)
        call    prompt_show
        ld      a,awaiting_restart
        call    key_wait
        call    key_is_more
        jp      z,new_game
        call    load_if_asked
        jr      op_finish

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
space_put:
        ld      a,' '
        jp      letter_put

; Prints "> " and the number in HL, unless that is 0.
answer_print:
        push    hl
        ld      hl,answer_mark
        call    string_print
        pop     hl
        ld      a,h
        or      l
        ret     z
        jp      number_print

; Ends a prompt at which the player types.
typing_prompt_end:
        ld      hl,typing_mark
        call    string_print
        ld      hl,(message_done)
        call    string_print
        jp      prompt_end

; Clears the prompt, and tells the number in HL as the player's answer.
answer_echo:
        push    hl
        call    prompt_clear
        call    story_begin
        ld      hl,answer_mark
        call    string_print
        pop     hl
        call    number_print
        jp      story_end

; A digit that would make the number too large is ignored, and Enter alone gives the lowest. Up and down count.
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
        pop     hl
        push    hl
        call    answer_print
        call    typing_prompt_end
ask_key:                                ; the number so far is on the stack
        ld      a,awaiting_number
        call    key_wait
        pop     de
        push    de
        call    key_is_enter
        jr      z,ask_entered
        ld      hl,1
        cp      key_up
        jr      z,ask_add
        ld      hl,-1
        cp      key_down
        jr      z,ask_add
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
        ld      e,a
        ld      d,0
ask_add:
        add     hl,de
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
        pop     de
        push    hl
        call    answer_echo
        pop     hl
        jp      answer_given

answer_mark:    .asciz  "> "
typing_mark:    .asciz  "_  "
