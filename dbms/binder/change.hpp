// What UPDATE, upsert and CHECK have in common: expressions over one row of a table.
#pragma once

#include "dbms/binder/scope.hpp"
#include "grammar/ast.hpp"

namespace rpgdb::binder {

/// The table that a statement changes. Throws Error for one that cannot be changed.
[[nodiscard]] const catalog::Table& changed_table(const catalog::Catalog& catalog, const ast::TableRef& item);

/// The column that an INSERT or an UPDATE names; nothing for `cell`.
[[nodiscard]] std::optional<std::size_t> assigned_column(const catalog::Table& table, const ast::Name& name);
/// `cell` as a column, for its name and type.
[[nodiscard]] const catalog::Column& assigned(const catalog::Table& table, std::optional<std::size_t> column);

/// `scope` has the target among its sources.
[[nodiscard]] std::vector<Assignment> bind_assignments(const Scope& scope, const catalog::Table& table,
                                                       const std::vector<ast::Assignment>& syntax);
[[nodiscard]] Update bind_update(const Scope& outer, const ast::Update& syntax);

/// Null for null.
[[nodiscard]] ExprPtr bind_where(const Scope& scope, const ast::ExprPtr& syntax);

struct BoundCheck {
    SourcePtr row;
    ExprPtr condition;
};

[[nodiscard]] BoundCheck bind_check(Context& context, const catalog::Table& table, const catalog::Check& check);

} // namespace rpgdb::binder
