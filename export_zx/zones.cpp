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

/// Each line in its shorter form, for the far address `start`. Equal lines are kept once.
Bytes pack_cells(const image::Zone& zone, std::size_t start) {
    constexpr std::size_t nibbles_flag = 0x8000;
    Bytes packed(2 * zone_side);
    std::map<Bytes, std::size_t> places;
    for (std::size_t y = 0; y < zone_side; ++y) {
        const ByteSpan line = ByteSpan(zone.cells).subspan(y * zone_side, zone_side);
        const Bytes nibbles = as_nibbles(line);
        const auto [place, is_new] = places.try_emplace(nibbles, start % image::page_size + packed.size());
        if (const Bytes runs = as_runs(line); is_new && runs.size() < nibbles.size()) {
            append(packed, runs);
        } else if (is_new) {
            append(packed, nibbles);
            place->second |= nibbles_flag;
        }
        store(packed, 2 * y, place->second, 2);
    }
    return packed;
}

} // namespace

std::size_t append_zones(Bytes& pages, const std::vector<image::Zone>& zones, const Symbols& symbols) {
    // Headers and entries are aligned to their size, so that none lies across two pages.
    constexpr std::size_t entry_size = 4;
    const std::size_t header_size = symbols["zone_header_size"];
    const std::size_t first_header = round_up(pages.size(), header_size);
    pages.resize(first_header + zones.size() * header_size);

    for (std::size_t index = 0; index < zones.size(); ++index) {
        const image::Zone& zone = zones[index];
        const auto field = [&](std::string_view name) { return first_header + index * header_size + symbols[name]; };
        const auto store_rows = [&](std::size_t at, std::span<const image::Row> rows) {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                store(pages, at + 2 * i, rows[i], 2);
            }
        };
        store(pages, field("zone_row"), index + 1, 2);
        store_rows(field("zone_around"), zone.around);
        store_rows(field("zone_palette"), zone.palette);

        store(pages, field("zone_encounters"), pages.size(), 3);
        for (const auto& [encounter, x, y] : zone.encounters) {
            pages[field("zone_filter") + y % 16] |= static_cast<std::uint8_t>(1U << x % 8);
            append(pages, x);
            append(pages, y);
            append(pages, encounter, 2);
        }
        pages.resize(pages.size() + entry_size, 0xFF);

        Bytes cells = pack_cells(zone, pages.size());
        if (pages.size() % image::page_size + cells.size() > image::page_size) {
            pages.resize(round_up(pages.size(), image::page_size));
            cells = pack_cells(zone, pages.size());
        }
        store(pages, field("zone_cells"), pages.size(), 3);
        append(pages, cells);
        pages.resize(round_up(pages.size(), entry_size));
    }
    return first_header;
}

} // namespace rpgdb::zx
