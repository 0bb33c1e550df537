// How fast a game has run, in T-states.
#pragma once

#include "export_zx/emulator/spectrum.hpp"
#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

struct Timings {
    /// To the title screen, the drive's time included.
    TStates boot = 0;
    /// For each command that drew a view without the disk: from the interrupt that saw its key until the view was on
    /// the screen, and until labels and story were too.
    std::vector<TStates> views;
    std::vector<TStates> screens;
    std::vector<TStates> views_with_disk;
    /// Those of `views` that were a move of the joystick and asked nothing.
    std::vector<TStates> moves;
    /// For each second of real time: its rules, and all that the processor did.
    std::vector<TStates> ticks;
    std::vector<TStates> ticks_with_view;
    int disk_reads = 0;
    /// Of the story.
    std::size_t letters = 0;
    /// By source file of the runtime.
    std::map<std::string, TStates> by_part;
    /// By rule or procedure, with what the runtime did for it; after Player::profile_rules().
    std::map<std::string, TStates> by_rule;
};

/// Sums a profile between the runtime's `part_` labels.
[[nodiscard]] std::map<std::string, TStates> time_by_part(const std::vector<TStates>& profile, const Symbols& symbols);

/// 0 if there are none.
[[nodiscard]] TStates median(std::vector<TStates> times);

[[nodiscard]] std::string to_text(const Timings& timings);

} // namespace rpgdb::zx
