#include "export_zx/columns.hpp"

#include "export_zx/pictures.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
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

std::vector<Columns::Table> Columns::unplaced_tables() {
    std::map<std::pair<std::string, int>, Table> by_name;
    for (const Width width : {Width::word, Width::byte}) {
        for (const image::ColumnLayout& column : image_.columns) {
            if (column.place == image::ColumnLayout::Place::paged && column.width == width &&
                !stretches_[column.address].place) {
                by_name[{column.table, column.rows}].push_back(&column);
            }
        }
    }
    std::vector<Table> tables;
    tables.reserve(by_name.size());
    for (auto& [name, columns] : by_name) {
        tables.push_back(std::move(columns));
    }
    return tables;
}

std::size_t Columns::add_stretch(Bytes content, const std::string& table) {
    const auto& [last_start, last] = *stretches_.rbegin();
    const std::size_t start = std::max(last_start + last.content.size(), image_.pages.size()) + 1;
    stretches_[start] = {std::move(content), table};
    return start;
}

void Columns::reroute(const image::ColumnLayout& column, const std::vector<image::Decoded>& before,
                      std::size_t address) {
    const auto reads_it = [&](const image::Decoded& instruction) {
        return (instruction.op == Op::far_byte || instruction.op == Op::far_word) &&
               std::cmp_equal(instruction.operands[0], column.address);
    };
    for (Block& block : blocks_.all) {
        for (auto read = block.code.begin();
             (read = std::find_if(read, block.code.end(), reads_it)) != block.code.end();) {
            read->operands[0] = static_cast<int>(address);
            read = block.code.insert(read, before.begin(), before.end());
        }
    }
    stretches_[column.address].place = 0;
}

std::size_t Columns::value_of(const image::ColumnLayout& column, std::size_t row) const {
    return number_at(image_.pages, column.address + row * column.stride(), column.stride());
}

void Columns::share_rows(std::span<const std::size_t> busy) {
    std::set<std::size_t> spared;
    for (const std::size_t reader : busy) {
        for (const image::Decoded& instruction : blocks_.all[reader].code) {
            if (const auto stretch = read_by(instruction); stretch != stretches_.end()) {
                spared.insert(stretch->first);
            }
        }
    }
    for (Table columns : unplaced_tables()) {
        do {
            std::erase_if(columns, [&](const image::ColumnLayout* column) {
                return spared.contains(column->address) || stretches_[column->address].place;
            });
        } while (!columns.empty() && share_rows(columns));
    }
}

/// Takes the columns with the fewest values first, each if that saves room.
bool Columns::share_rows(Table columns) {
    constexpr std::size_t most_kinds = 256;
    constexpr std::size_t room_for_longer_code = 40;
    const std::size_t rows = columns.front()->rows + 1;
    std::vector<std::size_t> kind_of(rows);
    const auto kinds_with = [&](const image::ColumnLayout& column, std::vector<std::size_t>& kinds) {
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> numbers;
        kinds.resize(rows);
        for (std::size_t row = 0; row < rows && numbers.size() <= most_kinds; ++row) {
            kinds[row] = numbers.try_emplace({kind_of[row], value_of(column, row)}, numbers.size()).first->second;
        }
        return numbers.size();
    };
    std::vector<std::size_t> finer;
    std::multimap<std::size_t, const image::ColumnLayout*> by_values;
    for (const image::ColumnLayout* column : columns) {
        by_values.emplace(kinds_with(*column, finer), column);
    }

    columns.clear();
    std::size_t kinds = 1;
    std::size_t width = 0;
    for (const auto& [values, column] : by_values) {
        const std::size_t more = kinds_with(*column, finer);
        const std::size_t size = more * (width + column->stride()) + room_for_longer_code;
        if (more <= most_kinds && size < kinds * width + rows * column->stride()) {
            kinds = more;
            width += column->stride();
            kind_of.swap(finer);
            columns.push_back(column);
        }
    }
    if (rows + kinds * width + columns.size() * room_for_longer_code >= rows * width) {
        return false;
    }

    const std::string& table = columns.front()->table;
    const std::size_t index = add_stretch(Bytes(kind_of.begin(), kind_of.end()), table);
    for (const image::ColumnLayout* column : columns) {
        Bytes content(kinds * column->stride());
        for (std::size_t row = 0; row < rows; ++row) {
            store(content, kind_of[row] * column->stride(), value_of(*column, row), column->stride());
        }
        reroute(*column, {{{}, Op::far_byte, {static_cast<int>(index)}}}, add_stretch(std::move(content), table));
    }
    return true;
}

void Columns::join_into_rows() {
    for (const Table& columns : unplaced_tables()) {
        join_into_rows(columns);
    }
}

/// Words come first, so that none lies across two pages.
void Columns::join_into_rows(const Table& columns) {
    std::size_t row_size = 0;
    for (const image::ColumnLayout* column : columns) {
        row_size += column->stride();
    }
    row_size = round_up(row_size, columns.front()->stride());
    const std::size_t size = row_size * (columns.front()->rows + 1);
    if (columns.size() < 2 || size <= image::page_size || size > 0xFFFF) {
        return;
    }
    const std::size_t start = add_stretch(Bytes(size), columns.front()->table);
    for (std::size_t field = 0; const image::ColumnLayout* column : columns) {
        const int width = column->stride();
        for (std::size_t row = 0; row * row_size < size; ++row) {
            store(stretches_[start].content, row * row_size + field, value_of(*column, row), width);
        }
        reroute(*column, {{{}, Op::push_word, {static_cast<int>(row_size / width)}}, {{}, Op::multiply}},
                start + field);
        field += width;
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

std::vector<Columns::Unplaced> Columns::unplaced(std::span<const std::size_t> readers) {
    std::vector<Unplaced> found;
    std::map<std::size_t, std::size_t> places;
    for (const std::size_t reader : readers) {
        for (const image::Decoded& instruction : blocks_.all[reader].code) {
            if (const auto stretch = read_by(instruction); stretch != stretches_.end() && !stretch->second.place) {
                const auto [place, is_new] = places.try_emplace(stretch->first, found.size());
                if (is_new) {
                    found.push_back({content_for(instruction).size(), {}, instruction});
                }
                found[place->second].readers.push_back(reader);
            }
        }
    }
    return found;
}

Bytes Columns::content_for(const image::Decoded& read) {
    const Bytes& content = read_by(read)->second.content;
    return read.op == Op::draw_map ? tiles(content, read.operands[0]) : content;
}

void Columns::place(Pages& pages, const Unplaced& column) {
    Stretch& stretch = read_by(column.read)->second;
    const bool is_map = column.read.op == Op::draw_map;
    const Bytes content = content_for(column.read);
    const std::size_t place = is_map ? pages.add_whole(content) : pages.add_anywhere(content, 2);
    stretch.place = place;
    pages.charge(is_map ? "picture" : "table", is_map ? "tiles" : stretch.table, content.size(), place);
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
