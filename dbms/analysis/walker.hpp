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
    /// A step that way and a step back, again and again.
    void pace_until_night(int way, Inputs& inputs);

    /// The way in which a command would step now; -1 if it is a turn or another verb.
    [[nodiscard]] int way_of(machine::Input command);
    /// It is a step, a turn or a rest.
    [[nodiscard]] bool is_routine(machine::Input command) const;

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
