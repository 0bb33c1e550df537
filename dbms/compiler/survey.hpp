// What rules can change and reach. It must be known before any code is written: all else is a constant, or is left out.
#pragma once

#include "dbms/binder/program.hpp"
#include "dbms/catalog/catalog.hpp"

#include <set>

namespace rpgdb::compiler {

struct Survey {
    /// By table name and column.
    std::set<std::pair<std::string, std::size_t>> written;
    bool edits_map = false;
    /// The events of RAISE ... LATER.
    std::set<std::string> queued;

    /// The ways in which rules come by a row: its key, a search of its table, or a column that they read.
    std::set<std::pair<std::string, std::string>> named;
    std::set<std::string> searched;
    std::set<std::pair<std::string, std::size_t>> read;
    /// By table, the rows that none of those ways leads to, counted from 1. survey() leaves it empty.
    std::map<std::string, std::set<int>> unreached;
};

enum class Reach : bool { from_machine_events, everything };

[[nodiscard]] Survey survey(const binder::Program& program, Reach reach, const binder::Block* aside = nullptr);

/// Fills Survey::unreached.
[[nodiscard]] Survey with_unreached_rows(Survey survey, const catalog::Catalog& catalog);

} // namespace rpgdb::compiler
