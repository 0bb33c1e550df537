// `rpgdb export`, for the shell's screens too.
#pragma once

#include "dbms/session/session.hpp"
#include "export_zx/game.hpp"

namespace rpgdb::shell {

struct Exported {
    zx::Budget budget;
    /// Warnings, and what became of saved games.
    std::vector<std::string> notes;
};

/// Writes a .trd, an .scl or, if the path ends in `/`, raw binaries. The saved games of a disk that is there are
/// carried over, and `saves` are put in the slots that are left. Throws Error, and then has changed nothing.
Exported export_world(session::Session& session, const std::string& path, const zx::Options& options = {},
                      const std::string& language = {}, const std::vector<std::string>& saves = {});

/// Gives a world the table `budget`.
void add_budget_table(query::World& world);

} // namespace rpgdb::shell
