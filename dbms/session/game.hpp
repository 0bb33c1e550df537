// A world's rules, compiled and running.
//
//     Game game(world, seed);
//     machine::play_line(game.machine(), line);
//     game.publish();                            // queries now see play.party
#pragma once

#include "dbms/machine/machine.hpp"
#include "dbms/query/world.hpp"

namespace rpgdb::session {

/// Makes the world check its rules with the compiler, and answer EXPLAIN RULE.
void attach_compiler(query::World& world);

/// Throws Error for a rule or a picture that a machine cannot take.
[[nodiscard]] image::Image build_image(query::World& world);

class Game {
public:
    /// Starts a new game, of the world as it is now.
    Game(query::World& world, std::uint64_t seed, machine::Audience audience = machine::Audience::reader);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    [[nodiscard]] machine::Machine& machine() { return machine_; }

    /// Makes the play. tables show the game as it stands. The world must not have changed since the game began.
    void publish();

private:
    query::World& world_;
    machine::Program program_;
    machine::Machine machine_;
};

} // namespace rpgdb::session
