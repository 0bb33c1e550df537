#include "dbms/exchange/import.hpp"

#include "dbms/catalog/values.hpp"
#include "dbms/exchange/map_objects.hpp"
#include "dbms/exchange/numbers.hpp"
#include "dbms/exchange/sheet.hpp"
#include "dbms/query/writer.hpp"
#include "grammar/some_of.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::exchange {
namespace {

using storage::zone_side;

/// What a tile does to its cell.
struct Brush {
    enum class Does : std::uint8_t { unknown, nothing, paints };

    Does does = Does::unknown;
    /// Empty for the tile's slot.
    std::string terrain;
};

/// Whether the ID of an ID=TERRAIN means this tile: 5, 5-9, or either after "TILESET:".
bool means_tile(std::string_view id, const Tile& tile) {
    if (!tile.tileset.empty() && id.starts_with(tile.tileset + ":")) {
        id.remove_prefix(tile.tileset.size() + 1);
    }
    const std::size_t dash = id.find('-', 1);
    const auto number = parse_integer<int>(tile.id);
    const auto first = parse_integer<int>(id.substr(0, dash));
    const auto last = dash == std::string_view::npos ? first : parse_integer<int>(id.substr(dash + 1));
    return id == tile.id || (number && first && last && *first <= *number && *number <= *last);
}

std::vector<Brush> brushes_for(const catalog::Catalog& catalog, const MapFile& map,
                               const std::vector<std::string>& choices, Notes& notes) {
    std::vector<Brush> brushes;
    for (const Tile& tile : map.tiles) {
        const bool is_named = catalog.has_key("terrains", name_from(tile.name));
        brushes.push_back(
            {is_named || tile.slot ? Brush::Does::paints : Brush::Does::unknown, is_named ? name_from(tile.name) : ""});
    }
    std::optional<Brush> rest;
    for (const std::string& choice : choices) {
        const std::size_t equals = choice.rfind('=');
        const std::string id = choice.substr(0, equals);
        const std::string terrain = text::lower(choice.substr(equals + 1));
        if (!terrain.empty() && !catalog.has_key("terrains", terrain)) {
            throw catalog.no_such_key("terrains", terrain);
        }
        const Brush brush{terrain.empty() ? Brush::Does::nothing : Brush::Does::paints, terrain};
        std::set<std::string> tilesets;
        for (std::size_t i = 0; i < brushes.size(); ++i) {
            if (means_tile(id, map.tiles[i])) {
                brushes[i] = brush;
                tilesets.insert(map.tiles[i].tileset);
            }
        }
        if (tilesets.size() > 1) {
            throw Error(
                fmt::format("the map uses a tile {} of each of {}", id, text::join({tilesets.begin(), tilesets.end()})),
                fmt::format("write --tile '{}:{}'", *tilesets.begin(), choice));
        }
        if (id == "other") {
            rest = brush;
        } else if (tilesets.empty()) {
            notes.push_back(fmt::format("the map has no tile {}", id));
        }
    }
    for (Brush& brush : brushes) {
        brush = brush.does == Brush::Does::unknown ? rest.value_or(brush) : brush;
    }
    return brushes;
}

/// For each cell, row by row from the north, its topmost tile that does something.
std::vector<std::uint32_t> flattened(const MapFile& map, const std::vector<Brush>& brushes) {
    std::vector<std::uint32_t> top(static_cast<std::size_t>(map.width) * map.height);
    for (const Patch& patch : map.patches) {
        for (std::size_t i = 0; i < patch.tiles.size(); ++i) {
            if (const std::uint32_t tile = patch.tiles[i];
                tile != 0 && brushes[tile - 1].does != Brush::Does::nothing) {
                top[(patch.row + i / patch.width) * map.width + patch.column + i % patch.width] = tile;
            }
        }
    }
    return top;
}

void refuse_unknown_tiles(const MapFile& map, const std::vector<Brush>& brushes,
                          const std::vector<std::uint32_t>& top) {
    std::vector<std::size_t> cells(brushes.size() + 1);
    for (const std::uint32_t tile : top) {
        ++cells[tile];
    }
    const bool one_tileset = std::all_of(map.tiles.begin(), map.tiles.end(),
                                         [&](const Tile& tile) { return tile.tileset == map.tiles.front().tileset; });
    std::multimap<std::size_t, std::string, std::greater<>> commonest_first;
    for (std::size_t i = 0; i < brushes.size(); ++i) {
        if (const Tile& tile = map.tiles[i]; brushes[i].does == Brush::Does::unknown && cells[i + 1] > 0) {
            commonest_first.emplace(cells[i + 1], fmt::format("{}{} ({}{})", one_tileset ? "" : tile.tileset + ":",
                                                              tile.id, tile.name.empty() ? "" : tile.name + ", ",
                                                              counted(cells[i + 1], "cell")));
        }
    }
    std::vector<std::string> unknown;
    for (const auto& [count, tile] : commonest_first) {
        unknown.push_back(tile);
    }
    if (!unknown.empty()) {
        throw Error(fmt::format("these tiles have no terrain: {}", some_of(unknown, 200)),
                    "give each --tile ID=TERRAIN, or a terrain as its class in Tiled; --tile other=TERRAIN takes "
                    "all the rest, and --tile ID= passes a tile over");
    }
}

class MapImport {
public:
    MapImport(query::World& world, const MapFile& map, std::string anchor, ImportReport& report)
        : world_(world), atlas_(world.atlas()), map_(map), anchor_(std::move(anchor)), report_(report) {}

    void run(const std::vector<Brush>& brushes, const std::vector<std::uint32_t>& top) {
        find_zones(top);
        std::size_t changed = 0;
        std::set<std::string> covered;
        for (const auto& [square, zone] : zones_) {
            changed += paint(square, zone, brushes, top);
            covered.insert(zone);
        }
        world_.note_change();
        report_.notes.push_back(fmt::format("{} x {} cells, over {}: {} changed", map_.width, map_.height,
                                            some_of({covered.begin(), covered.end()}), changed));
        std::vector<storage::CellName> cells;
        for (const MapObject& object : map_.objects) {
            cells.push_back({zones_.at(square_of(object.column, object.row)), object.column % zone_side,
                             (map_.height - 1 - object.row) % zone_side});
        }
        import_objects(world_, map_, cells, covered, report_);
    }

private:
    /// Zones east and north of the map's south-west corner.
    using Square = std::pair<int, int>;

    [[nodiscard]] Square square_of(int column, int row) const {
        return {column / zone_side, (map_.height - 1 - row) / zone_side};
    }

    void add_zone(const std::string& id, const std::optional<storage::GridPlace>& place,
                  const storage::Value& palette) {
        query::TableWriter& writer = world_.writer(world_.catalog().table("zones"));
        storage::Row row = writer.defaults();
        row[0] = id;
        if (place) {
            row[writer.table().column({"gx"})] = place->gx;
            row[writer.table().column({"gy"})] = place->gy;
        }
        if (!storage::is_null(palette)) {
            row[writer.table().column({"palette"})] = palette;
        }
        report_.list("add", writer.table().row_name(row));
        writer.insert(std::move(row));
        writer.finish();
    }

    /// A new zone that the map fills alone is off the grid. A larger map lies east of all that there is.
    void add_anchor(bool spreads) {
        storage::GridPlace place{map_.zones_west, map_.zones_south};
        for (const storage::Zone& zone : atlas_.zones()) {
            place.gx = zone.place ? std::max(place.gx, zone.place->gx + 1 + map_.zones_west) : place.gx;
        }
        add_zone(anchor_, spreads ? std::optional(place) : std::nullopt, {});
        report_.notes.push_back(
            spreads ? fmt::format("made the zone {}, at gx {} and gy {}", anchor_, place.gx, place.gy)
                    : fmt::format("made the zone {}, off the grid; set its gx and gy to place it", anchor_));
    }

    void find_zones(const std::vector<std::uint32_t>& top) {
        const Square home{map_.zones_west, map_.zones_south};
        zones_[home] = anchor_;
        for (std::size_t at = 0; at < top.size(); ++at) {
            if (top[at] != 0 || map_.zone.empty()) { // Our own maps have gaps where the grid has.
                zones_.try_emplace(square_of(static_cast<int>(at % map_.width), static_cast<int>(at / map_.width)));
            }
        }
        for (const MapObject& object : map_.objects) {
            zones_.try_emplace(square_of(object.column, object.row));
        }
        if (!atlas_.find(anchor_)) {
            add_anchor(zones_.size() > 1);
        }
        const auto origin = atlas_.zones()[atlas_.find(anchor_).value()].place;
        if (!origin && zones_.size() > 1) {
            throw Error(fmt::format("the map is {} x {} cells, and {} has no place in the grid for it to spread from",
                                    map_.width, map_.height, anchor_),
                        "set the zone's gx and gy first");
        }
        std::vector<std::pair<std::string, storage::GridPlace>> wanted;
        for (auto& [square, zone] : zones_) {
            if (square == home) {
                continue;
            }
            const storage::GridPlace place{origin->gx + square.first - home.first,
                                           origin->gy + square.second - home.second};
            if (const auto there = atlas_.zone_at(place.gx, place.gy)) {
                zone = atlas_.zones()[*there].id;
            } else {
                zone = fmt::format("{}_{}_{}", anchor_, square.first, square.second);
                wanted.emplace_back(zone, place);
            }
        }
        const storage::Value palette =
            world_.connection().value("SELECT palette FROM zones WHERE id = ?", storage::Row{anchor_});
        for (const auto& [zone, place] : wanted) {
            add_zone(zone, place, palette);
        }
    }

    /// Gives the number of cells that changed.
    std::size_t paint(Square square, const std::string& id, const std::vector<Brush>& brushes,
                      const std::vector<std::uint32_t>& top) {
        const std::size_t zone = atlas_.find(id).value();
        const storage::Palette& palette = atlas_.palette_of(zone);
        storage::Cells& cells = atlas_.paint(zone);
        std::size_t changed = 0;
        for (int at = 0; at < storage::zone_size; ++at) {
            const int column = square.first * zone_side + at % zone_side;
            const int row = map_.height - 1 - square.second * zone_side - at / zone_side;
            const bool is_inside = column >= 0 && column < map_.width && row >= 0 && row < map_.height;
            const std::uint32_t tile = is_inside ? top[static_cast<std::size_t>(row) * map_.width + column] : 0;
            if (tile == 0) {
                continue;
            }
            const std::string& terrain = brushes[tile - 1].terrain;
            const int old = cells[at] & storage::painted_bits;
            const int slot = terrain.empty()                                ? map_.tiles[tile - 1].slot.value_or(0)
                             : palette[old & storage::slot_bits] == terrain ? old & storage::slot_bits
                                                                            : atlas_.slot_of(zone, terrain);
            cells[at] = static_cast<std::uint8_t>(slot | (map_.tiles[tile - 1].marked ? storage::marked_bit : 0));
            changed += cells[at] != old ? 1 : 0;
        }
        if (changed > 0) {
            report_.list("paint", fmt::format("{} of {}", counted(changed, "cell"), id));
        }
        return changed;
    }

    query::World& world_;
    storage::Atlas& atlas_;
    const MapFile& map_;
    std::string anchor_;
    ImportReport& report_;
    std::map<Square, std::string> zones_;
};

} // namespace

void import_map(query::World& world, const MapFile& map, std::string zone, const std::vector<std::string>& tiles,
                ImportReport& report) {
    report.notes.insert(report.notes.end(), map.notes.begin(), map.notes.end());
    if (zone = zone.empty() ? map.zone : zone; zone.empty()) {
        throw Error("the map does not say where it goes", "name its south-west zone with --zone");
    }
    const std::vector<Brush> brushes = brushes_for(world.catalog(), map, tiles, report.notes);
    const std::vector<std::uint32_t> top = flattened(map, brushes);
    refuse_unknown_tiles(map, brushes, top);
    MapImport(world, map, catalog::to_key(zone), report).run(brushes, top);
}

} // namespace rpgdb::exchange
