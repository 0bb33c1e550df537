// Walking on the real machine: steering, resting at night, and getting through whatever comes in the way.
#pragma once

#include "dbms/analysis/menus.hpp"

namespace rpgdb::analysis {

class Walker {
public:
    Walker(Board& board, Menus& menus);

    /// The world has a party, and the verbs that move it.
    [[nodiscard]] bool can_walk() const { return can_walk_; }
    /// Turns as need be, and gives the command that steps that way. Nothing if the game ended meanwhile.
    [[nodiscard]] std::optional<machine::Input> aim(int way, Inputs& inputs);
    /// Says whether the party is at the prompt afterwards.
    bool step(int way, Inputs& inputs);
    /// Rests if it is night, and for as long as the party is well below `wanted` and gains by it.
    void recover(int wanted, Inputs& inputs);
    void rest(Inputs& inputs);

private:
    enum class Steering : std::uint8_t { unknown, by_turning, by_compass };

    [[nodiscard]] Steering steering();

    Board& board_;
    Menus& menus_;
    /// Forward, right, back and left: seen from above, they go north, east, south and west.
    std::array<machine::Input, ways> moves_{};
    std::optional<machine::Input> rest_;
    bool can_walk_ = true;
    /// By zone.
    std::vector<Steering> steerings_;
};

} // namespace rpgdb::analysis
