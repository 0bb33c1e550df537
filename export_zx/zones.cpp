#include "export_zx/zones.hpp"

namespace rpgdb::zx {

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

        store(pages, field("zone_cells"), pages.size(), 3);
        for (std::size_t cell = 0; cell < zone.cells.size(); cell += 2) {
            append(pages, zone.cells[cell] % 16 + zone.cells[cell + 1] % 16 * 16);
        }
    }
    return first_header;
}

} // namespace rpgdb::zx
