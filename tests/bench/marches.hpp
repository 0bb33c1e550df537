// A world about ten times the size of `wilds` in every way, and shaped unlike it.
#pragma once

#include <string>

namespace rpgdb::bench {

/// RQL that makes it of an empty world: a strip of 120 x 2 zones and 170 dungeons, 3,800 encounters, 550 tables of its
/// own, 2,000 rules, 5,000 texts and 2,000 pictures. Encounters crowd into the first zones, and rows into the first
/// tables. The game is won at the end of a short road.
[[nodiscard]] std::string marches();

} // namespace rpgdb::bench
