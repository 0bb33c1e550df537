#pragma once

#include "dbms/exchange/import.hpp"

namespace rpgdb::exchange {

/// Makes encounters of a map's objects, which lie in `cells`, one for one. `zones` are those that the map covers.
void import_objects(query::World& world, const MapFile& map, const std::vector<storage::CellName>& cells,
                    const std::set<std::string>& zones, ImportReport& report);

} // namespace rpgdb::exchange
