// What makes a SQLite database a world: its two marks, and the two tables that RQL does not show.
#pragma once

#include "dbms/storage/connection.hpp"

namespace rpgdb::storage {

inline constexpr int format_version = 1;

/// Makes an empty database a world with no definitions.
void format_world(Connection& connection);

/// Throws Error, and changes nothing, unless the file is a world that this version can read.
void check_world(Connection& connection, const std::string& path);

} // namespace rpgdb::storage
