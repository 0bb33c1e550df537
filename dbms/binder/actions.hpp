// The bodies of rules and procedures.
#pragma once

#include "dbms/binder/program.hpp"
#include "dbms/binder/scope.hpp"

namespace rpgdb::binder {

enum class Routine : bool { procedure, rule };

[[nodiscard]] Block bind_block(const Scope& outer, const ast::Block& syntax, Routine routine);

} // namespace rpgdb::binder
