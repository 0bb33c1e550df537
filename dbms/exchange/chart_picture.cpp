// A chart as a picture: the title above, the map with its rulers, and the legend to the right.
#include "dbms/exchange/chart.hpp"

#include "dbms/exchange/terrain_look.hpp"
#include "dbms/exchange/text_file.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace rpgdb::exchange {
namespace {

using storage::zone_side;

constexpr Colour page_colour = Colour::of(0x1E2129);
constexpr Colour text_colour = Colour::of(0xEDE8DC);
constexpr Colour faint_colour = Colour::of(0x9AA0AE);
constexpr Colour highlight_colour = Colour::of(0xFF2BD1);
constexpr int legend_swatch = 16;
constexpr int legend_step = 24;
constexpr int legend_letters = 24;

struct Marker {
    std::string_view name;
    Stencil shape;
    Colour colour;
};

constexpr std::array<Marker, 4> kind_markers{{{"enemy", 0x00667E3C3C7E6600, Colour::of(0xF0383B)},
                                              {"landmark", 0x183C7EFF7E666600, Colour::of(0xFFFFFF)},
                                              {"item", 0x00183C7E7E3C1800, Colour::of(0xFFD22E)},
                                              {"event", 0x003C7E66667E3C00, Colour::of(0xC58BFF)}}};
constexpr Marker party_marker{"party", 0x607C7E7C60606060, Colour::of(0x35F0F0)};

/// Writes in the game's own font.
class Lettering {
public:
    explicit Lettering(const image::Picture& font) : font_(font) {
        constexpr char unassigned = '\x98';
        std::string codes(256 - ' ', ' ');
        std::iota(codes.begin(), codes.end(), ' ');
        std::replace(codes.begin(), codes.end(), unassigned, ' ');
        letters_ = text::letters(decode("the font", codes, "CP1251").text);
    }

    [[nodiscard]] static int width(std::string_view words, int scale) {
        return static_cast<int>(text::letters(words).size()) * image::letter_width * scale;
    }

    void write(Canvas& canvas, Point corner, std::string_view words, int scale, Colour colour) const {
        for (const char32_t letter : text::letters(words)) {
            canvas.stamp(corner, stencil_of(letter), scale, colour);
            corner.x += image::letter_width * scale;
        }
    }

private:
    [[nodiscard]] Stencil stencil_of(char32_t letter) const {
        const std::size_t found = letters_.find(letter);
        const int place = found == std::u32string::npos ? '?' - ' ' : static_cast<int>(found);
        const int columns = font_.width / image::letter_width;
        Stencil stencil = 0;
        for (int dot = 0; dot < 64; ++dot) {
            const int x = place % columns * image::letter_width + dot % 8;
            const int y = place / columns * image::letter_height + dot / 8;
            const bool inked =
                dot % 8 < image::letter_width && font_.pixels.at(y * font_.width + x) == image::Pixel::ink;
            stencil = stencil << 1U | (inked ? 1U : 0U);
        }
        return stencil;
    }

    const image::Picture& font_;
    std::u32string letters_;
};

std::string shortened(std::string_view words, int most) {
    std::string_view rest = words;
    for (int i = 0; i < most && !rest.empty(); ++i) {
        text::take_letter(rest);
    }
    return std::string(words.substr(0, words.size() - rest.size()));
}

/// The largest that keeps the picture to a few screens.
int cell_pixels(const Chart& chart) {
    constexpr int comfortable = 2600;
    int size = 16;
    while (size > 1 && size * std::max(chart.width, chart.height) > comfortable) {
        size /= 2;
    }
    return size;
}

class ChartPainter {
public:
    ChartPainter(const Chart& chart, const image::Picture& font)
        : chart_(chart), looks_(chart.terrains.begin(), chart.terrains.end()), lettering_(font),
          size_(cell_pixels(chart)), terrain_at_(static_cast<std::size_t>(chart.width) * chart.height, nullptr) {}

    std::string draw() {
        list_legend();
        const int legend_left = origin.x + chart_.width * size_ + legend_step;
        const int height = std::max(chart_.height * size_, static_cast<int>(legend_.size()) * legend_step);
        canvas_ = Canvas(legend_left + 2 * legend_step + Lettering::width(std::string(legend_letters, ' '), 2),
                         origin.y + height + 40, page_colour);
        lettering_.write(canvas_, {origin.x, 20}, chart_.title, 3, text_colour);
        for (const ChartZone& zone : chart_.zones) {
            draw_terrain(zone);
        }
        draw_shores();
        draw_highlights();
        for (const ChartZone& zone : chart_.zones) {
            draw_border(zone);
        }
        draw_rulers();
        draw_encounters();
        Point at{legend_left, origin.y};
        for (const LegendLine& line : legend_) {
            line.swatch(at);
            const std::string count = line.count ? std::to_string(*line.count) : "";
            const int room = legend_letters - static_cast<int>(count.size());
            const Point words = at + Point{legend_step, 0};
            lettering_.write(canvas_, words, shortened(line.name, room - 1), 2, text_colour);
            lettering_.write(canvas_, words + Point{room * image::letter_width * 2, 0}, count, 2, faint_colour);
            at.y += legend_step;
        }
        return canvas_.png();
    }

private:
    static constexpr Point origin{48, 64};

    struct LegendLine {
        std::string name;
        std::optional<std::size_t> count;
        std::function<void(Point)> swatch = [](Point) {};
    };

    [[nodiscard]] Point corner_of(ChartCell cell) const {
        return origin + Point{cell.x * size_, (chart_.height - 1 - cell.y) * size_};
    }

    void list_legend() {
        std::vector<std::size_t> cells(looks_.size());
        std::size_t marked = 0;
        for (const ChartZone& zone : chart_.zones) {
            for (const std::uint8_t cell : zone.cells) {
                ++cells[zone.terrains[cell & storage::slot_bits]];
                marked += (cell & storage::marked_bit) != 0 ? 1 : 0;
            }
        }
        const auto add = [&](std::string_view name, std::size_t count, std::function<void(Point)> swatch) {
            if (count > 0) {
                legend_.push_back({std::string(name), count, std::move(swatch)});
            }
        };
        for (std::size_t i = 0; i < looks_.size(); ++i) {
            add(chart_.terrains[i].id, cells[i],
                [this, i](Point at) { looks_[i].draw(canvas_, at, legend_swatch, false); });
        }
        add("marked", marked, [this](Point at) {
            TerrainLook({"", "#3a3f4b"}).draw(canvas_, at, legend_swatch, true, 1);
        });
        legend_.emplace_back();
        for (const Marker& marker : kind_markers) {
            const auto is_kind = [&](const ChartEncounter& it) { return it.live && it.kind == marker.name; };
            add(marker.name, std::count_if(chart_.encounters.begin(), chart_.encounters.end(), is_kind),
                [this, &marker](Point at) { draw_marker(at, legend_swatch, marker); });
        }
        const auto is_idle = [](const ChartEncounter& it) { return !it.live; };
        add("hidden or done", std::count_if(chart_.encounters.begin(), chart_.encounters.end(), is_idle),
            [this](Point at) { draw_marker(at, legend_swatch, kind_markers.back(), false); });
        if (chart_.party) {
            legend_.push_back({"party", {}, [this](Point at) { draw_marker(at, legend_swatch, party_marker); }});
        }
        if (chart_.highlights) {
            legend_.push_back({"highlighted", chart_.highlights->size(), [this](Point at) {
                                   canvas_.fill(at, {legend_swatch, legend_swatch}, highlight_colour);
                               }});
        }
    }

    void draw_terrain(const ChartZone& zone) {
        for (int at = 0; at < storage::zone_size; ++at) {
            const ChartCell cell{zone.corner.x + at % zone_side, zone.corner.y + at / zone_side};
            const TerrainLook& look = looks_[zone.terrains[zone.cells[at] & storage::slot_bits]];
            unsigned variety = (cell.x * 0x9E3779B1U) ^ (cell.y * 0x85EBCA6BU);
            variety = (variety ^ variety >> 15U) * 0x2C1B3C6DU >> 16U;
            look.draw(canvas_, corner_of(cell), size_, (zone.cells[at] & storage::marked_bit) != 0, variety);
            terrain_at_[cell.y * chart_.width + cell.x] = &look;
        }
    }

    /// Draws a line along each side of a cell whose neighbour `differs`.
    template <class Differs>
    void outline(ChartCell cell, Colour colour, int percent, Differs differs) {
        const int line = std::max(size_ / 8, 1);
        for (const auto& [dx, dy] : {std::pair(-1, 0), std::pair(1, 0), std::pair(0, -1), std::pair(0, 1)}) {
            if (differs(ChartCell{cell.x + dx, cell.y + dy})) {
                canvas_.fill(corner_of(cell) + Point{dx > 0 ? size_ - line : 0, dy < 0 ? size_ - line : 0},
                             {dx == 0 ? size_ : line, dy == 0 ? size_ : line}, colour, percent);
            }
        }
    }

    [[nodiscard]] const TerrainLook* look_at(ChartCell cell) const {
        const bool inside = cell.x >= 0 && cell.x < chart_.width && cell.y >= 0 && cell.y < chart_.height;
        return inside ? terrain_at_[cell.y * chart_.width + cell.x] : nullptr;
    }

    void draw_shores() {
        for (int at = 0; size_ >= 4 && at < chart_.width * chart_.height; ++at) {
            if (terrain_at_[at] != nullptr && terrain_at_[at]->has_shore()) {
                outline({at % chart_.width, at / chart_.width}, white, 45,
                        [&](ChartCell next) { return look_at(next) != nullptr && !look_at(next)->has_shore(); });
            }
        }
    }

    void draw_highlights() {
        if (!chart_.highlights) {
            return;
        }
        const std::vector<ChartCell>& cells = *chart_.highlights;
        canvas_.fill(origin, {chart_.width * size_, chart_.height * size_}, page_colour, 25);
        for (const ChartCell cell : cells) {
            canvas_.fill(corner_of(cell), {size_, size_}, highlight_colour, 45);
            outline(cell, highlight_colour, 100,
                    [&](ChartCell next) { return !std::binary_search(cells.begin(), cells.end(), next); });
        }
    }

    void draw_border(const ChartZone& zone) {
        if (chart_.zones.size() == 1) {
            return;
        }
        const int side = zone_side * size_;
        const Point corner = corner_of({zone.corner.x, zone.corner.y + zone_side - 1});
        canvas_.frame(corner, {side, side}, 1, page_colour, 30);
        const int scale = size_ >= 8 ? 2 : 1;
        const std::string label = shortened(zone.name.empty() ? zone.id : zone.id + " " + zone.name,
                                            (side - 8) / (image::letter_width * scale));
        canvas_.fill(corner, {Lettering::width(label, scale) + 7, image::letter_height * scale + 6}, page_colour, 60);
        lettering_.write(canvas_, corner + Point{4, 3}, label, scale, text_colour);
    }

    /// They count x and y in a single zone, and wx and wy across several.
    void draw_rulers() {
        const int step = chart_.zones.size() == 1 ? 5 : size_ >= 4 ? zone_side / 2 : zone_side;
        const int scale = size_ == 16 ? 2 : 1;
        const int text_height = image::letter_height * scale;
        for (int x = 0; x < chart_.width; x += step) {
            const std::string number = std::to_string(chart_.origin.x + x);
            const Point tick = corner_of({x, -1}) + Point{size_ / 2, 0};
            canvas_.fill(tick, {1, 5}, faint_colour);
            lettering_.write(canvas_, tick + Point{1 - Lettering::width(number, scale) / 2, 9}, number, scale,
                             faint_colour);
        }
        for (int y = 0; y < chart_.height; y += step) {
            const std::string number = std::to_string(chart_.origin.y + y);
            const Point tick = corner_of({0, y}) + Point{-5, size_ / 2};
            canvas_.fill(tick, {5, 1}, faint_colour);
            lettering_.write(canvas_, tick + Point{-3 - Lettering::width(number, scale), 1 - text_height / 2}, number,
                             scale, faint_colour);
        }
    }

    /// In the middle of a square of `size` pixels, with a dark rim.
    void draw_marker(Point corner, int size, const Marker& marker, bool live = true) {
        const int scale = size >= 8 ? 2 : 1;
        corner = corner + Point{size / 2 - 4 * scale, size / 2 - 4 * scale};
        for (int around = 0; around < 9; ++around) {
            canvas_.stamp(corner + Point{around % 3 - 1, around / 3 - 1}, marker.shape, scale, page_colour);
        }
        canvas_.stamp(corner, marker.shape, scale, live ? marker.colour : faint_colour);
    }

    void draw_encounters() {
        for (const bool live : {false, true}) {
            for (const ChartEncounter& encounter : chart_.encounters) {
                const auto* marker = std::find_if(kind_markers.begin(), kind_markers.end() - 1,
                                                  [&](const Marker& it) { return it.name == encounter.kind; });
                if (encounter.live == live) {
                    draw_marker(corner_of(encounter.cell), size_, *marker, live);
                }
            }
        }
        if (chart_.party) {
            draw_marker(corner_of(*chart_.party), size_, party_marker);
        }
    }

    const Chart& chart_;
    std::vector<TerrainLook> looks_;
    Lettering lettering_;
    int size_;
    /// By y * width + x; null between zones.
    std::vector<const TerrainLook*> terrain_at_;
    std::vector<LegendLine> legend_;
    Canvas canvas_{0, 0, {}};
};

} // namespace

std::string draw_chart(const Chart& chart, const image::Picture& font) {
    return ChartPainter(chart, font).draw();
}

} // namespace rpgdb::exchange
