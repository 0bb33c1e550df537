// Binds everything that a world defines.
#pragma once

#include "dbms/binder/program.hpp"
#include "dbms/binder/scope.hpp"

namespace rpgdb::binder {

/// All rules, procedures, events and functions. Throws Error at the first fault.
[[nodiscard]] Program bind_program(const catalog::Catalog& catalog);

/// Throws Error unless every view binds, and every table's references, defaults and CHECKs make sense.
void check_tables_and_views(const catalog::Catalog& catalog);

struct UseInDefinition {
    const catalog::Definition* user = nullptr;
    Use use;
};

/// What each definition in force names, in the order of the definitions. A definition with a fault, which may yet
/// be mended before its transaction ends, counts as far as that fault.
[[nodiscard]] std::vector<UseInDefinition> all_uses(const catalog::Catalog& catalog);
/// The same, of no more definitions than it takes to find every use of these names.
[[nodiscard]] std::vector<UseInDefinition> uses_around(const catalog::Catalog& catalog,
                                                       const std::vector<std::string>& names);

} // namespace rpgdb::binder
