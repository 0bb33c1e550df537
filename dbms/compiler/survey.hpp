// What rules can change. It must be known before any code is written, since all else is a constant.
#pragma once

#include "dbms/binder/program.hpp"

#include <set>

namespace rpgdb::compiler {

struct Survey {
    /// By table name and column.
    std::set<std::pair<std::string, std::size_t>> written;
    bool edits_map = false;
    /// The events of RAISE ... LATER.
    std::set<std::string> queued;
};

enum class Reach : bool { from_machine_events, everything };

[[nodiscard]] Survey survey(const binder::Program& program, Reach reach, const binder::Block* aside = nullptr);

} // namespace rpgdb::compiler
