// Three-way merges of a folder's files, finer than git's own: zones by cell, tables by key and column, and RQL by
// statement.
#pragma once

#include "grammar/source.hpp"

#include <map>
#include <optional>
#include <vector>

namespace rpgdb::exchange {

/// `base` is empty if both sides made the file.
struct Versions {
    Source base;
    Source ours;
    Source theirs;
};

struct Merged {
    /// A line with a clash stands twice, between git's marks. Both copies hold all the changes that did not clash.
    std::string text;
    /// "wolf.hp is 12 in ours and 15 in theirs"
    std::vector<std::string> clashes;
};

/// What a table's definition tells.
struct TableShape {
    /// Empty for a table without a key.
    std::vector<std::string> key;
    bool single_row = false;
    /// For every column: what a file that leaves it out has there.
    std::map<std::string, std::optional<std::string>> defaults;
};

/// All throw Error if a version cannot be read.
[[nodiscard]] Merged merge_scripts(const Versions& versions);
[[nodiscard]] Merged merge_zones(const Versions& versions);

/// Without a shape, the key is `id`, or else the fewest leading columns that tell the rows apart.
[[nodiscard]] Merged merge_tables(const Versions& versions, const std::optional<TableShape>& shape = {});

/// The side that changed, or none if both did and differ.
template <class Value>
[[nodiscard]] const Value* merge_value(const Value& base, const Value& ours, const Value& theirs) {
    if (theirs == base || theirs == ours) {
        return &ours;
    }
    return ours == base ? &theirs : nullptr;
}

} // namespace rpgdb::exchange
