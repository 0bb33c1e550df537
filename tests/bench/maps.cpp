#include "tests/bench/maps.hpp"

#include <fmt/core.h>

namespace rpgdb::bench {

const std::array<MapShape, 3> map_shapes{{
    {"country", 1,
     "CASE WHEN wx % 50 = 0 OR wy % 70 = 0 THEN road WHEN noise(wx, wy, 30) < 0.22 THEN water "
     "WHEN noise(wx, wy, 17, 1) > 0.75 THEN mountain WHEN noise(wx, wy, 9, 2) > 0.6 THEN forest "
     "ELSE plain END"},
    {"speckled", 2,
     "CASE floor(noise(wx, wy) * 9) WHEN 0 THEN road WHEN 1 THEN forest WHEN 2 THEN swamp WHEN 3 THEN water "
     "WHEN 4 THEN floor WHEN 5 THEN mountain ELSE plain END"},
    {"walled strip", 40,
     "CASE WHEN (x % 8 = 4 OR y % 8 = 4) AND noise(wx, wy) > 0.3 THEN wall WHEN (wx / 8 + wy / 8) % 5 = 0 THEN forest "
     "WHEN (wx / 8) % 3 = 0 THEN plain ELSE floor END"},
}};

void make_map(const std::string& path, const MapShape& shape, int zones) {
    int height = 1;
    for (int rows = 1; rows * rows * shape.stretch <= zones; ++rows) {
        height = zones % rows == 0 ? rows : height;
    }
    session::Session(session::Sample{"empty"}).copy_to(path);
    session::Session(path).query(fmt::format(R"(
        INSERT INTO zones (id, gx, gy) SELECT 'z' || (n + 1), n % {0}, n / {0} FROM series(1, {1} - 1);
        UPDATE geo SET terrain = {3}, marked = noise(wx, wy, 1, 3) < 0.02;
        INSERT INTO encounters (id, cell, kind)
        SELECT 'e' || n, cell(floor(noise(n, 1) * {0} * 40), floor(noise(n, 2) * {2} * 40)),
               CASE n % 4 WHEN 0 THEN 'enemy' WHEN 1 THEN 'landmark' WHEN 2 THEN 'item' ELSE 'event' END
          FROM series(1, 2000);)",
                                             zones / height, zones, height, shape.terrain));
}

} // namespace rpgdb::bench
