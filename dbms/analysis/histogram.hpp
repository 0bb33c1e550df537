#pragma once

#include "dbms/catalog/table.hpp"

namespace rpgdb::analysis {

/// Each value with how often it came, numbers in rising order.
using Tally = std::vector<std::pair<storage::Value, std::size_t>>;

/// Lines for a terminal: a bar a value, or a stretch of numbers.
[[nodiscard]] std::string histogram(const catalog::Column& column, const Tally& tally);

} // namespace rpgdb::analysis
