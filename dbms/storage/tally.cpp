#include "dbms/storage/tally.hpp"

#include <bit>
#include <numeric>

namespace rpgdb::storage {
namespace {

/// Written so that the compiler compares 32 cells at a time.
int count_of(const Cells& cells, std::uint8_t byte) {
    std::array<std::uint8_t, 32> lanes{};
    for (std::size_t at = 0; at < cells.size(); at += lanes.size()) {
#pragma GCC unroll 2
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            lanes[lane] = static_cast<std::uint8_t>(lanes[lane] + (cells[at + lane] == byte ? 1 : 0));
        }
    }
    return std::accumulate(lanes.begin(), lanes.end(), 0);
}

/// Where a whole zone uses few bits, a pass for each byte that they can make is quicker than one that counts all.
bool tally_few(const Cells& cells, std::vector<Tally>& tallies) {
    std::uint8_t used = 0;
    for (const std::uint8_t byte : cells) {
        used |= byte;
    }
    if (std::popcount(used) > 4) {
        return false;
    }
    for (int byte = 0, left = zone_size; left > 0; byte = (byte - used) & used) {
        if (const int count = count_of(cells, static_cast<std::uint8_t>(byte)); count > 0) {
            tallies.push_back({static_cast<std::uint8_t>(byte), static_cast<std::uint16_t>(count)});
            left -= count;
        }
    }
    return true;
}

} // namespace

void tally(const Cells& cells, const Rectangle& within, std::vector<Tally>& tallies) {
    tallies.clear();
    if (within.area() == zone_size && tally_few(cells, tallies)) {
        return;
    }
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
    for (int byte = 0, left = within.area(); left > 0; ++byte) {
        if (const int count = counts[0][byte] + counts[1][byte] + counts[2][byte] + counts[3][byte]; count > 0) {
            tallies.push_back({static_cast<std::uint8_t>(byte), static_cast<std::uint16_t>(count)});
            left -= count;
        }
    }
}

} // namespace rpgdb::storage
