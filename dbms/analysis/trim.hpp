#pragma once

#include "dbms/analysis/board.hpp"

namespace rpgdb::analysis {

/// Inputs that win from `start`, without the commands that they were found to win without. It tries single commands,
/// and stretches that end where they began, until the board's limit.
[[nodiscard]] Inputs trimmed(Board& board, const machine::Snapshot& start, const Inputs& inputs);

} // namespace rpgdb::analysis
