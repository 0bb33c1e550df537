#include "dbms/exchange/merge.hpp"

#include "dbms/exchange/text_file.hpp"
#include "dbms/exchange/zone_text.hpp"

#include <fmt/core.h>

namespace rpgdb::exchange {

Merged merge_zones(const Versions& versions) {
    const storage::Cells base = versions.base.text.empty() ? storage::Cells{} : read_zone(versions.base);
    storage::Cells ours = read_zone(versions.ours);
    storage::Cells theirs = read_zone(versions.theirs);
    const std::string line_end(line_end_of(versions.ours.text));

    Merged merged;
    for (int y = storage::zone_side - 1; y >= 0; --y) {
        for (int x = 0; x < storage::zone_side; ++x) {
            const int at = y * storage::zone_side + x;
            for (const int bits : {storage::slot_bits, storage::marked_bit}) {
                const std::array sides{base[at] & bits, ours[at] & bits, theirs[at] & bits};
                if (const int* value = merge_value(sides[0], sides[1], sides[2])) {
                    ours[at] = static_cast<std::uint8_t>((ours[at] & ~bits) | *value);
                    theirs[at] = static_cast<std::uint8_t>((theirs[at] & ~bits) | *value);
                } else {
                    merged.clashes.push_back(fmt::format("the cell at x {}, y {} is '{}' in ours and '{}' in theirs", x,
                                                         y, zone_glyphs[ours[at]], zone_glyphs[theirs[at]]));
                }
            }
        }
        const std::string our_line = zone_line(ours, y) + line_end;
        const std::string their_line = zone_line(theirs, y) + line_end;
        merged.text += our_line == their_line ? our_line : mark_clash(our_line, their_line, line_end);
    }
    return merged;
}

} // namespace rpgdb::exchange
