#include "dbms/exchange/terrain_look.hpp"

#include "dbms/exchange/numbers.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::exchange {
namespace {

struct Pattern {
    char32_t glyph = ' ';
    Stencil shadow = 0;
    Stencil light = 0;
    unsigned rarity = 1;
};

constexpr Pattern tufts{U'·', 0x0000002810000000, 0, 7};
constexpr Pattern grit{U':', 0x0020000004004000, 0, 2};
constexpr Pattern trees{U'♣', 0x00080C0C1E3E0800, 0x0010307060400000};
constexpr Pattern peaks{U'▲', 0x0008080C1C0E1F00, 0x0010303060604000};
constexpr Pattern mounds{U'∩', 0x0000001824420000, 0};
constexpr Pattern reeds{U'"', 0x0010543800000000, 0x00000000007C0000, 2};
constexpr Pattern waves{U'≈', 0, 0x0000304906000000, 6};
constexpr Pattern bricks{U'#', 0x202020FF020202FF, 0};
constexpr Pattern flags{U'+', 0x01010101010101FF, 0};
constexpr Pattern planks{U'=', 0x1111111111111111, 0};

struct KnownLook {
    std::string_view words;
    std::uint32_t colour;
    Pattern pattern;
    bool has_shore = false;
};

constexpr std::array<KnownLook, 14> known_looks{{
    {"bridge door", 0xA87C4A, planks},
    {"road path street track", 0xEBD3A0, grit},
    {"forest wood woods tree trees jungle", 0x4C8A4A, trees},
    {"mountain mountains rock cliff", 0x9A8F84, peaks},
    {"hill hills", 0xA9AC66, mounds},
    {"swamp marsh bog", 0x6F8C72, reeds},
    {"water sea ocean lake river", 0x4A86BA, waves, true},
    {"lava fire", 0xD4552A, waves, true},
    {"wall", 0x5C5561, bricks},
    {"floor", 0xD3C8B8, flags},
    {"sand desert beach", 0xE6CF86, grit},
    {"snow ice", 0xE8F0F4, tufts},
    {"field farm", 0xC9C46A, planks},
    {"plain plains grass meadow", 0xA5C47A, tufts},
}};

/// A terrain that no word describes keeps one colour and pattern, whatever others come and go.
KnownLook look_of(const std::string& id) {
    const std::string spaced_id = [&] {
        std::string words = " " + id + " ";
        std::replace(words.begin(), words.end(), '_', ' ');
        return words;
    }();
    for (const KnownLook& look : known_looks) {
        for (std::string_view rest = look.words; !rest.empty();) {
            const std::string_view word = rest.substr(0, rest.find(' '));
            if (spaced_id.find(fmt::format(" {} ", word)) != std::string::npos) {
                return look;
            }
            rest.remove_prefix(std::min(rest.size(), word.size() + 1));
        }
    }
    std::uint32_t hash = 0;
    for (const char byte : id) {
        hash = (hash + static_cast<std::uint8_t>(byte)) * 0x9E3779B1U;
    }
    return {"", (hash >> 8U & 0x7F7F7FU) + 0x585858U, std::array{grit, mounds, flags, tufts}.at(hash >> 30U)};
}

} // namespace

TerrainLook::TerrainLook(const ChartTerrain& terrain) {
    KnownLook look = look_of(terrain.id);
    if (const std::string_view colour = terrain.colour; !colour.empty()) {
        const auto rgb = parse_integer<std::uint32_t>(colour.substr(1), 16);
        if (!rgb || colour.size() != 7 || colour[0] != '#') {
            throw Error(fmt::format("terrains[{}].colour is '{}'", terrain.id, colour), "write it like '#4c8a4a'");
        }
        look.colour = *rgb;
    }
    ground_ = Colour::of(look.colour);
    glyph_ = look.pattern.glyph;
    shadow_ = look.pattern.shadow;
    light_ = look.pattern.light;
    rarity_ = look.pattern.rarity;
    has_shore_ = look.has_shore;
}

void TerrainLook::draw(Canvas& canvas, Point corner, int size, bool marked, unsigned variety) const {
    const Colour ground = ground_.toward(black, static_cast<int>(variety / rarity_ % 3));
    canvas.fill(corner, {size, size}, ground);
    if (size >= 8 && variety % rarity_ == 0) {
        canvas.stamp(corner, shadow_, size / 8, ground.toward(black, rarity_ == 1 ? 28 : 16));
        canvas.stamp(corner, light_, size / 8, ground.toward(white, 28));
    }
    if (marked) {
        for (int row = 0; row <= size / 2; ++row) {
            canvas.fill(corner + Point{0, row}, {std::max(size / 2 - row, 1), 1}, Colour::of(0xFF7A1A));
        }
    }
}

} // namespace rpgdb::exchange
