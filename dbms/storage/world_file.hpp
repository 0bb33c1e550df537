// What makes a SQLite database a world: its two marks, and the two tables that RQL does not show.
#pragma once

#include "dbms/storage/cell.hpp"
#include "dbms/storage/connection.hpp"

namespace rpgdb::storage {

inline constexpr int format_version = 1;

/// Makes an empty database a world with no definitions.
void format_world(Connection& connection);

/// Throws Error, and changes nothing, unless the file is a world that this version can read.
void check_world(Connection& connection, const std::string& path);

/// A zone's blob in rpgdb_cells holds bits 0-3 of each cell, so that SQL's hex() spells one digit a cell.
inline constexpr std::size_t zone_blob_size = zone_size / 2;

[[nodiscard]] Blob pack_cells(const Cells& cells);
/// Throws Error if the blob has another size.
[[nodiscard]] Cells unpack_cells(std::string_view blob);

} // namespace rpgdb::storage
