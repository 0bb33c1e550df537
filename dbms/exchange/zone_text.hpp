// A zone as zones/ID.txt: 40 lines of 40 glyphs, north at the top.
#pragma once

#include "dbms/storage/cell.hpp"
#include "grammar/source.hpp"

#include <vector>

namespace rpgdb::exchange {

/// By bits 0-3 of a cell: the palette's eight slots, then the same with `marked` set.
inline constexpr std::string_view zone_glyphs = ".=f^s~#_,+FASWH-";

/// The lines of a grid that are not blank, without the spaces around them.
[[nodiscard]] std::vector<std::string_view> grid_lines(const Source& source);

/// Throws Error, listing every fault.
[[nodiscard]] storage::Cells read_zone(const Source& source);

/// The line that shows row `y`, without its end.
[[nodiscard]] std::string zone_line(const storage::Cells& cells, int y);
[[nodiscard]] std::string write_zone(const storage::Cells& cells, std::string_view line_end = "\n");

} // namespace rpgdb::exchange
