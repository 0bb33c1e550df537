; Opcodes that this runtime does not have yet. Each stops the game.
        jp      op_finish
