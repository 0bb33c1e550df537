#include "shell/screens/scene_view.hpp"

#include "export_zx/letters.hpp"
#include "grammar/text.hpp"

#include <algorithm>
#include <numeric>

namespace rpgdb::screens {
namespace {

using image::view_height;
using image::view_width;

class Bitmap {
public:
    Bitmap(const image::Image& image, const machine::Frame& frame) {
        for (const auto& [number, column, top] : frame.pictures) {
            const image::Picture& picture = image.pictures.at(number - 1);
            for (int y = std::max(-top, 0); y < std::min(picture.height, view_height - top); ++y) {
                for (int x = std::max(-column * 8, 0); x < std::min(picture.width, view_width - column * 8); ++x) {
                    if (const image::Pixel pixel = picture.pixels[y * picture.width + x];
                        pixel != image::Pixel::clear) {
                        ink_[top + y][column * 8 + x] = pixel == image::Pixel::ink;
                    }
                }
            }
        }
    }

    /// The percentage of ink in one part, when the view is cut into `parts` across and down.
    [[nodiscard]] int ink(Point part, Point parts) const {
        const auto overlap = [](int pixel, int index, int count, int size) {
            return std::min((pixel + 1) * count, (index + 1) * size) - std::max(pixel * count, index * size);
        };
        int sum = 0;
        for (int y = part.y * view_height / parts.y; y * parts.y < (part.y + 1) * view_height; ++y) {
            for (int x = part.x * view_width / parts.x; x * parts.x < (part.x + 1) * view_width; ++x) {
                sum +=
                    ink_[y][x] ? overlap(x, part.x, parts.x, view_width) * overlap(y, part.y, parts.y, view_height) : 0;
            }
        }
        return sum * 100 / (view_width * view_height);
    }

private:
    std::array<std::array<bool, view_width>, view_height> ink_{};
};

/// The backdrop's ink and paper at a pixel of the Spectrum's screen.
Style colours_at(const image::Image& image, Point pixel, const Style& otherwise) {
    if (image.backdrop.empty()) {
        return otherwise;
    }
    const int square = pixel.y / 8 * 32 + pixel.x / 8;
    const int attribute = image.backdrop.at(zx::screen_attributes + square);
    const auto colour = [&](int bits) {
        return ((bits & 2) << 15 | (bits & 4) << 6 | (bits & 1)) * ((attribute & 0x40) != 0 ? 0xFF : 0xD7);
    };
    return {colour(attribute), colour(attribute >> 3)};
}

/// A character is four quarters in two tones: those with more ink than the mean, and the rest.
void put_quarters(Terminal& terminal, Area view, Point at, const Bitmap& bitmap, const Style& colours) {
    constexpr std::u32string_view quarters = U" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█";
    std::array<int, 4> inks{};
    for (int i = 0; i < 4; ++i) {
        inks[i] = bitmap.ink({2 * at.x + i % 2, 2 * at.y + i / 2}, {2 * view.width, 2 * view.height});
    }
    const int total = std::accumulate(inks.begin(), inks.end(), 0);
    int shape = 0;
    int dark = 0;
    int count = 0;
    for (int i = 0; i < 4; ++i) {
        if (inks[i] * 4 > total) {
            shape |= 1 << i;
            dark += inks[i];
            ++count;
        }
    }
    // Lines a pixel wide would be too pale in their true share of ink.
    const auto tone = [&](int ink) { return blend(colours.paper, colours.ink, std::clamp(ink * 3 / 2 - 8, 0, 100)); };
    terminal.put({view.x + at.x, view.y + at.y}, quarters[shape],
                 {tone(dark / std::max(count, 1)), tone((total - dark) / (4 - count))});
}

void put_dots(Terminal& terminal, Area view, Point at, const Bitmap& bitmap, const Style& colours) {
    constexpr std::array bits{0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80};
    char32_t letter = U'\u2800';
    for (int i = 0; i < std::ssize(bits); ++i) {
        letter |=
            bitmap.ink({2 * at.x + i % 2, 4 * at.y + i / 2}, {2 * view.width, 4 * view.height}) >= 45 ? bits[i] : 0;
    }
    terminal.put({view.x + at.x, view.y + at.y}, letter, colours);
}

} // namespace

Point view_size(Point room) {
    // At other sizes, the patterns in the art would beat against the characters.
    constexpr std::array heights{48, 32, 24, 16, 12, 6};
    const auto width = [](int rows) { return (rows * 8 + 1) / 3; };
    const int rows = *std::find_if(heights.begin(), heights.end() - 1,
                                   [&](int each) { return each <= room.y && width(each) <= room.x; });
    return {width(rows), rows};
}

void draw_scene(Terminal& terminal, Area view, const image::Image& image, const Scene& scene, Grain grain) {
    constexpr int last_line = image::label_lines - 1;
    const auto label = [&](int line, int column) {
        std::string letters;
        for (const char32_t letter : scene.labels[line].substr(column)) {
            text::append_letter(letters, letter);
        }
        return letters;
    };
    const auto colours = [&](int line, int column) {
        const Style dark{0xFFFFFF, 0x000000};
        return scene.frame.is_page ? dark
                                   : colours_at(image, {zx::letter_x(column), line * image::letter_height}, dark);
    };
    const Area whole{view.x, view.y, view.width + label_columns, view.height + 1};
    if (scene.frame.is_page && scene.frame.pictures.empty()) {
        terminal.fill(whole, colours(0, 0));
        const Area page = whole.inset(std::max(whole.width - image::text_columns, 0) / 2,
                                      std::max(whole.height - image::label_lines, 0) / 2);
        for (int line = 0; line <= last_line; ++line) {
            terminal.write(page.row(line), {{label(line, 0), colours(0, 0)}});
        }
        return;
    }

    const Bitmap bitmap(image, scene.frame);
    for (int y = 0; y < view.height; ++y) {
        for (int x = 0; x < view.width; ++x) {
            const Point pixel{image::view_left + x * view_width / view.width,
                              image::view_top + y * view_height / view.height};
            (grain == Grain::dots ? put_dots : put_quarters)(terminal, view, {x, y}, bitmap,
                                                             colours_at(image, pixel, {0x000000, 0xFFFFFF}));
        }
    }
    const Area side{view.right(), view.y, label_columns, view.height};
    const Style panel = colours(last_line / 2, first_label_column + label_columns / 2);
    const int first_line = side.height < last_line ? 1 : 0;
    terminal.fill(side, panel);
    for (int line = first_line; line < last_line; ++line) {
        terminal.write(side.row(line - first_line), {{label(line, first_label_column), panel}});
    }
    terminal.fill(whole.row(view.height), colours(last_line, 1));
    terminal.write(whole.row(view.height), {{label(last_line, 0), colours(last_line, 1)}});
}

} // namespace rpgdb::screens
