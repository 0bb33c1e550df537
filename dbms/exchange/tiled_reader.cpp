#include "dbms/exchange/map_file.hpp"

#include "dbms/exchange/numbers.hpp"
#include "dbms/exchange/text_file.hpp"
#include "dbms/exchange/tiled_document.hpp"
#include "dbms/exchange/tiled_layer.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/limits.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <unordered_map>

namespace rpgdb::exchange {
namespace {

/// The top four bits of a tile's number flip and turn it.
constexpr std::uint32_t tile_number_bits = 0x0FFFFFFF;

/// Pixels to the east, and to the south.
using Offset = std::complex<double>;

struct Tileset {
    std::string name;
    /// Where a tile object's position lies on its picture.
    std::string alignment;
    std::map<std::uint32_t, std::pair<std::string, Properties>> classes;
};

struct Bounds {
    std::int64_t left = INT32_MAX;
    std::int64_t top = INT32_MAX;
    std::int64_t right = INT32_MIN;
    std::int64_t bottom = INT32_MIN;

    void include(std::int64_t column, std::int64_t row) {
        *this = {std::min(left, column), std::min(top, row), std::max(right, column), std::max(bottom, row)};
    }
};

/// A tileset or a template in a file of its own.
struct TiledPart {
    TiledPart(const std::filesystem::path& path, std::string_view kind)
        : source(decode(path.string(), storage::read_file(path))), document(source, kind) {}

    Source source;
    TiledDocument document;
};

std::string property(const Properties& properties, std::string_view name) {
    const auto found = std::find_if(properties.begin(), properties.end(),
                                    [&](const auto& entry) { return text::lower(entry.first) == name; });
    return found == properties.end() ? "" : found->second;
}

/// The middle of a shape, from its position.
Offset middle_of(const pugi::xml_node& object, Offset size, std::string_view alignment) {
    const char* points =
        object.child("polygon").attribute("points").as_string(object.child("polyline").attribute("points").value());
    Offset sum;
    int count = 0;
    for (char* rest = nullptr; *points != '\0'; points = rest, ++count) {
        const double x = std::strtod(points, &rest);
        if (*rest != ',') {
            break;
        }
        sum += Offset(x, std::strtod(rest + 1, &rest));
    }
    if (count > 0) {
        return sum / static_cast<double>(count);
    }
    const auto toward = [&](std::string_view near, std::string_view far) {
        const auto has = [&](std::string_view word) { return alignment.find(word) != std::string_view::npos; };
        return has(near) ? 0.5 : has(far) ? -0.5 : 0;
    };
    return {size.real() * toward("left", "right"), size.imag() * toward("top", "bottom")};
}

class TiledReader {
public:
    explicit TiledReader(const Source& source)
        : folder_(std::filesystem::path(source.name).parent_path()), file_(source, "map"), root_(file_.root()),
          infinite_(root_.attribute("infinite").as_bool()) {}

    MapFile read() {
        const std::string_view orientation = root_.attribute("orientation").as_string("orthogonal");
        if (orientation != "orthogonal") {
            throw Error(file_.place_of(root_), fmt::format("the map is {}, and zones are square grids", orientation),
                        "only orthogonal maps can be imported");
        }
        cell_ = {file_.number(root_, "tilewidth"), file_.number(root_, "tileheight")};
        if (cell_.real() < 1 || cell_.imag() < 1) {
            throw Error(file_.place_of(root_), "the map does not give its tiles' size");
        }
        if (!infinite_) {
            map_.width = file_.whole(root_, "width");
            map_.height = file_.whole(root_, "height");
            check_map_size(file_.place_of(root_), map_.width, map_.height);
        }
        for (const pugi::xml_node& tileset : root_.children("tileset")) {
            tilesets_[file_.whole(tileset, "firstgid")] = read_tileset(tileset);
        }
        read_layers(root_, {}, 0);
        if (infinite_) {
            fit_to_contents();
        }
        const Properties properties = properties_of(root_);
        map_.zone = property(properties, "rpgdb_zone");
        map_.zones_west = parse_integer<std::int16_t>(property(properties, "rpgdb_zones_west")).value_or(0);
        map_.zones_south = parse_integer<std::int16_t>(property(properties, "rpgdb_zones_south")).value_or(0);
        return std::move(map_);
    }

private:
    /// The root of another file, or nothing if it is missing: --tile can do without a tileset.
    pugi::xml_node open_part(const std::string& name, std::string_view kind) {
        const auto [part, is_new] = parts_.try_emplace(name);
        std::error_code missing;
        if (is_new && std::filesystem::is_regular_file(folder_ / name, missing)) {
            part->second.emplace(folder_ / name, kind);
        } else if (is_new) {
            map_.notes.push_back(fmt::format("the {} {} is missing", kind, (folder_ / name).string()));
        }
        return part->second ? part->second->document.root() : pugi::xml_node{};
    }

    Tileset read_tileset(pugi::xml_node element) {
        const std::string source = element.attribute("source").value();
        if (!source.empty()) {
            element = open_part(source, "tileset");
        }
        Tileset tileset{element.attribute("name").as_string(std::filesystem::path(source).stem().c_str()),
                        element.attribute("objectalignment").as_string("unspecified")};
        for (const pugi::xml_node& tile : element.children("tile")) {
            tileset.classes[tile.attribute("id").as_uint()] = {class_of(tile), properties_of(tile)};
        }
        return tileset;
    }

    /// The tileset of a tile, and the tile's number in it.
    std::pair<Tileset*, std::uint32_t> locate(std::uint32_t number) {
        auto found = tilesets_.upper_bound(number);
        if (found == tilesets_.begin()) {
            throw Error(fmt::format("tile {} belongs to none of the map's tilesets", number));
        }
        --found;
        return {&found->second, number - found->first};
    }

    std::uint32_t tile_index(std::uint32_t number) {
        const auto [known, is_new] = tile_indexes_.try_emplace(number, map_.tiles.size() + 1);
        if (is_new) {
            const auto [tileset, id] = locate(number);
            const auto& [name, properties] = tileset->classes[id];
            const std::string terrain = property(properties, "terrain");
            map_.tiles.push_back({tileset->name, std::to_string(id), terrain.empty() ? name : terrain, std::nullopt,
                                  property(properties, "marked") == "true"});
        }
        return known->second;
    }

    void read_layers(const pugi::xml_node& group, Offset group_offset, int depth) {
        if (depth > limits::nesting) {
            throw Error(file_.place_of(group), "the map's groups are nested too deeply");
        }
        for (const pugi::xml_node& layer : group.children()) {
            const std::string_view kind = layer.name();
            if (kind != "layer" && kind != "objectgroup" && kind != "group") {
                continue;
            }
            const Offset offset = group_offset + Offset(file_.number(layer, "offsetx"), file_.number(layer, "offsety"));
            if (!layer.attribute("visible").as_bool(true)) {
                map_.notes.push_back(fmt::format("the hidden layer '{}' is left out", layer.attribute("name").value()));
            } else if (kind == "group") {
                read_layers(layer, offset, depth + 1);
            } else if (kind == "objectgroup") {
                for (const pugi::xml_node& object : layer.children("object")) {
                    read_object(object, offset);
                }
            } else if (const pugi::xml_node data = layer.child("data"); infinite_) {
                for (const pugi::xml_node& chunk : data.children("chunk")) {
                    read_patch(layer, chunk, chunk, offset);
                }
            } else {
                read_patch(layer, layer, data, offset);
            }
        }
    }

    /// `frame` has the patch's place and size, and `holder` its tiles.
    void read_patch(const pugi::xml_node& layer, const pugi::xml_node& frame, const pugi::xml_node& holder,
                    Offset offset) {
        const Span where = file_.place_of(frame);
        const auto [columns, rows] = cell_at(offset + cell_ / 2.0);
        Patch patch{file_.whole(frame, "x") + columns, file_.whole(frame, "y") + rows, file_.whole(frame, "width")};
        const int height = file_.whole(frame, "height");
        check_map_size(where, patch.width, height);
        const std::size_t count = static_cast<std::size_t>(patch.width) * height;
        layer_cells_ += static_cast<std::int64_t>(count);
        try {
            if (layer_cells_ > MapFile::max_layer_cells) {
                throw Error(fmt::format("the layers hold more than {} cells", MapFile::max_layer_cells));
            }
            patch.tiles = read_tiles(layer.child("data"), holder, count);
            std::size_t outside = 0;
            for (std::size_t i = 0; i < count; ++i) {
                std::uint32_t& tile = patch.tiles[i];
                tile &= tile_number_bits;
                if (tile != 0) {
                    const bool inside = place(patch.column + static_cast<int>(i % patch.width),
                                              patch.row + static_cast<int>(i / patch.width));
                    tile = inside ? tile_index(tile) : 0;
                    outside += inside ? 0 : 1;
                }
            }
            if (outside > 0) {
                map_.notes.push_back(fmt::format("left out, as beyond the map's edge: {} of the layer '{}'",
                                                 counted(outside, "tile"), layer.attribute("name").value()));
            }
        } catch (const Error& fault) {
            throw Error(where, fmt::format("in '{}': {}", layer.attribute("name").value(), fault.message()),
                        fault.hint());
        }
        map_.patches.push_back(std::move(patch));
    }

    static std::vector<std::uint32_t> read_tiles(const pugi::xml_node& data, const pugi::xml_node& holder,
                                                 std::size_t count) {
        const std::string_view encoding = data.attribute("encoding").value();
        std::vector<std::uint32_t> tiles;
        if (encoding == "csv") {
            tiles = tiles_from_csv(holder.child_value(), count);
        } else if (encoding == "base64") {
            tiles = tiles_from_base64(holder.child_value(), data.attribute("compression").value(), count);
        } else if (encoding.empty()) {
            for (const pugi::xml_node& tile : holder.children("tile")) {
                tiles.push_back(tile.attribute("gid").as_uint());
            }
        } else {
            throw Error(fmt::format("'{}' is no encoding that Tiled uses", encoding));
        }
        if (tiles.size() != count) {
            throw Error(fmt::format("the layer has {} tiles than its {} cells", tiles.size() < count ? "fewer" : "more",
                                    count));
        }
        return tiles;
    }

    /// An object takes what it does not say itself from its template, and then from its tile.
    void read_object(pugi::xml_node element, Offset layer_offset) {
        const std::string pattern_name = element.attribute("template").value();
        const pugi::xml_node pattern_file =
            pattern_name.empty() ? pugi::xml_node{} : open_part(pattern_name, "template");
        const pugi::xml_node pattern = pattern_file.child("object");
        const std::uint32_t tile = element.attribute("gid").as_uint() & tile_number_bits;
        for (const pugi::xml_attribute& attribute : pattern.attributes()) {
            if (element.attribute(attribute.name()).empty()) {
                element.append_copy(attribute);
            }
        }
        if (!element.child("text").empty() || !pattern.child("text").empty()) {
            return;
        }
        MapObject object{element.attribute("id").as_string(std::to_string(map_.objects.size() + 1).c_str()),
                         element.attribute("name").value(), class_of(element)};
        object.where = file_.place_of(element);
        object.properties = properties_of(element);
        object.properties.merge(properties_of(pattern));
        std::string alignment = element.attribute("gid").empty() ? "topleft" : "bottomleft";
        if (tile != 0 && !tilesets_.empty() && tile >= tilesets_.begin()->first) {
            const auto [tileset, id] = locate(tile);
            auto [name, properties] = tileset->classes[id];
            object.kind = object.kind.empty() ? name : object.kind;
            object.properties.merge(properties);
            alignment = tileset->alignment == "unspecified" ? alignment : tileset->alignment;
        }

        const Offset size(file_.number(element, "width"), file_.number(element, "height"));
        const Offset turn = std::polar(1.0, file_.number(element, "rotation") * std::acos(-1.0) / 180);
        const Offset position(file_.number(element, "x"), file_.number(element, "y"));
        std::tie(object.column, object.row) =
            cell_at(layer_offset + position + middle_of(element, size, alignment) * turn);
        if (place(object.column, object.row)) {
            map_.objects.push_back(std::move(object));
        } else {
            map_.notes.push_back(
                fmt::format("left out, as beyond the map's edge: object {} {}", object.id, object.name));
        }
    }

    [[nodiscard]] std::pair<int, int> cell_at(Offset pixel) const {
        constexpr double far = 1e9;
        const auto whole = [&](double cells) {
            return static_cast<int>(std::abs(cells) < far ? std::floor(cells) : far);
        };
        return {whole(pixel.real() / cell_.real()), whole(pixel.imag() / cell_.imag())};
    }

    /// Whether a cell is on the map. An infinite map grows to hold it.
    bool place(int column, int row) {
        bounds_.include(column, row);
        return infinite_ || (column >= 0 && column < map_.width && row >= 0 && row < map_.height);
    }

    void fit_to_contents() {
        check_map_size(file_.place_of(root_), bounds_.right - bounds_.left + 1, bounds_.bottom - bounds_.top + 1);
        map_.width = static_cast<int>(bounds_.right - bounds_.left + 1);
        map_.height = static_cast<int>(bounds_.bottom - bounds_.top + 1);
        const auto shift = [&](auto& things) {
            for (auto& thing : things) {
                thing.column = static_cast<int>(thing.column - bounds_.left);
                thing.row = static_cast<int>(thing.row - bounds_.top);
            }
        };
        shift(map_.patches);
        shift(map_.objects);
    }

    std::filesystem::path folder_;
    TiledDocument file_;
    pugi::xml_node root_;
    bool infinite_;
    Offset cell_;
    std::map<std::string, std::optional<TiledPart>> parts_;
    /// By the number of their first tile.
    std::map<std::uint32_t, Tileset> tilesets_;
    std::unordered_map<std::uint32_t, std::uint32_t> tile_indexes_;
    std::int64_t layer_cells_ = 0;
    Bounds bounds_;
    MapFile map_;
};

} // namespace

MapFile read_tiled(const Source& source) {
    return TiledReader(source).read();
}

} // namespace rpgdb::exchange
