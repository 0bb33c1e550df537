#include "dbms/compiler/wording.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::compiler {
namespace {

/// The text, with what `fill` makes of each name in braces.
template <class Fill>
std::string filled(std::string_view text, Fill fill) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("{{") || text.substr(i).starts_with("}}")) {
            result += text[i++];
        } else if (text[i] == '{') {
            const std::size_t close = std::min(text.find('}', i), text.size());
            result += fill(std::string(text::trim(text.substr(i + 1, close - i - 1))));
            i = close;
        } else {
            result += text[i];
        }
    }
    return result;
}

/// What stands between the quotes.
std::string as_typed(const binder::Template& text) {
    const std::string_view quoted = text.span.text();
    std::string typed;
    for (std::size_t i = 1; i + 1 < quoted.size(); i += quoted[i] == '\'' ? 2 : 1) {
        typed += quoted[i];
    }
    return typed;
}

} // namespace

std::string worded(const Content& content, const binder::Template& text, const std::vector<std::string>& values,
                   const std::string& origin) {
    const std::string source = plain_text(as_typed(text), origin);
    const std::string translation = content.translated(source, origin);
    if (translation == source) {
        std::string result = plain_text(text.pieces.at(0), origin);
        for (std::size_t i = 0; i < values.size(); ++i) {
            result += values[i] + plain_text(text.pieces.at(i + 1), origin);
        }
        return result;
    }
    std::vector<std::string> names;
    filled(source, [&](const std::string& name) { return names.emplace_back(name); });
    return filled(translation, [&](const std::string& name) {
        const auto found = std::find(names.begin(), names.end(), name);
        if (found == names.end()) {
            throw Error(text.span,
                        fmt::format("this text has no {{{}}}, which its translation has: {}", name, translation),
                        names.empty() ? "write {{ for a brace" : "it has {" + text::join(names, "}, {") + "}");
        }
        return values.at(found - names.begin());
    });
}

} // namespace rpgdb::compiler
