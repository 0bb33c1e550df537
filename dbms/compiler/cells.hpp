// CELL values and the map.
#pragma once

#include "dbms/compiler/scope.hpp"

namespace rpgdb::compiler {

[[nodiscard]] TermPtr magnitude(Scope& scope, const TermPtr& number);

/// The zone, x and y of a cell that came from Scope::with or Scope::keep. Of a NULL cell, x and y are 0.
[[nodiscard]] std::array<TermPtr, 3> coordinates(Scope& scope, const TermPtr& cell);

[[nodiscard]] TermPtr lower_cell(Scope& scope, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_offset(Scope& scope, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_distance(Scope& scope, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_toward(Scope& scope, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_cell_part(Scope& scope, storage::CellField field, const binder::Expr& expr);

/// SET c.terrain or SET c.marked.
void compile_cell_write(Scope& scope, const binder::Expr& target, const binder::Expr& value);

} // namespace rpgdb::compiler
