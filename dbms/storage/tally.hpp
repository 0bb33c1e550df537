// Counting the bytes of a zone.
#pragma once

#include "dbms/storage/cell.hpp"

#include <vector>

namespace rpgdb::storage {

/// Cells of one zone, both ends included. The default is the whole zone.
struct Rectangle {
    int x0 = 0;
    int x1 = zone_side - 1;
    int y0 = 0;
    int y1 = zone_side - 1;

    [[nodiscard]] int area() const { return x1 < x0 || y1 < y0 ? 0 : (x1 - x0 + 1) * (y1 - y0 + 1); }
};

/// How many cells hold one byte.
struct Tally {
    std::uint8_t byte = 0;
    std::uint16_t count = 0;
};

/// Replaces `tallies` with those of the rectangle, in the order of their bytes.
void tally(const Cells& cells, const Rectangle& within, std::vector<Tally>& tallies);

} // namespace rpgdb::storage
