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

/// Writes a .trd, an .scl or, if the path ends in `/`, raw binaries. Throws Error, and then has changed nothing.
Exported export_world(session::Session& session, const std::string& path, const zx::Options& options = {},
                      const std::string& language = {});

} // namespace rpgdb::shell
