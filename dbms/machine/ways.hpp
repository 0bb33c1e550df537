// The opcode `toward`. One search from a goal serves everyone who walks to it, until the map changes.
#pragma once

#include "dbms/image/image.hpp"

#include <span>
#include <unordered_map>

namespace rpgdb::machine {

class Ways {
public:
    /// `edits` are the bytes of image::CellEdits that are in use. Places are y * 256 + x.
    [[nodiscard]] int toward(const image::Image& image, std::span<const std::uint8_t> edits, image::Row zone, int from,
                             int goal, std::uint16_t mask);

private:
    /// The way to go from each cell.
    using Field = std::array<std::uint8_t, std::size_t{image::Zone::side} * image::Zone::side>;

    image::Bytes edits_;
    std::unordered_map<std::uint64_t, Field> fields_;
};

} // namespace rpgdb::machine
