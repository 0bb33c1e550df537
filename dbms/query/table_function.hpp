// Rows that the program computes, for FROM: series(1, 10), route(gate, tower), uses.
#pragma once

#include "dbms/catalog/catalog.hpp"

namespace rpgdb::query {

/// Fills in the next row, or says that there is none.
using Generator = std::function<bool(storage::Row&)>;

struct TableFunction {
    std::string name;
    /// Those that are nullable may be left out. There are no rows if any other is NULL.
    std::vector<catalog::Column> parameters;
    std::vector<catalog::Column> columns;
    /// It may give an empty Generator for no rows.
    std::function<Generator(const storage::Row& arguments)> start;
};

void add_table_function(catalog::Catalog& catalog, TableFunction function);
/// For SQL alone, as rpgdb_rows_NAME.
void define_rows(storage::Connection& connection, TableFunction function);

[[nodiscard]] Generator generator_of(std::vector<storage::Row> rows);

[[nodiscard]] catalog::Column required(std::string name, catalog::Type type);
[[nodiscard]] catalog::Column optional(std::string name, catalog::Type type, storage::Value otherwise = {});

/// The columns zone, x and y, which give a row its `cell`, between others.
[[nodiscard]] std::vector<catalog::Column> placed_columns(std::vector<catalog::Column> before = {},
                                                          const std::vector<catalog::Column>& after = {});
void put_spot(storage::Atlas& atlas, const storage::Spot& spot, storage::Row& row, std::size_t first = 0);

/// series, neighbours, line and flood.
void add_map_tools(catalog::Catalog& catalog);

} // namespace rpgdb::query
