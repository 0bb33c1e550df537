#include "export_zx/pictures.hpp"

#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace rpgdb::zx {

namespace {

enum class Run : std::uint8_t { skip, long_fill, fill, copy, ink, paper, bar, edge, mask };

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
    Loop{Run::skip, "picture_skip", 0, 50, 0, 2, 0},         Loop{Run::long_fill, "picture_fills", 2, 100, 11, 3, 0},
    Loop{Run::fill, "picture_short_fills", 1, 86, 15, 2, 0}, Loop{Run::copy, "picture_copies", 2, 29, 16, 1, 1},
    Loop{Run::ink, "picture_inks", 5, 29, 31, 1, 1},         Loop{Run::paper, "picture_papers", 5, 29, 31, 1, 1},
    Loop{Run::bar, "picture_bars", 1, 68, 46, 3, 0},         Loop{Run::edge, "picture_edges", 1, 62, 52, 2, 1},
    Loop{Run::mask, "picture_masks", 7, 29, 44, 1, 2}};

bool can_draw(Run run, MaskedByte byte, MaskedByte first) {
    switch (run) {
    case Run::skip: return byte == MaskedByte{};
    case Run::long_fill:
    case Run::fill: return byte.keep == 0 && byte == first;
    case Run::copy: return byte.keep == 0;
    case Run::ink: return (byte.keep | byte.ink) == 0xFF;
    case Run::paper: return byte.ink == 0;
    case Run::bar: return byte == first;
    case Run::edge: return byte.keep == first.keep;
    case Run::mask: break;
    }
    return true;
}

class PictureWriter {
public:
    PictureWriter(PictureProgram& program, const Symbols& symbols, Thrift thrift)
        : program_(program), symbols_(symbols), byte_cost_(thrift == Thrift::time ? 5 : 200) {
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

    void finish() { write({code("picture_end")}); }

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
        switch (loop.run) {
        case Run::skip: append(run, bytes.size()); break;
        case Run::long_fill: run = {code("picture_long_fill"), run[0], bytes[0].ink}; break;
        case Run::fill: run.push_back(bytes[0].ink); break;
        case Run::bar: run.insert(run.end(), {bytes[0].keep, bytes[0].ink}); break;
        case Run::edge: run.push_back(bytes[0].keep); break;
        default: break;
        }
        for (const MaskedByte byte : loop.step_size == 0 ? bytes.first(0) : bytes) {
            if (loop.run == Run::paper || loop.run == Run::mask) {
                run.push_back(byte.keep);
            }
            if (loop.run != Run::paper) {
                run.push_back(byte.ink);
            }
        }
        write(run);
    }

    void write(const Bytes& run) {
        append(program_.bytes, run);
        append(program_.lengths, run.size());
    }

    [[nodiscard]] std::uint8_t code(std::string_view label) const { return static_cast<std::uint8_t>(symbols_[label]); }

    PictureProgram& program_;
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

PictureProgram picture_program(const image::Picture& picture, const Symbols& symbols, Thrift thrift) {
    if (picture.width > screen_width || picture.height > screen_height) {
        throw Error(fmt::format("a picture of {} x {} pixels is larger than the Spectrum's screen", picture.width,
                                picture.height),
                    fmt::format("the view shows {} x {}", image::view_width, image::view_height));
    }
    auto columns = masked_columns(picture);
    while (!columns.empty() && std::ranges::count(columns.back(), MaskedByte{}) == picture.height) {
        columns.pop_back();
    }
    columns.resize(std::max<std::size_t>(columns.size(), 1));
    PictureProgram program{{static_cast<std::uint8_t>(columns.size()), static_cast<std::uint8_t>(picture.height)}, {2}};
    PictureWriter writer(program, symbols, thrift);
    for (const auto& column : columns) {
        writer.write_column(column);
    }
    writer.finish();
    return program;
}

/// A code lies in one page with its data, and leaves room there for the next code.
std::size_t append_picture(Bytes& pages, const PictureProgram& program, const Symbols& symbols) {
    if (pages.size() % image::page_size + program.lengths.front() >= image::page_size) {
        pages.resize(round_up(pages.size(), image::page_size));
    }
    const std::size_t start = pages.size();
    for (ByteSpan rest = program.bytes; const std::size_t length : program.lengths) {
        if (pages.size() % image::page_size + length >= image::page_size) {
            append(pages, symbols["picture_page"]);
            pages.resize(round_up(pages.size(), image::page_size));
        }
        append(pages, rest.first(length));
        rest = rest.subspan(length);
    }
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
