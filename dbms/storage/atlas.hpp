// The map in memory: each zone's place in the grid, its palette and its bytes.
//
// The file keeps one blob a zone, with bits 0-3 only. Bits 4-7 are worked out from `encounters` when they are first
// asked for, so they cannot disagree with that table. Everything is read when it is first needed.
#pragma once

#include "dbms/storage/cell.hpp"

#include <vector>

namespace rpgdb::storage {

class Connection;

struct GridPlace {
    int gx = 0;
    int gy = 0;
};

/// The terrains' keys, by slot.
using Palette = std::array<std::string, palette_size>;

struct Zone {
    std::string id;
    /// None for a dungeon or an interior.
    std::optional<GridPlace> place;
    /// An index into Atlas::palettes().
    std::size_t palette = 0;
};

class Atlas {
public:
    /// In key order.
    const std::vector<Zone>& zones();
    const std::vector<Palette>& palettes();

    /// All eight bits.
    const Cells& cells(std::size_t zone);
};

} // namespace rpgdb::storage
