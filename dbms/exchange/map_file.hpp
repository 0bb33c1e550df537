// A map from outside, whatever its format: tiles that are not yet terrains, and objects that are not yet encounters.
#pragma once

#include "dbms/exchange/faults.hpp"

#include <map>

namespace rpgdb::exchange {

struct Tile {
    std::string tileset;
    /// Its number in the tileset, or its glyph in a text grid.
    std::string id;
    /// What the file calls it, which may be a terrain's key.
    std::string name;
    /// Set where the file speaks of slots of the zone's palette.
    std::optional<int> slot;
    bool marked = false;
};

/// A rectangle of one layer. As in Tiled, rows run southward.
struct Patch {
    int column = 0;
    int row = 0;
    int width = 0;
    /// 0 for none, and else 1 + an index into MapFile::tiles.
    std::vector<std::uint32_t> tiles;
};

using Properties = std::map<std::string, std::string>;

struct MapObject {
    std::string id;
    std::string name;
    std::string kind;
    int column = 0;
    int row = 0;
    Properties properties;
    Span where;
};

struct MapFile {
    /// The most cells that a map may span, and that its layers may hold between them.
    static constexpr std::int64_t max_area = std::int64_t{4096} * 4096;
    static constexpr std::int64_t max_layer_cells = 4 * max_area;

    int width = 0;
    int height = 0;
    std::vector<Tile> tiles;
    /// Bottom to top. Every tile and object lies within the width and the height.
    std::vector<Patch> patches;
    std::vector<MapObject> objects;

    /// In a map that rpgdb wrote: a zone, and how many zones lie to its west and to its south.
    std::string zone;
    int zones_west = 0;
    int zones_south = 0;

    Notes notes;
};

/// All throw Error. A Tiled map is .tmx or .tmj; its tilesets and templates are read from beside `source.name`.
[[nodiscard]] MapFile read_tiled(const Source& source);
/// Lines of glyphs, perhaps under the header of a Moving AI benchmark; or lines of tile numbers between commas.
[[nodiscard]] MapFile read_grid(const Source& source);
/// 1,600 bytes, at y * 40 + x.
[[nodiscard]] MapFile read_raw_zone(const std::string& name, std::string_view bytes);

/// Throws Error for a map with no cells, or with too many.
void check_map_size(const Span& where, std::int64_t width, std::int64_t height);

} // namespace rpgdb::exchange
