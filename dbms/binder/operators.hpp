// The way into binding an expression: literals, operators, CASE, CAST and subqueries.
#pragma once

#include "dbms/binder/scope.hpp"

namespace rpgdb::binder {

/// `expected` only guides names and texts; the result may be of another type. It may hold aggregates.
[[nodiscard]] ExprPtr bind(const Scope& scope, const ast::Expr& expr, const Expected& expected = {});

/// `syntax` is a CASE, or iif(), whose operands are laid out as `form` says.
[[nodiscard]] ExprPtr bind_case(const Scope& scope, const ast::Expr& syntax, ast::Case form, const Expected& expected);

/// Throws Error if the expression, which may be null, holds an aggregate. `place` is like "in WHERE".
const ExprPtr& without_aggregate(const ExprPtr& expr, std::string_view place);

} // namespace rpgdb::binder
