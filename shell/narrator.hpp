// Plays lines of a script, and prints the story and the open menu after each.
#pragma once

#include "dbms/machine/script.hpp"
#include "grammar/source.hpp"

namespace rpgdb::shell {

/// Everything here throws Error at a fault, or at a word that the game cannot take.
class Narrator {
public:
    /// Tells what the game has said so far.
    Narrator(machine::Machine& machine, bool quiet);

    void play_script(const Source& script);
    /// Plays each line of standard input as soon as it comes. At a terminal, a mistake does not end the game.
    void play_input();

private:
    /// Gives the place of the last.
    Span play_commands(const Source& source);
    void end_script(const Span& last_line);
    void tell_story();
    void tell(const Span& where);

    machine::Machine& machine_;
    bool quiet_;
};

} // namespace rpgdb::shell
