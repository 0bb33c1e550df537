// Which types go together, and how expressions that must agree find their common type.
#pragma once

#include "dbms/binder/scope.hpp"

namespace rpgdb::binder {

using Syntax = std::vector<const ast::Expr*>;

/// A constant in the stored form of `type`. Throws Error if it has none.
[[nodiscard]] ExprPtr literal_as(storage::Value value, const catalog::Type& type, const Span& span);

/// Binds an expression and makes it the type, or throws Error. Any number suits BOOL, and BOOL suits any number.
[[nodiscard]] ExprPtr bind_as(const Scope& scope, const ast::Expr& expr, const catalog::Type& type);
[[nodiscard]] ExprPtr bind_condition(const Scope& scope, const ast::Expr& expr);
[[nodiscard]] ExprPtr convert(const Scope& scope, const ExprPtr& expr, const catalog::Type& type);

/// Throws Error unless values of the expression's type can go into the column.
void require_storable(const catalog::Type& type, const Span& span, const catalog::Column& column);

enum class Comparison : bool { equality, order };

/// Binds operands that are compared with one another.
[[nodiscard]] std::vector<ExprPtr> bind_compared(const Scope& scope, const Syntax& operands, Comparison comparison);
void require_comparable(const Expr& left, const catalog::Type& right, const Span& where, Comparison comparison);

/// Binds the alternatives of a CASE or a coalesce, and gives their common type.
[[nodiscard]] std::pair<std::vector<ExprPtr>, catalog::Type>
bind_alternatives(const Scope& scope, const Syntax& alternatives, const Expected& expected);

/// The type that holds values of both. Throws Error at `where` if there is none.
[[nodiscard]] catalog::Type common_type(const catalog::Type& first, const catalog::Type& second, const Span& where);

/// The results of a CASE, or the arguments that coalesce, iif and their kin choose from; none for other expressions.
[[nodiscard]] Syntax alternatives_of(const ast::Expr& expr);

} // namespace rpgdb::binder
