// Where an exported game's bytes go.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rpgdb::zx {

struct Consumer {
    /// "rule", "table", "zone", "picture", "text", "state" and so on.
    std::string kind;
    /// Empty for the only one of its kind. Several consumers may have the same.
    std::string name;
    std::size_t bytes = 0;
    /// For what lies in the pages: where it starts, and the bank that always holds that place, if one does.
    std::size_t far_address = 0;
    std::optional<int> bank;
};

struct Space {
    std::string name;
    std::size_t capacity = 0;
    std::vector<Consumer> consumers;

    [[nodiscard]] std::size_t used() const;
};

struct Budget {
    /// Below the runtime: the state, its checkpoint, resident columns and the rules' variables.
    Space ram;
    /// The pool's slots. It may be overdrawn: the pages that it cannot hold are read as they are needed.
    Space banks;
    /// The pages too.
    Space disk;
};

/// A line for each space, with its used and free bytes.
[[nodiscard]] std::string to_text(const Budget& budget);

/// Throws Error, with the excess, the largest consumers and the advice, if the space is overdrawn.
void require_fit(const Space& space, const std::string& advice);

} // namespace rpgdb::zx
