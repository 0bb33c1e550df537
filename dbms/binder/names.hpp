// Bare words, dots and `table[key]`. Opposite a reference, a word is a key or a column of that type; if it could be
// both, that is an error. A variable or an alias is declared in plain sight, so it hides a key of the same name.
#pragma once

#include "dbms/binder/scope.hpp"

namespace rpgdb::binder {

[[nodiscard]] ExprPtr bind_name(const Scope& scope, const ast::Name& name, const Expected& expected);
[[nodiscard]] ExprPtr bind_dot(const Scope& scope, const ast::Expr& dot);
[[nodiscard]] ExprPtr bind_row_of(const Scope& scope, const ast::Expr& row);

/// The word before a dot is a use of the source's table, unless it is an alias.
void note_qualifier(const Scope& scope, const Source& source, const ast::Name& word);

/// The types of the columns and variables that a word could name.
[[nodiscard]] std::vector<catalog::Type> types_named(const Scope& scope, const ast::Name& name);

/// A key of `expected.type.table`. Throws Error if it must exist and does not.
[[nodiscard]] ExprPtr bind_key(const Scope& scope, const std::string& key, const Expected& expected, const Span& span);

/// The cell of the row that a reference names; null if such rows have no place.
[[nodiscard]] ExprPtr cell_of_row(const Scope& scope, const ExprPtr& reference);

/// The table, or its copy in the running game.
[[nodiscard]] const catalog::Table& played_table(const Scope& scope, const ast::Name& name);

} // namespace rpgdb::binder
