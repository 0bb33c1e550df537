#include "dbms/exchange/canvas.hpp"

#include <png.h>

#include <algorithm>
#include <stdexcept>

namespace rpgdb::exchange {

Colour Colour::toward(Colour other, int percent) const {
    const auto mix = [&](int from, int to) { return static_cast<std::uint8_t>(from + (to - from) * percent / 100); };
    return {mix(red, other.red), mix(green, other.green), mix(blue, other.blue)};
}

Canvas::Canvas(int width, int height, Colour colour)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, colour) {}

void Canvas::fill(Point corner, Point size, Colour colour, int percent) {
    for (int y = std::max(corner.y, 0); y < std::min(corner.y + size.y, height_); ++y) {
        for (int x = std::max(corner.x, 0); x < std::min(corner.x + size.x, width_); ++x) {
            Colour& pixel = pixels_[static_cast<std::size_t>(y) * width_ + x];
            pixel = percent == 100 ? colour : pixel.toward(colour, percent);
        }
    }
}

void Canvas::frame(Point corner, Point size, int thickness, Colour colour, int percent) {
    const Point upright{thickness, size.y - 2 * thickness};
    fill(corner, {size.x, thickness}, colour, percent);
    fill(corner + Point{0, size.y - thickness}, {size.x, thickness}, colour, percent);
    fill(corner + Point{0, thickness}, upright, colour, percent);
    fill(corner + Point{size.x - thickness, thickness}, upright, colour, percent);
}

void Canvas::stamp(Point corner, Stencil stencil, int scale, Colour colour) {
    for (int dot = 0; stencil != 0; ++dot, stencil <<= 1U) {
        if (stencil >> 63U != 0) {
            fill(corner + Point{dot % 8 * scale, dot / 8 * scale}, {scale, scale}, colour);
        }
    }
}

std::string Canvas::png() const {
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width_),
                  .height = static_cast<png_uint_32>(height_),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string file(size, '\0');
    if (png_image_write_to_memory(&png, file.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
        throw std::runtime_error(static_cast<const char*>(png.message));
    }
    file.resize(size);
    return file;
}

} // namespace rpgdb::exchange
