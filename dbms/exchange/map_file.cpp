#include "dbms/exchange/map_file.hpp"

#include "dbms/exchange/text_file.hpp"
#include "dbms/exchange/zone_text.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::exchange {
namespace {

Tile glyph_tile(std::string_view glyph) {
    Tile tile{"", std::string(glyph)};
    if (const std::size_t bits = zone_glyphs.find(glyph); glyph.size() == 1 && bits != std::string_view::npos) {
        tile.slot = static_cast<int>(bits & storage::slot_bits);
        tile.marked = (bits & storage::marked_bit) != 0;
    }
    return tile;
}

/// The Moving AI benchmarks have their own glyphs, of which only . G and S can be walked on.
Tile benchmark_tile(std::string_view glyph) {
    const std::map<std::string_view, std::string_view> terrains{
        {".", "plain"}, {"G", "plain"}, {"S", "swamp"}, {"W", "water"}, {"@", "wall"}, {"O", "wall"}, {"T", "wall"}};
    return {"", std::string(glyph), std::string(terrains.contains(glyph) ? terrains.at(glyph) : "")};
}

bool is_number_list(std::string_view line) {
    return line.find(',') != std::string_view::npos && line.find_first_of("0123456789") != std::string_view::npos &&
           line.find_first_not_of("0123456789-, ") == std::string_view::npos;
}

std::string_view take_grid_cell(std::string_view& line, bool numbers) {
    const std::string_view start = line;
    if (numbers) {
        const std::string_view number = line.substr(0, line.find(','));
        line.remove_prefix(std::min(line.size(), number.size() + 1));
        return text::trim(number);
    }
    text::take_letter(line);
    return start.substr(0, start.size() - line.size());
}

} // namespace

void check_map_size(const Span& where, std::int64_t width, std::int64_t height) {
    if (width <= 0 || height <= 0) {
        throw Error(where, "the map has no cells");
    }
    if (width > MapFile::max_area / height) {
        throw Error(where,
                    fmt::format("the map is {} x {} cells, and the most is {}", width, height, MapFile::max_area),
                    "split it");
    }
}

MapFile read_grid(const Source& source) {
    std::vector<std::string_view> lines = grid_lines(source);
    constexpr std::size_t benchmark_header = 4;
    const bool is_benchmark =
        lines.size() > benchmark_header && lines[0].starts_with("type ") && lines[benchmark_header - 1] == "map";
    if (is_benchmark) {
        lines.erase(lines.begin(), lines.begin() + benchmark_header);
    }
    if (lines.empty()) {
        throw Error(source.name + " holds no map");
    }
    const bool numbers = is_number_list(lines.front());
    MapFile map;
    Patch patch;
    // Tiled exports an empty cell as -1.
    std::map<std::string_view, std::uint32_t> known{{"-1", 0}};
    Faults faults;
    for (const std::string_view line : lines) {
        int width = 0;
        for (std::string_view rest = line; !rest.empty(); ++width) {
            const std::string_view cell = take_grid_cell(rest, numbers);
            const auto [entry, is_new] = known.try_emplace(cell, map.tiles.size() + 1);
            if (is_new) {
                map.tiles.push_back(is_benchmark ? benchmark_tile(cell) : glyph_tile(cell));
            }
            patch.tiles.push_back(entry->second);
        }
        if (map.width == 0) {
            check_map_size(span_of(source, line), width, static_cast<std::int64_t>(lines.size()));
            map.width = width;
        } else if (width != map.width) {
            faults.add(Error(span_of(source, line),
                             fmt::format("this line has {}, and the first has {}", counted(width, "cell"), map.width)));
        }
    }
    faults.raise();
    map.height = static_cast<int>(lines.size());
    patch.width = map.width;
    map.patches.push_back(std::move(patch));
    return map;
}

MapFile read_raw_zone(const std::string& name, std::string_view bytes) {
    constexpr int side = storage::zone_side;
    if (bytes.size() != storage::zone_size) {
        throw Error(
            fmt::format("{} has {}; a raw zone has {}", name, counted(bytes.size(), "byte"), storage::zone_size));
    }
    MapFile map{side, side};
    for (std::size_t bits = 0; bits < zone_glyphs.size(); ++bits) {
        map.tiles.push_back(glyph_tile(zone_glyphs.substr(bits, 1)));
    }
    Patch& patch = map.patches.emplace_back(Patch{0, 0, side});
    std::size_t flagged = 0;
    for (int y = side - 1; y >= 0; --y) {
        for (const char byte : bytes.substr(static_cast<std::size_t>(y) * side, side)) {
            patch.tiles.push_back(1 + (byte & storage::painted_bits));
            flagged += (byte & ~storage::painted_bits) != 0 ? 1 : 0;
        }
    }
    if (flagged > 0) {
        map.notes.push_back(fmt::format("bits 4-7 of {} are left out: they follow from the table of encounters",
                                        counted(flagged, "cell")));
    }
    return map;
}

} // namespace rpgdb::exchange
