#pragma once

#include "dbms/binder/scope.hpp"

namespace rpgdb::binder {

/// `expected` has an entry for each of the first columns.
[[nodiscard]] SelectPtr bind_select(const Scope& scope, const ast::Select& syntax,
                                    const std::vector<Expected>& expected = {});

} // namespace rpgdb::binder
