// Moves after which a game that could be won no longer can.
#pragma once

#include "dbms/analysis/search.hpp"

namespace rpgdb::analysis {

struct DeadEnds {
    /// The states after such moves.
    std::vector<NodePtr> suspects;
    /// How many moves were played on from, to a win or to the end of the search.
    std::size_t tested = 0;
    bool tested_all = false;
};

/// A winning line, as the search found it and as errands.
struct WinningLine {
    NodePtr end;
    Itinerary itinerary;
    /// Those of `itinerary` that the win was not found to do without.
    Errands needed;
};

/// From states along the line, makes each lasting move that can be made there, and tries to win again: first by the
/// errands that are left, and failing that by a search. It works until the board's limit.
[[nodiscard]] DeadEnds find_dead_ends(Board& board, Search& search, Courier& courier, const WinningLine& line);

} // namespace rpgdb::analysis
