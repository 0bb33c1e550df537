// --lang, for the commands that build a game.
#pragma once

#include "dbms/compiler/options.hpp"
#include "dbms/session/session.hpp"
#include "shell/command.hpp"

namespace rpgdb::shell {

[[nodiscard]] Option language_option(std::string& code);

/// Runs `build` with options for that language, or for the world's own if the code is empty. Then notes the gaps.
void in_language(session::Session& session, const std::string& code, compiler::Options options,
                 const std::function<void(const compiler::Options&)>& build);

} // namespace rpgdb::shell
