#include "dbms/exchange/chart.hpp"

#include "dbms/exchange/terrain_look.hpp"

#include <pugixml.hpp>

#include <sstream>

namespace rpgdb::exchange {
namespace {

constexpr int tile_pixels = 16;

struct XmlAttribute {
    XmlAttribute(const char* name, std::string value) : name(name), value(std::move(value)) {}
    XmlAttribute(const char* name, int value) : name(name), value(std::to_string(value)) {}

    const char* name;
    std::string value;
};

pugi::xml_node add_element(pugi::xml_node parent, const char* name, const std::vector<XmlAttribute>& attributes) {
    pugi::xml_node element = parent.append_child(name);
    for (const XmlAttribute& attribute : attributes) {
        element.append_attribute(attribute.name) = attribute.value.c_str();
    }
    return element;
}

void add_properties(pugi::xml_node parent, const std::vector<ChartProperty>& properties) {
    const pugi::xml_node list = parent.append_child("properties");
    for (const ChartProperty& property : properties) {
        add_element(list, "property", {{"name", property.name}, {"type", property.type}, {"value", property.value}});
    }
}

/// One column a terrain. The second row is the first with `marked` set.
std::string add_tileset(pugi::xml_node map, const Chart& chart, const std::string& picture_name) {
    const int columns = static_cast<int>(chart.terrains.size());
    Canvas picture(columns * tile_pixels, 2 * tile_pixels, {});
    const pugi::xml_node tileset = add_element(map, "tileset",
                                               {{"firstgid", 1},
                                                {"name", "terrains"},
                                                {"tilewidth", tile_pixels},
                                                {"tileheight", tile_pixels},
                                                {"tilecount", 2 * columns},
                                                {"columns", columns}});
    add_element(tileset, "image", {{"source", picture_name}, {"width", picture.width()}, {"height", picture.height()}});
    for (int id = 0; id < 2 * columns; ++id) {
        const ChartTerrain& terrain = chart.terrains[id % columns];
        const bool marked = id >= columns;
        const pugi::xml_node tile = add_element(tileset, "tile", {{"id", id}, {"type", terrain.id}});
        if (marked) {
            add_properties(tile, {{"marked", "bool", "true"}});
        }
        TerrainLook(terrain).draw(picture, {id % columns * tile_pixels, id / columns * tile_pixels}, tile_pixels,
                                  marked);
    }
    return picture.png();
}

std::string layer_csv(const Chart& chart) {
    std::vector<std::size_t> tiles(static_cast<std::size_t>(chart.width) * chart.height);
    for (const ChartZone& zone : chart.zones) {
        for (int at = 0; at < storage::zone_size; ++at) {
            const int row = chart.height - 1 - zone.corner.y - at / storage::zone_side;
            const std::uint8_t cell = zone.cells[at];
            tiles[row * chart.width + zone.corner.x + at % storage::zone_side] =
                1 + zone.terrains[cell & storage::slot_bits] +
                ((cell & storage::marked_bit) != 0 ? chart.terrains.size() : 0);
        }
    }
    std::string text;
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        text.append(i % chart.width == 0 ? "\n" : "").append(std::to_string(tiles[i])).append(",");
    }
    text.back() = '\n';
    return text;
}

} // namespace

TiledExport write_tiled(const Chart& chart, const std::string& tileset_name) {
    pugi::xml_document document;
    pugi::xml_node map = add_element(document, "map",
                                     {{"version", "1.8"},
                                      {"orientation", "orthogonal"},
                                      {"renderorder", "right-down"},
                                      {"width", chart.width},
                                      {"height", chart.height},
                                      {"tilewidth", tile_pixels},
                                      {"tileheight", tile_pixels},
                                      {"infinite", 0},
                                      {"nextlayerid", 3},
                                      {"nextobjectid", static_cast<int>(chart.encounters.size()) + 1}});
    const ChartZone& anchor = chart.zones.front();
    add_properties(map, {{"rpgdb_zone", "string", anchor.id},
                         {"rpgdb_zones_west", "int", std::to_string(anchor.corner.x / storage::zone_side)},
                         {"rpgdb_zones_south", "int", std::to_string(anchor.corner.y / storage::zone_side)}});
    std::string tileset = add_tileset(map, chart, tileset_name);

    const pugi::xml_node layer =
        add_element(map, "layer", {{"id", 1}, {"name", "terrain"}, {"width", chart.width}, {"height", chart.height}});
    add_element(layer, "data", {{"encoding", "csv"}}).text() = layer_csv(chart).c_str();

    const pugi::xml_node objects = add_element(map, "objectgroup", {{"id", 2}, {"name", "encounters"}});
    int id = 0;
    for (const ChartEncounter& encounter : chart.encounters) {
        add_properties(add_element(objects, "object",
                                   {{"id", ++id},
                                    {"name", encounter.id},
                                    {"type", encounter.kind},
                                    {"x", encounter.cell.x * tile_pixels},
                                    {"y", (chart.height - 1 - encounter.cell.y) * tile_pixels},
                                    {"width", tile_pixels},
                                    {"height", tile_pixels}}),
                       encounter.properties);
    }
    std::ostringstream text;
    document.save(text, " ");
    return {text.str(), std::move(tileset)};
}

} // namespace rpgdb::exchange
