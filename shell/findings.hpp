#pragma once

#include "dbms/analysis/finding.hpp"

namespace rpgdb::shell {

/// "place: error: problem", and the fix on a line of its own. It is safe for a terminal.
[[nodiscard]] std::string to_text(const analysis::Finding& finding);

} // namespace rpgdb::shell
