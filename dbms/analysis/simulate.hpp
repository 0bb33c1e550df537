// SIMULATE: plays a world's bytecode many times over, on all cores, and gives a row a run.
#pragma once

#include "dbms/image/image.hpp"
#include "dbms/query/world.hpp"

namespace rpgdb::analysis {

/// How the program wants its simulations run. Nothing here changes a row.
struct Simulating {
    /// 0 for one a core.
    std::uint64_t threads = 0;
    /// Is called on the statement's own thread some ten times a second, and with done = total at the end.
    std::function<void(std::size_t done, std::size_t total)> progress;
    /// Gets a chart of the measures of a SIMULATE that is a statement by itself.
    std::function<void(const std::string&)> chart;
    /// For FROM play: the state of the game in play, as it would lie in this image.
    std::function<image::Bytes(query::World&, const image::Image&)> state_in_play;
};

[[nodiscard]] Simulating& simulating();

void add_simulations(query::World& world);

} // namespace rpgdb::analysis
