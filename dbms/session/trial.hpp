// The steps of one TEST.
//
// The world's own tables stand for the game: what a PLAY changes is written into them before the next statement, and
// after a statement has changed them the game is compiled again and goes on from them.
#pragma once

#include "dbms/query/world.hpp"

namespace rpgdb::session {

/// Throws Error at the step that fails. The world's definitions must hold, and the caller must roll it back.
void run_trial(query::World& world, const ast::CreateTest& test, query::Sink& sink, std::string& transcript);

} // namespace rpgdb::session
