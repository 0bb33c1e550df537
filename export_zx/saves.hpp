// Saved games on a disk, in the form of runtime/saves.asm.
#pragma once

#include "export_zx/trdos.hpp"

namespace rpgdb::zx {

struct SavedGames {
    /// Says to the host what each byte of a state is. The Spectrum knows only its hash.
    std::string names;
    /// Empty for a slot that holds no sound save.
    std::array<Bytes, image::save_slots> states;
    /// The slots, from 1, of which something has been written and nothing is sound.
    std::vector<int> damaged;
};

inline constexpr std::string_view ram_file_name = "rpgdataB";
inline constexpr std::string_view saves_file_name = "rpgdataC";

struct Checksum {
    std::uint16_t sum = 0;
    std::uint16_t sum_of_sums = 0;
};

/// Where the checksums of a game start, so that a save of another layout never passes for one of its own.
[[nodiscard]] Checksum layout_of(std::string_view names);
[[nodiscard]] Checksum checksum(ByteSpan bytes, Checksum start);

/// Of one copy of a save, and so of the checkpoint's buffer.
[[nodiscard]] std::size_t save_size(std::size_t state_size);

/// The content of the saves' file. `game` is whatever tells this game from another.
[[nodiscard]] Bytes write_saves(const SavedGames& saves, std::size_t state_size, ByteSpan game);
/// The files `rpgnameA` and on.
[[nodiscard]] std::vector<DiskFile> write_names(std::string_view names);

/// From a .trd or an .scl. Throws Error unless it holds a game of rpgdb, with the names of its saves intact.
[[nodiscard]] SavedGames read_saves(ByteSpan disk);
/// Whether anything has ever been saved on it, however damaged the rest is.
[[nodiscard]] bool may_hold_saves(ByteSpan disk);

/// The state with which the disk's game begins. Throws as read_saves() does.
[[nodiscard]] Bytes first_state(ByteSpan disk);
/// The .trd or .scl with a state of its own game in a slot, from 1. Nothing else in it changes.
[[nodiscard]] Bytes with_save(ByteSpan disk, int slot, const Bytes& state);

} // namespace rpgdb::zx
