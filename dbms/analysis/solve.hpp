// `rpgdb solve`: looks for a way to win, by playing the world's own bytecode.
#pragma once

#include "dbms/analysis/finding.hpp"
#include "dbms/query/world.hpp"

namespace rpgdb::analysis {

struct Solving {
    std::uint64_t seed = 1;
    /// In units of work that are the same on every computer, and take about a second.
    std::uint64_t budget = 60;
    /// The same, for making the script short; and for trying what else the player might have done.
    std::uint64_t shortening_budget = 6;
    std::uint64_t dead_end_budget = 3;
};

struct Solution {
    /// It has been played again from the start, and won.
    std::optional<std::string> script;
    /// It stopped for want of anything more to try, and not of budget. That is no proof that the game cannot be won.
    bool is_exhausted = false;

    struct Remark : Finding {
        /// For a fault or a dead end: what leads there.
        std::string script;
    };
    std::vector<Remark> remarks;
    /// How many lasting moves were played on from, to see if the game could still be won.
    std::size_t moves_tested = 0;
    bool tested_all = false;
};

/// Throws Error for rules that do not compile.
[[nodiscard]] Solution solve(query::World& world, const Solving& how);

} // namespace rpgdb::analysis
