// How a layer above this one adds its own table functions to every world.
#pragma once

namespace rpgdb::query {
class World;
}

namespace rpgdb::session {

/// If it is set, a Session calls it for each world that it opens.
inline void (*more_equipment)(query::World&) = nullptr;

} // namespace rpgdb::session
