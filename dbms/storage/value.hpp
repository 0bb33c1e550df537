#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace rpgdb::storage {

struct Blob {
    std::string bytes;

    auto operator<=>(const Blob&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this
};

using Null = std::monostate;

/// A value as SQLite holds it. A boolean is 0 or 1; keys, dice and cells are text.
using Value = std::variant<Null, std::int64_t, double, std::string, Blob>;
using Row = std::vector<Value>;

[[nodiscard]] inline bool is_null(const Value& value) {
    return std::holds_alternative<Null>(value);
}

/// The value as plain text; NULL is empty.
[[nodiscard]] std::string to_text(const Value& value);

/// The value as it is written in SQL and in RQL.
[[nodiscard]] std::string to_literal(const Value& value);

} // namespace rpgdb::storage
