// Calls: of RQL's own functions, of aggregates, and of the functions that a world defines.
#pragma once

#include "dbms/binder/scope.hpp"

namespace rpgdb::binder {

[[nodiscard]] ExprPtr bind_call(const Scope& scope, const ast::Expr& call, const Expected& expected);

/// Binds the body once for the whole context. `where` is the call, if there is one.
[[nodiscard]] std::shared_ptr<const Function> bind_function(Context& context, const catalog::Definition& definition,
                                                            const Span& where = {});

[[nodiscard]] std::vector<std::shared_ptr<Variable>> bind_parameters(Context& context,
                                                                     const std::vector<ast::Parameter>& parameters);
[[nodiscard]] catalog::Domain bind_type(Context& context, const ast::TypeName& name);

/// Throws Error at `callee` unless there are `least` to `most` arguments.
void require_arguments(const ast::Name& callee, std::size_t given, std::size_t least, std::size_t most);
[[nodiscard]] std::vector<ExprPtr> bind_arguments(const Scope& scope, const ast::Name& callee,
                                                  const std::vector<ast::ExprPtr>& arguments,
                                                  const std::vector<VariablePtr>& parameters);

/// Whether a world may not define a function of that name: it is an aggregate, or is like coalesce.
[[nodiscard]] bool is_special_function(std::string_view name);
/// The functions and aggregates that RQL itself has.
[[nodiscard]] std::vector<std::string> builtin_names();

[[nodiscard]] ExprPtr bind_over(const Scope& scope, const ast::Expr& syntax, const ast::Over& form);
[[nodiscard]] std::vector<std::string> window_function_names();

} // namespace rpgdb::binder
