#pragma once

#include <string>
#include <string_view>

namespace rpgdb::catalog {

/// A DICE value, such as 2d6+1. It is stored as its text. A fixed amount has no dice: "3".
struct Dice {
    static constexpr int max_count = 100;
    static constexpr int max_sides = 255;
    static constexpr int max_bonus = 1000;

    int count = 0;
    int sides = 1;
    int bonus = 0;

    [[nodiscard]] int least() const { return count + bonus; }
    [[nodiscard]] int greatest() const { return count * sides + bonus; }
    [[nodiscard]] double mean() const { return (least() + greatest()) / 2.0; }
    /// The chance, 0 to 1, that a roll comes to `target` or more.
    [[nodiscard]] double chance(double target) const;
};

/// Reads "2d6+1", "d20", "1D4 - 1" or "3". Throws Error for anything else, and for dice past the limits above.
[[nodiscard]] Dice parse_dice(std::string_view text);
[[nodiscard]] std::string to_text(const Dice& dice);

} // namespace rpgdb::catalog
