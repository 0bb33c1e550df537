// Zones in the form that runtime/map.asm reads in place.
#pragma once

#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

/// Appends the zones' headers, then each one's encounters and cells. Gives the far address of the first header.
std::size_t append_zones(Bytes& pages, const std::vector<image::Zone>& zones, const Symbols& symbols);

} // namespace rpgdb::zx
