#include "dbms/machine/fuse.hpp"

#include <array>

namespace rpgdb::machine {

namespace {

void fuse_scans(std::vector<Step>& steps) {
    for (Step& step : steps) {
        if (step.does != Does::next_row) {
            continue;
        }
        const Step& top = steps[step.to];
        const bool jumps_back = &top + 1 != &step;
        if (top.does >= Does::test_byte && top.does <= Does::test_bit && top.x == step.x &&
            jumps_back == (&steps[top.to] == &step) && top.within.more != 0xFFFF) {
            step.does = of_same_width(top.does, Does::test_byte, Does::scan_bytes);
            step.y = top.base;
            step.within = jumps_back ? top.within
                                     : Stretch{static_cast<std::uint16_t>(top.within.low + top.within.more + 1),
                                               static_cast<std::uint16_t>(0xFFFE - top.within.more)};
        }
    }
}

/// A jump to a return is a return, and a call before one is a jump.
void shorten_ways_out(std::vector<Step>& steps) {
    for (Step& step : steps) {
        if (step.does == Does::jump && steps[step.to].does == Does::leave) {
            step.does = Does::leave;
        }
    }
    for (Step& step : steps) {
        if (step.does == Does::call && std::next(&step)->does == Does::leave) {
            step.does = Does::jump;
        }
    }
}

void fuse_pairs(std::vector<Step>& steps) {
    static const std::vector<std::array<Does, 3>> pairs{
#define PAIR(first, second) {Does::first, Does::second, Does::first##_then_##second},
#include "dbms/machine/pairs.def"
#undef PAIR
    };
    Does next_alone = Does::other;
    for (std::size_t i = steps.size() - 1; i-- > 0;) {
        const Does alone = steps[i].does;
        for (const auto& [first, second, both] : pairs) {
            if (first == alone && (second == next_alone || second == steps[i + 1].does)) {
                steps[i].does = both;
            }
        }
        next_alone = alone;
    }
}

} // namespace

Does of_same_width(Does kind, Does first, Does first_of_others) {
    return static_cast<Does>(static_cast<int>(first_of_others) + static_cast<int>(kind) - static_cast<int>(first));
}

void fuse(std::vector<Step>& steps) {
    fuse_scans(steps);
    shorten_ways_out(steps);
    fuse_pairs(steps);
}

} // namespace rpgdb::machine
