// Generated maps of several shapes and sizes.
#pragma once

#include "dbms/session/session.hpp"

namespace rpgdb::bench {

struct MapShape {
    const char* name;
    /// The grid is about this many times as wide as it is high.
    int stretch;
    /// RQL for a cell's terrain.
    const char* terrain;
};

extern const std::array<MapShape, 3> map_shapes;
inline constexpr std::array map_sizes{36, 360, 3600};

/// Makes a world with 2,000 encounters. Its zones are a1, then z2, z3 and so on, row by row.
void make_map(const std::string& path, const MapShape& shape, int zones);

} // namespace rpgdb::bench
