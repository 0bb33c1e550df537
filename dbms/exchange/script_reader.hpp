// Step 1 of world_reader.hpp: the definitions of a folder.
#pragma once

#include "dbms/exchange/module_seeds.hpp"
#include "dbms/exchange/world_reader.hpp"

namespace rpgdb::exchange {

/// A statement of rules/ that runs in step 3.
struct Postponed {
    catalog::SourcePtr source;
    ast::Statement statement;
    /// The one that it changes; empty for an ASSERT.
    std::string table;
};

[[nodiscard]] std::vector<Postponed> read_scripts(query::World& world, const Files& files, ModuleSeeds& seeds,
                                                  Reading& reading);

/// Replaces the definitions that rules/ gave, and leaves the tables be. So it gives nothing, and spoils the world,
/// if their shapes have changed, or if rules/ uses a module or drops a part of one.
[[nodiscard]] std::optional<std::vector<Postponed>> reread_scripts(query::World& world, const Files& files);

} // namespace rpgdb::exchange
