#pragma once

#include "grammar/source.hpp"

namespace pugi {
class xml_node;
}

namespace rpgdb::exchange {

/// Builds under `document` the XML form of a map, a tileset or a template that Tiled saved as JSON, so that one reader
/// serves both. Throws Error if the source is not JSON.
void tiled_json_to_xml(const Source& source, pugi::xml_node document);

} // namespace rpgdb::exchange
