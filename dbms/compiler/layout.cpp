// Where columns lie: the state, then the small constant columns, in RAM; the rest in pages.
#include "dbms/compiler/content.hpp"

#include <algorithm>
#include <tuple>

namespace rpgdb::compiler {

using Width = image::ColumnLayout::Width;
using Place = image::ColumnLayout::Place;

namespace {

/// A bit is slower to reach than a byte, and pays only in a long column.
constexpr int fewest_rows_for_bits = 32;
/// Drawing is compiled first, so the columns that every step reads get this room.
constexpr std::size_t resident_room = 1024;
constexpr std::size_t largest_resident_column = 256;

image::Bytes packed(const Column& column) {
    image::Bytes bytes;
    for (std::size_t row = column.single ? 1 : 0; row < column.values.size(); ++row) {
        const int value = column.values[row];
        if (column.layout.width == Width::bit) {
            bytes.resize(row / 8 + 1);
            bytes.back() |= static_cast<std::uint8_t>((value & 1) << row % 8);
            continue;
        }
        for (int byte = 0; byte < column.stride(); ++byte) {
            bytes.push_back(static_cast<std::uint8_t>(value >> (8 * byte)));
        }
    }
    return bytes;
}

} // namespace

Column& Content::add(Column column, bool state) {
    image::ColumnLayout& layout = column.layout;
    layout.rows = static_cast<int>(column.values.size()) - 1;
    layout.place = state ? Place::state : Place::resident;
    layout.width = !column.range.null && column.range.within(0, 255) ? Width::byte : Width::word;
    if (state && layout.width == Width::byte && column.range.within(0, 1) && layout.rows >= fewest_rows_for_bits) {
        layout.width = Width::bit;
    }
    column.location = new_location();
    column.known = !state && knows_rows();
    const std::pair name{layout.table, layout.column};
    return columns_.try_emplace(name, std::move(column)).first->second;
}

image::Symbol Content::address(Column& column) {
    if (column.symbol == image::Symbol::none) {
        column.symbol = assembler_.symbol();
        if (!column.is_state() && !column.single) {
            const std::size_t size = column.values.size() * column.stride();
            const bool fits = size <= largest_resident_column && resident_size_ + size <= resident_room;
            column.layout.place = fits ? Place::resident : Place::paged;
            resident_size_ += fits ? size : 0;
        }
    }
    return column.symbol;
}

void Content::lay_out(image::Image& image) {
    // The state does not depend on which stores the compiler could drop.
    for (const auto& [name, index] : survey_.written) {
        for (Column* column : columns(table(name), index)) {
            address(*column);
        }
    }
    std::vector<Column*> used;
    for (auto& [name, column] : columns_) {
        if (column.symbol != image::Symbol::none) {
            used.push_back(&column);
        }
    }
    std::ranges::stable_sort(used, [](const Column* a, const Column* b) {
        return std::tie(a->layout.place, a->layout.table, a->order) <
               std::tie(b->layout.place, b->layout.table, b->order);
    });

    image.ram.assign(
        image::CellEdits::address - image::ram_base + 1 + image.edits.capacity * image::CellEdits::entry_size, 0);
    image.state_size = image.ram.size();
    for (const Column* column : used) {
        const image::Bytes bytes = packed(*column);
        if (column->layout.place == Place::paged) {
            assembler_.add_data(bytes, column->symbol);
            continue;
        }
        const std::size_t first = image::ram_base + image.ram.size();
        assembler_.define(column->symbol, static_cast<std::uint32_t>(first - (column->single ? column->stride() : 0)));
        image.ram.insert(image.ram.end(), bytes.begin(), bytes.end());
        image.state_size = column->is_state() ? image.ram.size() : image.state_size;
    }
    image.texts = texts_;
    image.names = names_;
}

void Content::describe_columns(image::Image& image) const {
    for (const auto& [name, column] : columns_) {
        if (column.symbol != image::Symbol::none) {
            image.columns.push_back(column.layout);
            image.columns.back().address = assembler_.value(column.symbol);
        }
    }
}

} // namespace rpgdb::compiler
