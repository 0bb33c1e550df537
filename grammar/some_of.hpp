// A long list in a message.
#pragma once

#include "grammar/text.hpp"

#include <vector>

namespace rpgdb {

/// "a, b, c and 7 more".
[[nodiscard]] inline std::string some_of(std::vector<std::string> items, std::size_t most = 12) {
    const std::string rest = items.size() <= most ? "" : " and " + std::to_string(items.size() - most) + " more";
    items.resize(std::min(items.size(), most));
    return text::join(items) + rest;
}

} // namespace rpgdb
