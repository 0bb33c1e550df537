// What the screens are made of: places, colours, and lines of styled text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rpgdb::screens {

struct Point {
    int x = 0;
    int y = 0;

    bool operator==(const Point&) const = default;
};

struct Area {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    [[nodiscard]] int right() const { return x + width; }
    [[nodiscard]] int bottom() const { return y + height; }
    [[nodiscard]] bool holds(Point at) const { return at.x >= x && at.x < right() && at.y >= y && at.y < bottom(); }
    [[nodiscard]] Area row(int index) const { return {x, y + index, width, index >= 0 && index < height ? 1 : 0}; }
    [[nodiscard]] Area inset(int columns, int rows = 0) const {
        return {x + columns, y + rows, width - 2 * columns, height - 2 * rows};
    }

    /// These cut a strip off the area, and give it.
    Area take_top(int rows);
    Area take_bottom(int rows);
    Area take_left(int columns);
    Area take_right(int columns);
};

/// 0xRRGGBB. The terminal shows the nearest that it has.
using Rgb = std::int32_t;
/// The terminal's own ink or paper.
inline constexpr Rgb own_colour = -1;

/// `percent` of the way from one colour to the other.
[[nodiscard]] Rgb blend(Rgb from, Rgb to, int percent);

struct Style {
    Rgb ink = own_colour;
    Rgb paper = own_colour;
    bool bold = false;
    bool underline = false;
    /// Where there is no colour, it is shown reversed.
    bool stands_out = false;

    bool operator==(const Style&) const = default;
};

/// Inks without a paper are middle tones, which read on dark and on light terminals.
namespace theme {
inline constexpr Style plain{};
inline constexpr Style strong{.bold = true};
inline constexpr Style faint{0x808080};
inline constexpr Style keyword{.ink = 0x5F87D7, .bold = true};
inline constexpr Style quoted{0x5FAF5F};
inline constexpr Style number{0xD7875F};
inline constexpr Style key{0xAF87D7};
inline constexpr Style good{0x5FAF5F};
inline constexpr Style accent{.ink = 0x00AFAF, .bold = true};
inline constexpr Style error{.ink = 0xFF5F5F, .bold = true};
inline constexpr Style fault{.ink = 0xFFFFFF, .paper = 0xAF0000, .underline = true, .stands_out = true};
inline constexpr Style chosen{.ink = 0x000000, .paper = 0xFFD75F, .stands_out = true};
inline constexpr Style bar{0xD0D0D0, 0x303030};
inline constexpr Style bar_faint{0x949494, 0x303030};
inline constexpr Style bar_key{0xFFD75F, 0x303030, true};
inline constexpr Style bar_good{0x87D787, 0x303030};
inline constexpr Style bar_bad{0xFF8787, 0x303030, true};
} // namespace theme

/// Any bytes at all: control characters are spelled out when the text is measured or drawn.
struct Run {
    std::string text;
    Style style;
};

using Line = std::vector<Run>;

Line& operator+=(Line& line, const Line& more);

/// The letters that stand for a text on the screen, and the columns that one of them takes.
[[nodiscard]] std::u32string shown_letters(std::string_view text);
[[nodiscard]] int columns_of(char32_t letter);
[[nodiscard]] int columns_of(std::string_view text);
[[nodiscard]] int columns_of(const Line& line);

enum class Align : bool { left, right };

/// Exactly that wide: padded, or cut with an ellipsis.
[[nodiscard]] std::string fitted(std::string_view text, int width, Align align = Align::left);

/// Breaks at spaces where it can. Later lines are indented as far as the first, and by `hang` more.
[[nodiscard]] std::vector<Line> wrapped(const Line& line, int width, int hang = 0);

[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator = '\n');

void drop_last_letter(std::string& text);

/// "1 row", "1,200 rows".
[[nodiscard]] std::string counted(std::size_t number, std::string_view noun = {});

/// The first of `size` things to show, moved no further than it must for `wanted` to be among them.
[[nodiscard]] int scrolled(int first, int wanted, int size);

} // namespace rpgdb::screens
