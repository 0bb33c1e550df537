// The exporter plays a game for a moment, to learn what each step of it needs. That decides only where things lie.
#pragma once

#include "export_zx/blocks.hpp"
#include "export_zx/clusters.hpp"

#include <map>

namespace rpgdb::zx {

/// The kinds of input, from the one that must be served fastest.
enum class Urgency : std::uint8_t {
    /// A move of the joystick, or a second of real time.
    step,
    /// An answer to a menu that a step opened, mostly in a fight; the start; or a verb that asks nothing, such as
    /// `rest`.
    answer,
    /// A verb that asks something, with its answers.
    errand,
    never,
};

struct Need {
    Moments moments;
    /// Of the most urgent input that had it.
    Urgency urgency = Urgency::never;

    void join(const Need& other) {
        moments |= other.moments;
        urgency = std::min(urgency, other.urgency);
    }
};

struct Rehearsal {
    int steps = 0;
    /// For each block, how often it ran for a step, and how often for any other input.
    std::vector<int> step_runs;
    std::vector<int> other_runs;
    std::vector<Need> blocks;
    /// By their numbers.
    std::map<int, Need> pictures;
    std::map<int, Need> texts;
};

/// The same image always gives the same result.
[[nodiscard]] Rehearsal rehearse(const image::Image& image, const Blocks& blocks);

} // namespace rpgdb::zx
