// Writing one saved game into a disk that has been exported.
#pragma once

#include "export_zx/saves.hpp"

namespace rpgdb::zx {

/// The state with which the disk's game begins. Throws as read_saves() does.
[[nodiscard]] Bytes first_state(ByteSpan disk);

/// The .trd or .scl with a state of its own game in a slot, from 1. Nothing else in it changes.
[[nodiscard]] Bytes with_save(ByteSpan disk, int slot, const Bytes& state);

} // namespace rpgdb::zx
