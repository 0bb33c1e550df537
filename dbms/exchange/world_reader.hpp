// Makes a world of a folder's files, in this order:
//
//   1. the definitions: world.rql with the modules that it USEs, then rules/ by path, and rules/main.rql last
//   2. tables/, art/, lang/ and zones/; a table's file replaces the rows that modules gave it
//   3. the INSERT, UPDATE, DELETE and ASSERT statements of rules/, in the same order as its definitions
//
// References are checked at the end, so any row may name any other. Statements that define nothing stay among the
// definitions as remarks, each named after the table that it changes, so that a file can be written back as typed.
#pragma once

#include "dbms/exchange/folder.hpp"
#include "dbms/query/world.hpp"

namespace rpgdb::exchange {

/// What a remark that holds a DROP is named.
inline constexpr std::string_view dropping_remark = "rpgdb_drop";

/// How a reading went.
struct Reading {
    /// Is called between steps 2 and 3.
    std::function<void()> before_statements;
    /// The name of the remark whose statement is running, or has failed.
    std::string running;
};

/// A library in which the folder's modules hide those of the same name.
[[nodiscard]] query::Library with_own_modules(query::Library library, const Files& files);

/// `world` is empty, has such a library, and is in a transaction. Throws Error.
void read_world(query::World& world, const Files& files, Reading& reading);

/// Whether the world has its own core module. Then its files hold all its rows, so a module that has no file comes
/// after them: its INSERTs add the rows that are missing, between steps 2 and 3.
[[nodiscard]] bool holds_copies(const Files& files);

/// The name that a file stands for: "tables/Items.csv" gives items.
[[nodiscard]] std::string subject_of(std::string_view path);

} // namespace rpgdb::exchange
