// The exporter plays a game for a moment, to learn what each step of it needs. That decides only where things lie.
#pragma once

#include "export_zx/blocks.hpp"

#include <set>

namespace rpgdb::zx {

struct Rehearsal {
    /// Moves of the joystick, and seconds of real time.
    int commands = 0;
    /// How often each block ran for those, and how often for the answers to menus.
    std::vector<int> runs;
    std::vector<int> runs_in_menus;
    /// What most views after a command were made of: the texts of labels, and the picture behind the others.
    std::set<int> texts;
    std::set<int> backgrounds;

    [[nodiscard]] bool is_hot(std::size_t block) const { return runs[block] * 16 > commands; }
};

/// The same image always gives the same result.
[[nodiscard]] Rehearsal rehearse(const image::Image& image, const Blocks& blocks);

} // namespace rpgdb::zx
