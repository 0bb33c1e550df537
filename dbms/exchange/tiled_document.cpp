#include "dbms/exchange/tiled_document.hpp"

#include "dbms/exchange/numbers.hpp"
#include "dbms/exchange/tiled_json.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace rpgdb::exchange {

TiledDocument::TiledDocument(const Source& source, std::string_view kind) : source_(source) {
    const std::size_t first = source.text.find_first_of("<{");
    if (first != std::string::npos && source.text[first] == '{') {
        tiled_json_to_xml(source, xml_);
    } else if (const pugi::xml_parse_result result =
                   xml_.load_buffer(source.text.data(), source.text.size(), pugi::parse_default, pugi::encoding_utf8);
               !result) {
        const auto at = static_cast<std::uint32_t>(std::min<std::size_t>(result.offset, source.text.size()));
        throw Error({&source, at, at}, "this is not well-formed XML: " + text::lower(result.description()),
                    "save the file again from Tiled");
    }
    if (root().name() != kind) {
        throw Error(fmt::format("{} is not a Tiled {}", source.name, kind));
    }
}

Span TiledDocument::place_of(const pugi::xml_node& element) const {
    const std::ptrdiff_t offset = element.offset_debug();
    const auto at = static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(offset, 0));
    return {&source_, at, at + static_cast<std::uint32_t>(offset < 0 ? 0 : std::string_view(element.name()).size())};
}

double TiledDocument::number(const pugi::xml_node& element, const char* name, double otherwise) const {
    constexpr double largest = 1e8;
    const std::string_view typed = text::trim(element.attribute(name).value());
    if (typed.empty()) {
        return otherwise;
    }
    const Number parsed = parse_number(typed);
    if (parsed.form == Number::Form::none || typed.find(',') != std::string_view::npos ||
        std::abs(parsed.real) > largest) {
        throw Error(place_of(element), fmt::format("the {} of a {} cannot be '{}'", name, element.name(), typed));
    }
    return parsed.real;
}

int TiledDocument::whole(const pugi::xml_node& element, const char* name) const {
    return static_cast<int>(number(element, name));
}

Properties properties_of(const pugi::xml_node& element) {
    Properties properties;
    for (const pugi::xml_node& property : element.child("properties").children("property")) {
        // A property of a custom class is a bundle of others, and no column can hold that.
        if (std::string_view(property.attribute("type").value()) != "class") {
            const pugi::xml_attribute value = property.attribute("value");
            properties[property.attribute("name").value()] = value.empty() ? property.child_value() : value.value();
        }
    }
    return properties;
}

std::string class_of(const pugi::xml_node& element) {
    return element.attribute("class").as_string(element.attribute("type").value());
}

} // namespace rpgdb::exchange
