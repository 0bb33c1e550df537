// What rules do.
#pragma once

#include "dbms/compiler/scope.hpp"

namespace rpgdb::compiler {

void compile_block(Scope& scope, const binder::Block& block);
/// A block that RETURN leaves.
void compile_body(Scope& scope, const binder::Block& block);
[[nodiscard]] std::vector<TermPtr> lower_arguments(Scope& scope, const std::vector<binder::ExprPtr>& arguments,
                                                   const std::vector<binder::VariablePtr>& parameters,
                                                   const std::string& callee);

/// In stores.cpp.
void compile_let(Scope& scope, const binder::Let& let);
void compile_set(Scope& scope, const binder::Set& set, const Span& span);
void compile_update(Scope& scope, const binder::Update& update);

/// In dialogue.cpp.
void compile_say(Scope& scope, const binder::Say& say);
void compile_print(Scope& scope, const binder::Print& print);
void compile_choose(Scope& scope, const binder::Choose& choose);
void compile_ask(Scope& scope, const binder::Ask& ask);
void compile_sound(Scope& scope, const binder::Sound& sound);
void compile_log(Scope& scope, const binder::Log& log);
void compile_draw_map(Scope& scope, const binder::DrawMap& map);

/// In events.cpp.
void compile_rules(Scope& scope, const binder::Event& event);
void compile_raise(Scope& scope, const binder::Raise& raise, const Span& span);
void compile_main_loop(Scope& scope, image::Symbol resume, image::Symbol aside);

} // namespace rpgdb::compiler
