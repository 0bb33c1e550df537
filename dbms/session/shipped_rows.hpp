// The rows that an upgrade of modules brings.
#pragma once

#include "dbms/query/world.hpp"

namespace rpgdb::session {

/// Copies from `shipped` to `upgraded` the tables and columns that `old` lacks, the engine's missing messages, the rows
/// that the `fresh` definitions of `shipped` name, and those that all these refer to. Gives the names of the new rows
/// of old tables. Throws Error.
std::vector<std::string> bring_shipped_rows(query::World& shipped, query::World& old, query::World& upgraded,
                                            const std::set<const catalog::Definition*>& fresh);

} // namespace rpgdb::session
