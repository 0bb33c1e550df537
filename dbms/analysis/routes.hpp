#pragma once

#include "dbms/query/world.hpp"

namespace rpgdb::analysis {

/// Adds route(start, goal [, climber]) and reach(start [, climber [, budget]]).
void add_routes(query::World& world);

} // namespace rpgdb::analysis
