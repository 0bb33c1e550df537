#include "dbms/exchange/tiled_json.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/limits.hpp"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

namespace rpgdb::exchange {
namespace {

using Json = nlohmann::json;

std::string json_text(const Json& value) {
    if (value.is_structured()) {
        return {};
    }
    return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string json_member(const Json& object, const char* name) {
    return object.contains(name) ? json_text(object[name]) : "";
}

void copy_json(const Json& object, pugi::xml_node element, int depth);

/// Tile numbers come as base64 in a string, or as an array, which becomes CSV.
void copy_tile_data(const Json& data, pugi::xml_node element) {
    std::string text = json_text(data);
    if (data.is_array()) {
        for (const Json& tile : data) {
            text += (tile.is_number_unsigned() ? std::to_string(tile.get<std::uint64_t>()) : "?") + ",";
        }
    }
    element.text() = text.c_str();
}

void copy_tile_layer(const Json& layer, pugi::xml_node element) {
    pugi::xml_node data = element.append_child("data");
    data.append_attribute("encoding") = layer.contains("encoding") ? json_member(layer, "encoding").c_str() : "csv";
    data.append_attribute("compression") = json_member(layer, "compression").c_str();
    if (layer.contains("chunks")) {
        for (const Json& chunk : layer["chunks"]) {
            pugi::xml_node part = data.append_child("chunk");
            for (const char* name : {"x", "y", "width", "height"}) {
                part.append_attribute(name) = json_member(chunk, name).c_str();
            }
            if (chunk.contains("data")) {
                copy_tile_data(chunk["data"], part);
            }
        }
    } else if (layer.contains("data")) {
        copy_tile_data(layer["data"], data);
    }
}

/// Tiled before 1.2 wrote properties as one object, by name.
void copy_json_properties(const Json& list, pugi::xml_node element) {
    for (auto item = list.begin(); item != list.end(); ++item) {
        pugi::xml_node property = element.append_child("property");
        property.append_attribute("name") = (list.is_object() ? item.key() : json_member(*item, "name")).c_str();
        property.append_attribute("type") = json_member(*item, "type").c_str();
        property.append_attribute("value") =
            (list.is_object() ? json_text(*item) : json_member(*item, "value")).c_str();
    }
}

void copy_json_list(const std::string& name, const Json& list, pugi::xml_node element, int depth) {
    for (auto item = list.begin(); item != list.end(); ++item) {
        const std::string type = json_member(*item, "type");
        const std::string tag = name != "layers"      ? name.substr(0, name.size() - 1)
                                : type == "tilelayer" ? "layer"
                                                      : type;
        pugi::xml_node child = element.append_child(tag.c_str());
        if (list.is_object()) {
            child.append_attribute("id") = item.key().c_str();
        }
        copy_json(*item, child, depth + 1);
        if (name == "layers" && type == "tilelayer") {
            copy_tile_layer(*item, child);
        }
    }
}

void copy_json(const Json& object, pugi::xml_node element, int depth) {
    if (depth > limits::nesting) {
        throw Error("the map's groups are nested too deeply");
    }
    for (auto member = object.begin(); object.is_object() && member != object.end(); ++member) {
        const std::string& name = member.key();
        if (!member->is_structured()) {
            if (name != "data") {
                element.append_attribute(name.c_str()) = json_text(*member).c_str();
            }
        } else if (name == "layers" || name == "tilesets" || name == "tiles" || name == "objects") {
            copy_json_list(name, *member, element, depth);
        } else if (name == "properties") {
            copy_json_properties(*member, element.append_child("properties"));
        } else if (name == "polygon" || name == "polyline") {
            std::string points;
            for (const Json& point : *member) {
                points += json_member(point, "x") + "," + json_member(point, "y") + " ";
            }
            element.append_child(name.c_str()).append_attribute("points") = points.c_str();
        } else if (name == "object" || name == "tileset" || name == "text") {
            copy_json(*member, element.append_child(name.c_str()), depth + 1);
        }
    }
}

} // namespace

void tiled_json_to_xml(const Source& source, pugi::xml_node document) {
    Json root;
    try {
        root = Json::parse(source.text);
    } catch (const Json::parse_error& fault) {
        const auto at = static_cast<std::uint32_t>(std::min(fault.byte - 1, source.text.size()));
        throw Error({&source, at, at}, "this is not well-formed JSON", "save the file again from Tiled");
    } catch (const Json::exception& fault) {
        throw Error(source.name + " cannot be read as JSON: " + fault.what());
    }
    const std::string type = json_member(root, "type");
    const char* untyped = root.contains("layers") ? "map" : "tileset";
    copy_json(root, document.append_child(type.empty() ? untyped : type.c_str()), 0);
}

} // namespace rpgdb::exchange
