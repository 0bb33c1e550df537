// The two ways into the screens. Both need a terminal on standard input and output.
#pragma once

#include "dbms/session/game.hpp"
#include "dbms/session/session.hpp"

namespace rpgdb::screens {

[[nodiscard]] bool has_terminal();

/// Writes the game to a path, and gives what there is to say about it.
using Exporter = std::function<std::string(session::Session&, const std::string&)>;

/// `rpgdb shell`.
void run_shell(const std::string& path, const Exporter& exporter);

/// Starts or resumes a game for an Audience::viewer, with a seed. It is called within a transaction.
using GameMaker =
    std::function<std::unique_ptr<session::Game>(session::Session&, std::uint64_t, const compiler::Options&)>;

/// `rpgdb play`. `finish` gets the game as the player left it, once the terminal is restored.
void run_play(const std::string& path, std::uint64_t seed, const GameMaker& make,
              const std::function<void(session::Session&, session::Game&)>& finish);

} // namespace rpgdb::screens
