// The items of FROM.
#pragma once

#include "dbms/binder/scope.hpp"

namespace rpgdb::binder {

/// Binds the item and its join, and adds it to the scope.
[[nodiscard]] SourcePtr bind_source(Scope& scope, const ast::TableRef& item);

[[nodiscard]] std::shared_ptr<Source> source_of(Context& context, const catalog::Table& table, const ast::Name& alias,
                                                const Span& span);

/// The body of a view, with the view's names for its columns. `where` is its use, if there is one.
[[nodiscard]] SelectPtr bind_view(Context& context, const catalog::Definition& view, const Span& where = {});

/// The columns of a query under the names that WITH or CREATE VIEW gives them.
[[nodiscard]] std::vector<catalog::Column> renamed(std::vector<catalog::Column> columns,
                                                   const ast::NamedSelect& syntax);

} // namespace rpgdb::binder
