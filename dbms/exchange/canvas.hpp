// A colour picture to draw on. Whatever falls outside it is cut off.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rpgdb::exchange {

struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    [[nodiscard]] static constexpr Colour of(std::uint32_t rgb) {
        return {static_cast<std::uint8_t>(rgb >> 16U), static_cast<std::uint8_t>(rgb >> 8U),
                static_cast<std::uint8_t>(rgb)};
    }
    /// That many hundredths of the way to the other.
    [[nodiscard]] Colour toward(Colour other, int percent) const;
};

inline constexpr Colour black = Colour::of(0x000000);
inline constexpr Colour white = Colour::of(0xFFFFFF);

/// From the top left corner.
struct Point {
    int x = 0;
    int y = 0;

    [[nodiscard]] Point operator+(Point other) const { return {x + other.x, y + other.y}; }
};

/// Eight rows of eight dots, the top row in the highest byte.
using Stencil = std::uint64_t;

class Canvas {
public:
    Canvas(int width, int height, Colour colour);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }

    /// Below 100 percent, what is there shows through.
    void fill(Point corner, Point size, Colour colour, int percent = 100);
    void frame(Point corner, Point size, int thickness, Colour colour, int percent = 100);
    /// Each dot becomes a square of `scale` pixels.
    void stamp(Point corner, Stencil stencil, int scale, Colour colour);

    [[nodiscard]] std::string png() const;

private:
    int width_;
    int height_;
    std::vector<Colour> pixels_;
};

} // namespace rpgdb::exchange
