// A part of the world, laid out to be drawn or to be written for Tiled.
#pragma once

#include "dbms/catalog/catalog.hpp"
#include "dbms/image/screen.hpp"

#include <compare>

namespace rpgdb::query {
class World;
struct Result;
} // namespace rpgdb::query

namespace rpgdb::exchange {

/// Cells from the chart's south-west corner.
struct ChartCell {
    int x = 0;
    int y = 0;

    auto operator<=>(const ChartCell&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this
};

struct ChartTerrain {
    std::string id;
    /// "#rrggbb", or empty to choose one.
    std::string colour;
};

struct ChartZone {
    std::string id;
    std::string name;
    ChartCell corner;
    storage::Cells cells{};
    /// Indexes into Chart::terrains, by slot.
    std::array<std::size_t, storage::palette_size> terrains{};
};

struct ChartProperty {
    std::string name;
    /// As Tiled names them: string, int, float, bool.
    std::string type;
    std::string value;
};

struct ChartEncounter {
    std::string id;
    std::string kind;
    ChartCell cell;
    /// Neither done nor hidden.
    bool live = true;
    std::vector<ChartProperty> properties;
};

struct Chart {
    std::string title;
    /// In cells.
    int width = 0;
    int height = 0;
    /// The wx and wy of its south-west corner, if it has several zones.
    ChartCell origin;
    std::vector<ChartTerrain> terrains;
    std::vector<ChartZone> zones;
    std::vector<ChartEncounter> encounters;
    std::optional<ChartCell> party;
    /// Sorted, and each only once; none where no query was asked.
    std::optional<std::vector<ChartCell>> highlights;
};

/// In key order.
[[nodiscard]] std::vector<ChartTerrain> chart_terrains(const catalog::Catalog& catalog);

/// One zone, or with no name all that have a place in the grid. Throws Error if there is none, or too much.
[[nodiscard]] Chart chart_of(query::World& world, const std::string& zone);

/// The result has a cell, or zone, x and y, or wx and wy; else this throws Error.
void highlight(Chart& chart, storage::Atlas& atlas, const query::Result& result);

/// A PNG with a legend.
[[nodiscard]] std::string draw_chart(const Chart& chart, const image::Picture& font);

struct TiledExport {
    std::string map;
    /// The PNG of its tiles.
    std::string tileset;
};

/// `tileset_name` is the file name under which the tileset will lie beside the map.
[[nodiscard]] TiledExport write_tiled(const Chart& chart, const std::string& tileset_name);

} // namespace rpgdb::exchange
