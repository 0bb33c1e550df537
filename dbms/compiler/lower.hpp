// Bound expressions to terms. A value is the same as in a query, or the expression is refused: every intermediate
// must fit 16 bits, no divisor may be 0, and arithmetic takes no NULL.
#pragma once

#include "dbms/compiler/scope.hpp"

namespace rpgdb::compiler {

[[nodiscard]] TermPtr lower(Scope& scope, const binder::Expr& expr);
/// Converted to a type that the binder lets it stand for.
[[nodiscard]] TermPtr lower_as(Scope& scope, const binder::Expr& expr, const catalog::Type& type);
/// 1 where it is true; 0 where it is false or NULL.
[[nodiscard]] TermPtr lower_condition(Scope& scope, const binder::Expr& expr);
/// A number that is not NULL and lies in low..high. `role` names it in the error: "the width".
[[nodiscard]] TermPtr lower_number(Scope& scope, const binder::Expr& expr, std::string_view role, int low = -max_number,
                                   int high = max_number);
/// Made fit for storing in `target`, which is a name for messages: clamped, or checked in play where not proved.
[[nodiscard]] TermPtr lower_into(Scope& scope, const binder::Expr& expr, const catalog::Domain& domain,
                                 const std::string& target);
/// The body of a function whose parameters are among the scope's variables.
[[nodiscard]] TermPtr lower_result(Scope& scope, const binder::Function& function);

[[nodiscard]] TermPtr null_of(const catalog::Type& type);
[[nodiscard]] bool may_be_null(const TermPtr& term, const catalog::Type& type);
[[nodiscard]] TermPtr is_null(const TermPtr& term, const catalog::Type& type);
/// Gives back `term`, the value of `expr`, unless it may be NULL.
TermPtr require_value(const TermPtr& term, const binder::Expr& expr);
/// Gives back the result of arithmetic, unless it may not fit.
TermPtr require_fit(const TermPtr& term, const Span& span);
[[nodiscard]] TermPtr fitted(Scope& scope, const TermPtr& value, const catalog::Domain& domain,
                             const std::string& target);

/// In logic.cpp: comparisons, AND, OR, NOT, CASE, IN, BETWEEN, coalesce and nullif, with SQL's three values.
[[nodiscard]] TermPtr compare(Scope& scope, ast::BinaryOp op, const TermPtr& a, const TermPtr& b,
                              const catalog::Type& type);
[[nodiscard]] catalog::Type common_type(const std::vector<binder::ExprPtr>& operands);
[[nodiscard]] TermPtr lower_comparison(Scope& scope, ast::BinaryOp op, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_connective(Scope& scope, ast::BinaryOp op, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_not(Scope& scope, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_case(Scope& scope, const ast::Case& form, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_between(Scope& scope, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_in_list(Scope& scope, const binder::Expr& expr);
[[nodiscard]] TermPtr lower_coalesce(Scope& scope, const binder::Expr& expr, std::size_t from = 0);
[[nodiscard]] TermPtr lower_nullif(Scope& scope, const binder::Expr& expr);

/// In subquery.cpp.
[[nodiscard]] TermPtr lower_subquery(Scope& scope, const binder::Subquery& subquery, const binder::Expr& expr);

} // namespace rpgdb::compiler
