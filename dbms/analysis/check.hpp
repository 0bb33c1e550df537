// What `rpgdb check` can say of a world without playing it. Each of these appends to `findings`.
#pragma once

#include "dbms/analysis/finding.hpp"
#include "dbms/query/world.hpp"

namespace rpgdb::analysis {

/// What SQLite finds wrong with the file, and rows that name rows which are not there.
void check_file(query::World& world, Findings& findings);

/// Events that nothing raises, and definitions and rows that nothing uses, but for the pictures that come with
/// the modules of `standard`.
void check_uses(query::World& world, const query::Library& standard, Findings& findings);

/// The rows of every view whose name begins with check_.
void check_views(query::World& world, Findings& findings);

/// What no game can come to: places, items, flags, rules, a win. `begun` is as for Reach.
void check_reach(query::World& world, const std::optional<query::PlayState>& begun, Findings& findings);

} // namespace rpgdb::analysis
