// What could be typed next. It reads tokens and not a tree, since the statement is not finished.
#pragma once

#include "shell/screens/dialog.hpp"

namespace rpgdb::screens {

struct Completion {
    /// What a choice takes the place of.
    Stretch word;
    Choices choices;
};

[[nodiscard]] Completion complete(query::World& world, const std::string& rql, std::size_t cursor);

} // namespace rpgdb::screens
