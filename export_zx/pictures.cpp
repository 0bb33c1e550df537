#include "export_zx/pictures.hpp"

#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace rpgdb::zx {

namespace {

enum class Run : std::uint8_t { skip, fill, copy, ink, paper, mask };

/// One of the runtime's unrolled loops.
struct Loop {
    Run run;
    std::string_view label;
    /// The bytes of code in a step.
    int stride;
    /// T-states, and bytes of the picture: for the run, and for each step of it.
    int time;
    int step_time;
    int size;
    int step_size;
};

constexpr std::array loops{
    Loop{Run::skip, "picture_skip", 0, 50, 0, 2, 0},     Loop{Run::fill, "picture_fills", 2, 78, 11, 3, 0},
    Loop{Run::copy, "picture_copies", 2, 29, 16, 1, 1},  Loop{Run::ink, "picture_inks", 5, 29, 31, 1, 1},
    Loop{Run::paper, "picture_papers", 5, 29, 31, 1, 1}, Loop{Run::mask, "picture_masks", 7, 29, 44, 1, 2}};

bool can_draw(Run run, MaskedByte byte, MaskedByte first) {
    switch (run) {
    case Run::skip: return byte == MaskedByte{};
    case Run::fill: return byte.keep == 0 && byte == first;
    case Run::copy: return byte.keep == 0;
    case Run::ink: return (byte.keep | byte.ink) == 0xFF;
    case Run::paper: return byte.ink == 0;
    case Run::mask: break;
    }
    return true;
}

class PictureWriter {
public:
    PictureWriter(Bytes& pages, const Symbols& symbols, Thrift thrift)
        : pages_(pages), symbols_(symbols), byte_cost_(thrift == Thrift::time ? 3 : 200) {
        for (const Loop& loop : loops) {
            const int start = symbols[loop.label];
            const int end = loop.stride == 0 ? start : symbols[std::string(loop.label) + "_end"];
            ends_.push_back(end);
            longest_.push_back(loop.stride == 0 ? screen_height : (end - start) / loop.stride);
        }
    }

    void write_column(std::span<const MaskedByte> column) {
        const auto is_drawn = [](MaskedByte byte) { return byte != MaskedByte{}; };
        while (!column.empty() && !is_drawn(column.back())) {
            column = column.first(column.size() - 1);
        }
        const std::size_t top = std::ranges::find_if(column, is_drawn) - column.begin();
        write({code("picture_column"), static_cast<std::uint8_t>(128 + top - row_)});
        const std::vector<Choice> choices = cheapest_runs(column);
        for (row_ = top; row_ < column.size(); row_ += choices[row_].length) {
            write_run(choices[row_].loop, column.subspan(row_, choices[row_].length));
        }
    }

    void finish() { pages_.push_back(code("picture_end")); }

private:
    struct Choice {
        std::size_t loop = 0;
        std::size_t length = 0;
        int cost = 0;
    };

    /// For each row, the first run of the cheapest way to draw from there down.
    [[nodiscard]] std::vector<Choice> cheapest_runs(std::span<const MaskedByte> column) const {
        std::vector<Choice> best(column.size() + 1);
        for (std::size_t row = column.size(); row-- > 0;) {
            best[row].cost = std::numeric_limits<int>::max();
            for (std::size_t index = 0; index < loops.size(); ++index) {
                const Loop& loop = loops[index];
                int cost = loop.time + byte_cost_ * loop.size;
                const std::size_t last = std::min(column.size(), row + longest_[index]);
                for (std::size_t end = row; end < last && can_draw(loop.run, column[end], column[row]);) {
                    cost += loop.step_time + byte_cost_ * loop.step_size;
                    if (const int total = cost + best[++end].cost; total < best[row].cost) {
                        best[row] = {index, end - row, total};
                    }
                }
            }
        }
        return best;
    }

    void write_run(std::size_t index, std::span<const MaskedByte> bytes) {
        const Loop& loop = loops[index];
        Bytes run{static_cast<std::uint8_t>(ends_[index] - loop.stride * bytes.size())};
        if (loop.run == Run::skip) {
            append(run, bytes.size());
        } else if (loop.run == Run::fill) {
            run = {code("picture_fill"), run[0], bytes[0].ink};
        }
        for (const MaskedByte byte : bytes) {
            if (loop.run == Run::paper || loop.run == Run::mask) {
                run.push_back(byte.keep);
            }
            if (loop.run == Run::copy || loop.run == Run::ink || loop.run == Run::mask) {
                run.push_back(byte.ink);
            }
        }
        write(run);
    }

    /// A code lies in one page with its data, and leaves room there for the next code.
    void write(const Bytes& run) {
        if (pages_.size() % image::page_size + run.size() >= image::page_size) {
            pages_.push_back(code("picture_page"));
            pages_.resize(round_up(pages_.size(), image::page_size));
        }
        append(pages_, run);
    }

    [[nodiscard]] std::uint8_t code(std::string_view label) const { return static_cast<std::uint8_t>(symbols_[label]); }

    Bytes& pages_;
    const Symbols& symbols_;
    /// A byte of the pool is worth this many T-states of drawing.
    int byte_cost_;
    std::vector<int> ends_;
    std::vector<std::size_t> longest_;
    std::size_t row_ = 0;
};

} // namespace

std::vector<std::vector<MaskedByte>> masked_columns(const image::Picture& picture) {
    std::vector columns(units_for(picture.width, 8), std::vector<MaskedByte>(picture.height));
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            const image::Pixel pixel = picture.pixels[y * picture.width + x];
            MaskedByte& byte = columns[x / 8][y];
            if (pixel != image::Pixel::clear) {
                byte.keep ^= pixel_mask(x);
            }
            if (pixel == image::Pixel::ink) {
                byte.ink |= pixel_mask(x);
            }
        }
    }
    return columns;
}

std::size_t append_picture(Bytes& pages, const image::Picture& picture, const Symbols& symbols, Thrift thrift) {
    if (picture.width > screen_width || picture.height > screen_height) {
        throw Error(fmt::format("a picture of {} x {} pixels is larger than the Spectrum's screen", picture.width,
                                picture.height),
                    fmt::format("the view shows {} x {}", image::view_width, image::view_height));
    }
    auto columns = masked_columns(picture);
    columns.resize(std::max<std::size_t>(columns.size(), 1));
    constexpr std::size_t header_size = 2;
    if (pages.size() % image::page_size + header_size >= image::page_size) {
        pages.resize(round_up(pages.size(), image::page_size));
    }
    const std::size_t start = pages.size();
    append(pages, columns.size());
    append(pages, picture.height);
    PictureWriter writer(pages, symbols, thrift);
    for (const auto& column : columns) {
        writer.write_column(column);
    }
    writer.finish();
    return start;
}

void paint_picture(Bytes& screen, const std::vector<std::vector<MaskedByte>>& columns, int left, int top) {
    for (int column = left; const auto& bytes : columns) {
        for (int y = top; const auto& [keep, ink] : bytes) {
            if (column >= 0 && column < image::view_width / 8 && y >= 0 && y < image::view_height) {
                std::uint8_t& byte = screen[pixel_offset(image::view_left + 8 * column, image::view_top + y)];
                byte = (byte & keep) | ink;
            }
            ++y;
        }
        ++column;
    }
}

} // namespace rpgdb::zx
