#include "export_zx/emulator/screenshot.hpp"

#include "export_zx/letters.hpp"

#include <png.h>

namespace rpgdb::zx {

namespace {

/// Bits 0-2 are blue, red and green; bit 3 is brightness.
int colour_at(const Bytes& screen, int x, int y) {
    const int colours = screen[screen_attributes + (y / 8 * 32 + x / 8)];
    const bool is_ink = (screen[pixel_offset(x, y)] & pixel_mask(x)) != 0;
    return (is_ink ? colours : colours >> 3) % 8 + (colours >> 3 & 8);
}

} // namespace

Bytes screenshot(const Spectrum& spectrum) {
    constexpr int scale = 2;
    constexpr int side_border = 32;
    constexpr int top_border = 24;
    constexpr int width = (screen_width + 2 * side_border) * scale;
    constexpr int height = (screen_height + 2 * top_border) * scale;
    constexpr int colour_count = 16;

    const Bytes screen = spectrum.screen();
    Bytes pixels;
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const int x = column / scale - side_border;
            const int y = row / scale - top_border;
            const bool is_border = x < 0 || x >= screen_width || y < 0 || y >= screen_height;
            append(pixels, is_border ? spectrum.border() : colour_at(screen, x, y));
        }
    }
    Bytes palette;
    for (int colour = 0; colour < colour_count; ++colour) {
        for (const int red_green_blue : {2, 4, 1}) {
            append(palette, (colour & red_green_blue) == 0 ? 0 : colour < 8 ? 0xD7 : 0xFF);
        }
    }

    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = width,
                  .height = height,
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = colour_count};
    Bytes file(PNG_IMAGE_PNG_SIZE_MAX(png));
    png_alloc_size_t size = file.size();
    if (png_image_write_to_memory(&png, file.data(), &size, 0, pixels.data(), 0, palette.data()) == 0) {
        throw std::runtime_error(png.message);
    }
    file.resize(size);
    return file;
}

} // namespace rpgdb::zx
