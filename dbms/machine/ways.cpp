#include "dbms/machine/ways.hpp"

#include <algorithm>

namespace rpgdb::machine {

namespace {

constexpr int zone_side = image::Zone::side;
constexpr std::size_t most_fields = 8192;

using Cells = decltype(image::Zone::cells);

int offset_of(int place) {
    return place / 256 * zone_side + place % 256;
}

/// Breadth first. A cell that is one step further than several of its neighbours takes the lowest way.
Cells ways_to(int goal, const Cells& cells, std::uint16_t mask) {
    Cells ways{};
    std::array<int, std::tuple_size_v<Cells>> steps{};
    std::vector<int> reached{goal};
    steps[goal] = 1;
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const int cell = reached[next];
        const auto come_from = [&](bool inside, int other, std::uint8_t way) {
            if (inside && steps[other] == 0) {
                steps[other] = steps[cell] + 1;
                ways[other] = way;
                if ((mask >> (cells[other] & 0x0F) & 1) != 0) {
                    reached.push_back(other);
                }
            } else if (inside && steps[other] == steps[cell] + 1) {
                ways[other] = std::min(ways[other], way);
            }
        };
        come_from(cell >= zone_side, cell - zone_side, 1);
        come_from(cell % zone_side > 0, cell - 1, 2);
        come_from(cell < zone_side * (zone_side - 1), cell + zone_side, 3);
        come_from(cell % zone_side < zone_side - 1, cell + 1, 4);
    }
    return ways;
}

} // namespace

int Ways::toward(const image::Image& image, std::span<const std::uint8_t> edits, image::Row zone, int from, int goal,
                 std::uint16_t mask) {
    if (!std::ranges::equal(edits, edits_) || fields_.size() > most_fields) {
        edits_.assign(edits.begin(), edits.end());
        fields_.clear();
    }
    const auto [entry, is_new] = fields_.try_emplace(std::uint64_t{zone} << 32U | std::uint64_t{mask} << 16U | goal);
    if (is_new) {
        Cells cells = image.zones.at(zone - 1).cells;
        for (auto edit = edits.subspan(1); !edit.empty(); edit = edit.subspan(image::CellEdits::entry_size)) {
            if ((edit[0] | edit[1] << 8) == zone) {
                cells.at(edit[3] * zone_side + edit[2]) = edit[4];
            }
        }
        entry->second = ways_to(offset_of(goal), cells, mask);
    }
    return entry->second.at(offset_of(from));
}

} // namespace rpgdb::machine
