// Functions, procedures, events and rules.
#include "grammar/combinators.hpp"
#include "grammar/productions.hpp"

namespace rpgdb::grammar {
namespace {

bool parameter(Cursor& at, ast::Parameter& out) {
    return match(at, read(name, out.name) >> read(type_name, out.type) >> -("NULL"_t >> set(out.nullable, true)));
}

auto heading(ast::Name& own_name, std::vector<ast::Parameter>& parameters) {
    return read(name, own_name) >> -arguments(read(parameter, parameters));
}

} // namespace

bool create_function(Cursor& at, ast::CreateFunction& out) {
    return match(at, heading(out.name, out.parameters) >> -after("RETURNS"_t, type_name, out.result) >>
                         after("AS"_t, expression, out.body));
}

bool create_procedure(Cursor& at, ast::CreateProcedure& out) {
    return match(at, heading(out.name, out.parameters) >> read(body, out.body));
}

bool create_event(Cursor& at, ast::CreateEvent& out) {
    return match(at, heading(out.name, out.parameters));
}

bool create_rule(Cursor& at, ast::CreateRule& out) {
    return match(
        at, read(name, out.name) >> after("ON"_t, name, out.event) >> -arguments(read(expression, out.pattern)) >>
                *(after("PRIORITY"_t, signed_integer, out.priority) | ("ONCE"_t >> set(out.once, true))) >>
                -after("WHEN"_t, expression, out.when) >> -("ONCE"_t >> set(out.once, true)) >> read(body, out.body));
}

} // namespace rpgdb::grammar
