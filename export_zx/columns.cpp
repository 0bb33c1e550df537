#include "export_zx/columns.hpp"

#include "export_zx/pictures.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

#include <utility>

namespace rpgdb::zx {

using image::Op;
using Width = image::ColumnLayout::Width;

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
    for (auto& [start, stretch] : stretches_) {
        const auto next = stretches_.upper_bound(start);
        const std::size_t end = next == stretches_.end() ? image.pages.size() : next->first;
        if (start < end) {
            append(stretch.content, ByteSpan(image.pages).subspan(start, end - start));
        }
    }
}

Columns::Stretches::iterator Columns::read_by(const image::Decoded& instruction) {
    const bool reads =
        instruction.op == Op::far_byte || instruction.op == Op::far_word || instruction.op == Op::draw_map;
    return reads ? std::prev(stretches_.upper_bound(instruction.operands.at(far_operand(instruction.op))))
                 : stretches_.end();
}

Bytes Columns::move_to_ram(std::span<const std::size_t> readers, std::size_t address, std::size_t room) {
    Bytes ram;
    std::map<std::size_t, std::size_t> moved;
    for (const std::size_t reader : readers) {
        for (const image::Decoded& instruction : blocks_.all[reader].code) {
            if (const auto stretch = read_by(instruction);
                stretch != stretches_.end() && instruction.op != Op::draw_map &&
                stretch->second.content.size() <= std::min(longest_column_in_ram, room - ram.size()) &&
                moved.try_emplace(stretch->first, address + ram.size()).second) {
                append(ram, stretch->second.content);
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
    for (const auto& [start, place] : moved) {
        stretches_[start].place = place;
    }
    return ram;
}

void Columns::join_into_rows() {
    std::map<std::pair<std::string, int>, std::vector<const image::ColumnLayout*>> tables;
    // Words come first, so that none lies across two pages.
    for (const Width width : {Width::word, Width::byte}) {
        for (const image::ColumnLayout& column : image_.columns) {
            if (column.place == image::ColumnLayout::Place::paged && column.width == width &&
                !stretches_[column.address].place) {
                tables[{column.table, column.rows}].push_back(&column);
            }
        }
    }
    for (const auto& [table, columns] : tables) {
        join_into_rows(columns);
    }
}

void Columns::join_into_rows(const std::vector<const image::ColumnLayout*>& columns) {
    const auto width_of = [](const image::ColumnLayout* column) { return column->width == Width::word ? 2 : 1; };
    const std::size_t start =
        std::max(stretches_.rbegin()->first + stretches_.rbegin()->second.content.size(), image_.pages.size()) + 1;
    std::map<std::size_t, std::size_t> fields;
    std::size_t row_size = 0;
    for (const image::ColumnLayout* column : columns) {
        fields[column->address] = std::exchange(row_size, row_size + width_of(column));
    }
    row_size = round_up(row_size, width_of(columns.front()));
    const std::size_t size = row_size * (columns.front()->rows + 1);
    if (columns.size() < 2 || size <= image::page_size || size > 0xFFFF) {
        return;
    }
    Stretch& joined = stretches_[start] = {Bytes(size), columns.front()->table};
    for (const image::ColumnLayout* column : columns) {
        const int width = width_of(column);
        for (std::size_t row = 0; row * row_size < size; ++row) {
            store(joined.content, row * row_size + fields[column->address],
                  number_at(image_.pages, column->address + row * width, width), width);
        }
    }
    for (Block& block : blocks_.all) {
        for (image::Decoded instruction : std::exchange(block.code, {})) {
            if (const auto field = fields.find(instruction.operands[0]);
                field != fields.end() && (instruction.op == Op::far_byte || instruction.op == Op::far_word)) {
                const std::size_t step = instruction.op == Op::far_word ? row_size / 2 : row_size;
                block.code.push_back({{}, Op::push_word, {static_cast<int>(step)}});
                block.code.push_back({{}, Op::multiply});
                instruction.operands[0] = static_cast<int>(start + field->second);
            }
            block.code.push_back(instruction);
        }
    }
}

Bytes Columns::tiles(ByteSpan pictures, int side) const {
    const std::size_t tile_size = std::size_t{8} * side * side;
    const std::size_t count = pictures.size() / 2;
    if (count * tile_size > image::page_size) {
        throw Error(fmt::format("a map of {0} x {0} tiles may have {1} terrains on the Spectrum, and there are {2}",
                                8 * side, image::page_size / tile_size - 1, count - 1));
    }
    Bytes tiles;
    for (std::size_t terrain = 0; terrain < count; ++terrain) {
        if (const std::size_t picture = word_at(pictures, 2 * terrain)) {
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
            const Bytes map = is_map ? tiles(stretch->second.content, instruction.operands[0]) : Bytes();
            const std::size_t place = is_map ? pages.add_whole(map) : pages.add(stretch->second.content, 2);
            stretch->second.place = place;
            pages.charge(is_map ? "picture" : "table", is_map ? "tiles" : stretch->second.table,
                         is_map ? map.size() : stretch->second.content.size(), place);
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
