; All that the runtime knows of a game. The exporter fills it in, finding each field by its name.
descriptor:
                .space  8 * 256         ; font
                .space  2 * 256         ; pairs
                .byte   1, 2, 4, 8, 16, 32, 64, 128     ; bit_masks

game_start:     .space  3               ; far addresses of bytecode
game_resume:    .space  3
game_zones:     .space  3               ; far addresses of each directory's entry 0, which does not exist
game_texts:     .space  3
game_pictures:  .space  3
game_backdrop:  .space  3

game_state_size: .space 2
game_checkpoint: .space 2               ; where the copy of the state is kept
game_fuel:      .space  2
game_edits:     .space  1               ; the capacity of the cell edits

game_files:     .space  1
game_ram_sectors: .space 1

max_slots       = 56
game_slot_count: .space 1               ; the pool; at boot, slot n is given page n
game_pinned:    .space  1               ; the first slots, which keep those pages for good
game_slots:     .space  max_slots       ; each as page_table would name it

game_verbs:     .space  128             ; the row of `verbs` for each key, or 0
