; Opcodes that this runtime does not have yet. Each stops the game.
op_toward:
op_draw_map:
op_clear_screen:
op_beat:
op_beep:
op_log:
op_typed_begin:
        jp      op_finish
