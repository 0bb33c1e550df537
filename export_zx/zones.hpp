// Zones in the form that runtime/map.asm reads in place.
#pragma once

#include "export_zx/pages.hpp"
#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

/// Adds each zone's header, encounters and cells, with neighbours in the same page, and fills in their directory.
void place_zones(Pages& pages, std::size_t directory, const std::vector<image::Zone>& zones, const Symbols& symbols);

} // namespace rpgdb::zx
