#pragma once

#include "grammar/ast_query.hpp"
#include "grammar/cursor.hpp"

namespace rpgdb::grammar {

/// From its first keyword on.
bool simulate(Cursor& at, ast::SelectArm& out);

} // namespace rpgdb::grammar
