#include "export_zx/columns.hpp"

#include "export_zx/pictures.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

namespace rpgdb::zx {

using image::Op;

namespace {

constexpr std::size_t longest_column_in_ram = 400;

std::size_t far_operand(Op op) {
    return op == Op::draw_map ? 1 : 0;
}

} // namespace

Columns::Columns(const image::Image& image, Blocks& blocks) : image_(image), blocks_(blocks) {
    std::size_t code_end = 0;
    for (const image::Routine& routine : image.routines) {
        code_end = std::max(code_end, static_cast<std::size_t>(routine.start) + routine.size);
    }
    stretches_[round_up(code_end, 2)];
    for (const image::ColumnLayout& column : image.columns) {
        if (column.place == image::ColumnLayout::Place::paged) {
            stretches_[column.address].table = column.table;
        }
    }
    for (const Block& block : blocks.all) {
        for (const image::Decoded& instruction : block.code) {
            if (instruction.op == Op::draw_map) {
                stretches_[instruction.operands[1]];
            }
        }
    }
    std::size_t end = round_up(image.pages.size(), 2);
    for (auto stretch = stretches_.rbegin(); stretch != stretches_.rend(); end = stretch++->first) {
        stretch->second.size = std::min(end, image.pages.size()) - std::min(stretch->first, image.pages.size());
    }
}

Columns::Stretches::iterator Columns::read_by(const image::Decoded& instruction) {
    const bool reads =
        instruction.op == Op::far_byte || instruction.op == Op::far_word || instruction.op == Op::draw_map;
    return reads ? std::prev(stretches_.upper_bound(instruction.operands.at(far_operand(instruction.op))))
                 : stretches_.end();
}

ByteSpan Columns::content(const Stretches::value_type& stretch) const {
    return ByteSpan(image_.pages).subspan(stretch.first, stretch.second.size);
}

Bytes Columns::move_to_ram(std::span<const std::size_t> readers, std::size_t address, std::size_t room) {
    Bytes ram;
    std::map<std::size_t, std::size_t> moved;
    for (const std::size_t reader : readers) {
        for (const image::Decoded& instruction : blocks_.all[reader].code) {
            if (const auto stretch = read_by(instruction);
                stretch != stretches_.end() && instruction.op != Op::draw_map &&
                stretch->second.size <= std::min(longest_column_in_ram, room - ram.size()) &&
                moved.try_emplace(stretch->first, address + ram.size()).second) {
                append(ram, content(*stretch));
            }
        }
    }
    for (Block& block : blocks_.all) {
        for (image::Decoded& instruction : block.code) {
            if (const auto stretch = read_by(instruction);
                stretch != stretches_.end() && moved.contains(stretch->first)) {
                instruction.op = instruction.op == Op::far_byte ? Op::get_byte : Op::get_word;
                instruction.operands[0] += static_cast<int>(moved[stretch->first] - stretch->first);
            }
        }
    }
    return ram;
}

Bytes Columns::tiles(const Stretches::value_type& stretch, int side) const {
    const std::size_t tile_size = std::size_t{8} * side * side;
    const std::size_t count = stretch.second.size / 2;
    if (count * tile_size > image::page_size) {
        throw Error(fmt::format("a map of {0} x {0} tiles may have {1} terrains on the Spectrum, and there are {2}",
                                8 * side, image::page_size / tile_size - 1, count - 1));
    }
    Bytes tiles;
    for (std::size_t terrain = 0; terrain < count; ++terrain) {
        if (const std::size_t picture = word_at(content(stretch), 2 * terrain)) {
            for (const auto& column : masked_columns(image_.pictures.at(picture - 1))) {
                for (const MaskedByte byte : column) {
                    tiles.push_back(byte.ink);
                }
            }
        }
        tiles.resize((terrain + 1) * tile_size);
    }
    return tiles;
}

void Columns::place(Pages& pages, std::span<const std::size_t> readers) {
    for (const std::size_t reader : readers) {
        for (const image::Decoded& instruction : blocks_.all[reader].code) {
            const auto stretch = read_by(instruction);
            if (stretch == stretches_.end() || stretch->second.place) {
                continue;
            }
            const bool is_map = instruction.op == Op::draw_map;
            const Bytes map = is_map ? tiles(*stretch, instruction.operands[0]) : Bytes();
            const std::size_t place = is_map ? pages.add_whole(map) : pages.add(content(*stretch), 2);
            stretch->second.place = place;
            pages.charge(is_map ? "picture" : "table", is_map ? "tiles" : stretch->second.table,
                         is_map ? map.size() : stretch->second.size, place);
        }
    }
}

void Columns::redirect() {
    for (Block& block : blocks_.all) {
        for (image::Decoded& instruction : block.code) {
            if (const auto stretch = read_by(instruction); stretch != stretches_.end()) {
                instruction.operands.at(far_operand(instruction.op)) +=
                    static_cast<int>(stretch->second.place.value_or(0) - stretch->first);
            }
        }
    }
}

} // namespace rpgdb::zx
