// Making a winning line short: first by whole errands, and then by single commands and by loops.
#pragma once

#include "dbms/analysis/errands.hpp"

namespace rpgdb::analysis {

/// `line` wins from `start`, and `itinerary` is its own. It becomes the shortest that was seen to win within that much
/// work. Gives the errands of `itinerary` that the win was not found to do without.
Errands shorten(Board& board, Courier& courier, const machine::Snapshot& start, const Itinerary& itinerary,
                std::uint64_t work, Inputs& line);

} // namespace rpgdb::analysis
