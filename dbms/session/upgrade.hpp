// Replaces a world's copies of standard modules with those that are built into the program.
//
// Rows stay the world's own. A module's rows come only into a table or a column that is new, or where a new definition
// names them. A table with rows, or a column, that a module no longer has moves to rules/_kept.rql.
#pragma once

#include "dbms/session/session.hpp"

namespace rpgdb::session {

struct UpgradeRequest {
    /// With none, all that the world uses.
    std::vector<std::string> modules;
    /// The names of definitions that are to stay as the world has them, or absent.
    std::vector<std::string> kept;
};

struct Upgrade {
    /// What happens, to what, and a line before and after. No rows if the world is up to date.
    query::Result changes;
    std::unique_ptr<query::World> upgraded;
};

/// Changes nothing. Throws Error if the upgraded world would not read or compile. Both need a transaction.
[[nodiscard]] Upgrade plan_upgrade(Session& session, const UpgradeRequest& request);
void carry_out(const Upgrade& upgrade, query::World& world);

} // namespace rpgdb::session
