// Finds the rules that a Spectrum would keep the player waiting for.
#pragma once

#include "export_zx/blocks.hpp"

namespace rpgdb::zx {

/// A sentence for each rule or procedure with a scan that takes a fifth of a second even if no row matches.
[[nodiscard]] std::vector<std::string> slow_rule_warnings(const Blocks& blocks);

} // namespace rpgdb::zx
