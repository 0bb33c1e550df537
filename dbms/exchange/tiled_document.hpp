// One of Tiled's files, as XML whichever way it was saved.
#pragma once

#include "dbms/exchange/map_file.hpp"

#include <pugixml.hpp>

namespace rpgdb::exchange {

class TiledDocument {
public:
    /// `kind` is map, tileset or template. Throws Error if the source is anything else.
    TiledDocument(const Source& source, std::string_view kind);

    [[nodiscard]] pugi::xml_node root() const { return xml_.document_element(); }
    /// An element of a JSON file has no place of its own, and gets the file's start.
    [[nodiscard]] Span place_of(const pugi::xml_node& element) const;

    /// An attribute. Both throw Error if it is no number, or is too large for a map.
    [[nodiscard]] double number(const pugi::xml_node& element, const char* name, double otherwise = 0) const;
    [[nodiscard]] int whole(const pugi::xml_node& element, const char* name) const;

private:
    const Source& source_;
    pugi::xml_document xml_;
};

[[nodiscard]] Properties properties_of(const pugi::xml_node& element);

/// Tiled 1.9 writes `class`, and the others `type`.
[[nodiscard]] std::string class_of(const pugi::xml_node& element);

} // namespace rpgdb::exchange
