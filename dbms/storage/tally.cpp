#include "dbms/storage/tally.hpp"

namespace rpgdb::storage {

void tally(const Cells& cells, const Rectangle& within, std::vector<Tally>& tallies) {
    // Neighbours are mostly alike, and would wait for each other on one counter.
    std::array<std::array<std::uint16_t, 256>, 4> counts{};
    for (int y = within.y0; y <= within.y1; ++y) {
        const std::uint8_t* row = cells.data() + std::ptrdiff_t{y} * zone_side;
        int x = within.x0;
        for (; x + 3 <= within.x1; x += 4) {
            ++counts[0][row[x]];
            ++counts[1][row[x + 1]];
            ++counts[2][row[x + 2]];
            ++counts[3][row[x + 3]];
        }
        for (; x <= within.x1; ++x) {
            ++counts[x % 4][row[x]];
        }
    }
    tallies.clear();
    for (int byte = 0, left = within.area(); left > 0; ++byte) {
        if (const int count = counts[0][byte] + counts[1][byte] + counts[2][byte] + counts[3][byte]; count > 0) {
            tallies.push_back({static_cast<std::uint8_t>(byte), static_cast<std::uint16_t>(count)});
            left -= count;
        }
    }
}

} // namespace rpgdb::storage
