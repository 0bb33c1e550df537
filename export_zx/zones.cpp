#include "export_zx/zones.hpp"

namespace rpgdb::zx {

namespace {

constexpr std::size_t zone_side = image::Zone::side;

Bytes as_runs(ByteSpan line) {
    constexpr std::size_t longest = 16;
    Bytes runs;
    for (std::size_t x = 0, length = 0; x < line.size(); x += length) {
        for (length = 1; length < longest && x + length < line.size() && line[x + length] % 16 == line[x] % 16;) {
            ++length;
        }
        append(runs, line[x] % 16 * longest + longest - length);
    }
    return runs;
}

Bytes as_nibbles(ByteSpan line) {
    Bytes nibbles;
    for (std::size_t x = 0; x < line.size(); x += 2) {
        append(nibbles, line[x] % 16 + line[x + 1] % 16 * 16);
    }
    return nibbles;
}

/// Each line in its shorter form. Equal lines are kept once.
Bytes pack_cells(const image::Zone& zone) {
    constexpr std::size_t nibbles_flag = 0x8000;
    Bytes packed(2 * zone_side);
    std::map<Bytes, std::size_t> places;
    for (std::size_t y = 0; y < zone_side; ++y) {
        const ByteSpan line = ByteSpan(zone.cells).subspan(y * zone_side, zone_side);
        const Bytes nibbles = as_nibbles(line);
        const auto [place, is_new] = places.try_emplace(nibbles, packed.size());
        if (const Bytes runs = as_runs(line); is_new && runs.size() < nibbles.size()) {
            append(packed, runs);
        } else if (is_new) {
            append(packed, nibbles);
            place->second |= nibbles_flag;
        }
        store(packed, 2 * y, place->second - (2 * y + 1), 2);
    }
    return packed;
}

/// Groups of four, as near to squares as the grid allows.
std::vector<std::size_t> neighbours_together(const std::vector<image::Zone>& zones) {
    std::vector<std::size_t> order;
    std::vector<bool> is_taken(zones.size());
    for (std::size_t first = 0; first < zones.size(); ++first) {
        if (is_taken[first]) {
            continue;
        }
        for (const int place : {4, 5, 7, 8}) {
            const std::size_t row = place == 4 ? first + 1 : zones[first].around.at(place);
            if (row != 0 && !is_taken[row - 1]) {
                is_taken[row - 1] = true;
                order.push_back(row - 1);
            }
        }
    }
    return order;
}

} // namespace

void place_zones(Pages& pages, std::size_t directory, const std::vector<image::Zone>& zones, const Symbols& symbols) {
    // Entries are aligned to their size, so that none lies across two pages.
    constexpr std::size_t entry_size = 4;
    for (const std::size_t index : neighbours_together(zones)) {
        const image::Zone& zone = zones[index];
        Bytes packed(symbols["zone_header_size"]);
        const auto store_rows = [&](std::string_view field, std::span<const image::Row> rows) {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                store(packed, symbols[field] + 2 * i, rows[i], 2);
            }
        };
        store(packed, symbols["zone_row"], index + 1, 2);
        store_rows("zone_around", zone.around);
        store_rows("zone_palette", zone.palette);
        Bytes encounters;
        for (const auto& [encounter, x, y] : zone.encounters) {
            packed[symbols["zone_filter"] + y % 16] |= static_cast<std::uint8_t>(1U << x % 8);
            append(encounters, x | y << 8 | std::size_t{encounter} << 16U, entry_size);
        }
        encounters.resize(encounters.size() + entry_size, 0xFF);

        const std::size_t cells_at = packed.size();
        append(packed, pack_cells(zone));
        packed.resize(round_up(packed.size(), entry_size));
        const std::size_t encounters_at = packed.size();
        const bool fits_one_page = packed.size() + encounters.size() <= image::page_size;
        append(packed, fits_one_page ? ByteSpan(encounters) : ByteSpan());
        const std::size_t start = pages.add_whole(packed, entry_size);
        const std::size_t first_encounter = fits_one_page ? start + encounters_at : pages.add(encounters, entry_size);
        store(pages.bytes, start + symbols["zone_cells"], start + cells_at, 3);
        store(pages.bytes, start + symbols["zone_encounters"], first_encounter, 3);
        pages.set_entry(directory, index + 1, start);
        pages.charge("zone", zone.id, encounters_at + encounters.size(), start);
    }
}

} // namespace rpgdb::zx
