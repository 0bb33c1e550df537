// What the parser refuses. docs/rql.md states the same figures.
#pragma once

#include <cstddef>

namespace rpgdb::limits {

/// Brackets, calls, subqueries and blocks within one another.
inline constexpr int nesting = 64;
/// Operators in one chain, such as a + b + c. SQLite stops at 1,000.
inline constexpr int expression_height = 900;
/// The same, through subqueries, functions and views.
inline constexpr int bound_height = 1200;
inline constexpr std::size_t statement_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t source_bytes = std::size_t{256} << 20U;

} // namespace rpgdb::limits
