// The map as two virtual tables.
//
// NAME is `geo`: a row a cell. Its rowid is the zone's index * 1600 + the cell's offset.
//
// NAME_counts(fields, window) has the same columns and `n`. Each row stands for `n` cells of the Window that agree
// on the Fields; its other columns mean nothing. So a query that needs no more than those fields can read a few
// rows in place of millions. Its rowid is that of `geo` for one of those zones, * 256, + the bits that the fields use.
#pragma once

#include "dbms/storage/atlas.hpp"
#include "dbms/storage/callbacks.hpp"

namespace rpgdb::query {

/// A set of geo's columns.
struct Fields {
    std::uint32_t bits = 0;

    void add(storage::CellField field) { bits |= 1U << static_cast<unsigned>(field); }
    [[nodiscard]] bool has(storage::CellField field) const { return (bits >> static_cast<unsigned>(field) & 1U) != 0; }
    [[nodiscard]] bool across() const { return has(storage::CellField::x) || has(storage::CellField::wx); }
    [[nodiscard]] bool along() const { return has(storage::CellField::y) || has(storage::CellField::wy); }
    /// The bits of a cell's byte that they show.
    [[nodiscard]] std::uint8_t mask() const;
    [[nodiscard]] storage::Bits needed() const { return storage::Bits{mask() > storage::painted_bits}; }
};

[[nodiscard]] std::unique_ptr<storage::VirtualTable> geo_table(storage::Atlas& atlas);
[[nodiscard]] std::unique_ptr<storage::VirtualTable> geo_counts_table(storage::Atlas& atlas);

/// For both: the columns of a cell in CREATE TABLE, and the value of one of them.
[[nodiscard]] std::string cell_columns();
void answer_cell_field(storage::Answer answer, storage::CellField field, const storage::Zone& zone,
                       const storage::Palette& palette, int offset, std::uint8_t byte);

} // namespace rpgdb::query
