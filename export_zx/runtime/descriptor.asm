; All that the runtime knows of a game. The exporter fills it in, finding each field by its name.
descriptor:
                .space  8 * 256         ; font
                .byte   1, 2, 4, 8, 16, 32, 64, 128     ; bit_masks

game_start:     .space  3               ; far addresses of bytecode
game_resume:    .space  3
game_zones:     .space  3               ; far addresses of each directory's entry 0
game_texts:     .space  3
game_pictures:  .space  3
game_panel:     .space  3               ; the backdrop of the labels' lines
game_backdrop:  .space  3               ; and the rest of it
game_scratch:   .space  3               ; the first page past the disk's
game_page_colours: .space 1             ; of lines that CLEAR has blanked

game_state_size: .space 2
game_checkpoint: .space 2               ; where the copy of the state is kept: see saves.asm
game_checkpoint_bank: .space 1
game_save_sectors: .space 1
game_layout:    .space  4               ; a hash of the state's names, from which every checksum starts
game_identity:  .space  2               ; the checksum of the saves' first sector
game_page_sums: .space  2               ; where the checksum of each page is kept
game_fuel:      .space  2
game_edits:     .space  1               ; the capacity of the cell edits
game_is_real_time: .space 1
game_keeps_map: .space  1               ; 255 or 0: see tiles.asm
game_max_routes: .space 1
game_save_verb: .space  1
game_load_verb: .space  1

game_files:     .space  1
game_ram_sectors: .space 1
game_needs_banks: .space 1

max_slots       = 52
game_slot_count: .space 1
game_filled:    .space  1               ; at boot, each of these first slots is given the page of its number
game_pinned:    .space  1               ; and these keep it for good
game_slots:     .space  max_slots       ; each as page_table would name it

game_verbs:     .space  128             ; the row of `verbs` for each key, or 0
