// A cell of the map, and the byte that describes it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace rpgdb::storage {

inline constexpr int zone_side = 40;
inline constexpr int zone_size = zone_side * zone_side;
inline constexpr int palette_size = 8;
inline constexpr int max_zones = 16384;

[[nodiscard]] constexpr bool within_zone(std::int64_t coordinate) {
    return coordinate >= 0 && coordinate < zone_side;
}

/// The gx of a wx, or the gy of a wy.
[[nodiscard]] constexpr std::int64_t zone_of(std::int64_t coordinate) {
    return coordinate / zone_side - (coordinate % zone_side < 0 ? 1 : 0);
}

/// The (dx, dy) of a step north, east, south and west.
inline constexpr std::array<std::pair<int, int>, 4> straight_steps{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};

/// A zone's bytes, at y * 40 + x. East is +x and north is +y.
using Cells = std::array<std::uint8_t, zone_size>;

inline constexpr std::uint8_t slot_bits = 0x07;
inline constexpr std::uint8_t marked_bit = 0x08;
/// What designers and rules write. The other four bits follow from the encounters.
inline constexpr std::uint8_t painted_bits = slot_bits | marked_bit;

/// The columns of `geo`, which are also the fields of a CELL value.
enum class CellField : std::uint8_t { zone, x, y, terrain, marked, enemy, landmark, item, event, byte, wx, wy };

inline constexpr std::array<std::string_view, 12> cell_field_names{
    "zone", "x", "y", "terrain", "marked", "enemy", "landmark", "item", "event", "byte", "wx", "wy"};

[[nodiscard]] constexpr bool follows_encounters(CellField field) {
    return field >= CellField::enemy && field <= CellField::byte;
}

/// The bit of one of the five flags, `marked` to `event`.
[[nodiscard]] constexpr std::uint8_t flag_bit(CellField flag) {
    return static_cast<std::uint8_t>(marked_bit << (static_cast<int>(flag) - static_cast<int>(CellField::marked)));
}

/// A CELL value. In SQL and in results it is the text "b2:10:7".
struct CellName {
    std::string_view zone;
    int x = 0;
    int y = 0;
};

[[nodiscard]] std::optional<CellName> parse_cell(std::string_view text);
[[nodiscard]] std::string to_text(const CellName& cell);

} // namespace rpgdb::storage
