#include "dbms/exchange/zone_text.hpp"

#include "dbms/exchange/faults.hpp"
#include "dbms/exchange/text_file.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

namespace rpgdb::exchange {

using storage::zone_side;

std::vector<std::string_view> grid_lines(const Source& source) {
    std::vector<std::string_view> lines;
    for (std::string_view rest = text::without_bom(source.text); !rest.empty();) {
        refuse_clash(source, rest);
        if (const std::string_view line = text::trim(take_line(rest)); !line.empty()) {
            lines.push_back(line);
        }
    }
    return lines;
}

storage::Cells read_zone(const Source& source) {
    static constexpr auto bits_of = [] {
        std::array<std::uint8_t, 256> bits{};
        for (std::size_t i = 0; i < zone_glyphs.size(); ++i) {
            bits[static_cast<std::uint8_t>(zone_glyphs[i])] = static_cast<std::uint8_t>(i);
        }
        return bits;
    }();

    const std::vector<std::string_view> lines = grid_lines(source);
    storage::Cells cells{};
    Faults faults;
    int y = zone_side;
    for (const std::string_view line : lines) {
        --y;
        const std::size_t odd = line.find_first_not_of(zone_glyphs);
        if (odd != std::string_view::npos) {
            std::string_view rest = line.substr(odd);
            text::take_letter(rest);
            const std::string_view glyph = line.substr(odd, line.size() - odd - rest.size());
            faults.add(Error(span_of(source, glyph), fmt::format("'{}' is not a glyph of the map", glyph),
                             fmt::format("slots 0 to 7 are {} and, when marked, {}",
                                         zone_glyphs.substr(0, storage::palette_size),
                                         zone_glyphs.substr(storage::palette_size))));
        } else if (line.size() != zone_side) {
            faults.add(Error(span_of(source, line),
                             fmt::format("this line has {}; a zone has {}", counted(line.size(), "cell"), zone_side)));
        } else if (y >= 0) {
            for (int x = 0; x < zone_side; ++x) {
                cells[y * zone_side + x] = bits_of[static_cast<std::uint8_t>(line[x])];
            }
        }
    }
    faults.raise();
    if (y != 0) {
        throw Error(fmt::format("{} has {}; a zone has {}", source.name, counted(lines.size(), "line"), zone_side));
    }
    return cells;
}

std::string zone_line(const storage::Cells& cells, int y) {
    std::string line(zone_side, ' ');
    for (int x = 0; x < zone_side; ++x) {
        line[x] = zone_glyphs[cells[y * zone_side + x] & storage::painted_bits];
    }
    return line;
}

std::string write_zone(const storage::Cells& cells, std::string_view line_end) {
    std::string text;
    for (int y = zone_side - 1; y >= 0; --y) {
        text.append(zone_line(cells, y)).append(line_end);
    }
    return text;
}

} // namespace rpgdb::exchange
