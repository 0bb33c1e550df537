// What a column may hold. Every value that reaches a table passes through here.
#pragma once

#include "dbms/catalog/type.hpp"
#include "dbms/storage/value.hpp"

namespace rpgdb::catalog {

inline constexpr std::size_t max_key_bytes = 120;

/// The key in small letters. Throws Error unless it is a word of letters, digits and underscores, and no number.
[[nodiscard]] std::string to_key(std::string_view text);

/// Brings a value that is not NULL to its stored form, or throws Error. Nothing is lost but by CLAMP.
/// It does not check that a reference names a row.
void conform(const Domain& domain, storage::Value& value);

/// The value as RQL spells it: keys bare, booleans as words.
[[nodiscard]] std::string to_literal(const Type& type, const storage::Value& value);

/// The value as results show it. NULL is empty.
[[nodiscard]] std::string to_text(const Type& type, const storage::Value& value);

} // namespace rpgdb::catalog
