#pragma once

#include "dbms/query/world.hpp"

namespace rpgdb::session {

/// The modules that are built into the program: schemas/NAME.rql, with the pictures in schemas/art/NAME/.
[[nodiscard]] query::Library standard_library();

} // namespace rpgdb::session
