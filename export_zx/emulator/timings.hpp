// How fast a game has run, in T-states.
#pragma once

#include "export_zx/emulator/spectrum.hpp"
#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

struct Timings {
    /// To the title screen, the drive's time included.
    TStates boot = 0;
    /// For each command that drew a view: from the interrupt that saw its key until view and labels were on the screen.
    std::vector<TStates> views;
    std::vector<TStates> views_with_disk;
    int disk_reads = 0;
    /// Of the story.
    std::size_t letters = 0;
    /// By source file of the runtime.
    std::map<std::string, TStates> by_part;
};

/// Sums a profile between the runtime's `part_` labels.
[[nodiscard]] std::map<std::string, TStates> time_by_part(const std::vector<TStates>& profile, const Symbols& symbols);

[[nodiscard]] std::string to_text(const Timings& timings);

} // namespace rpgdb::zx
