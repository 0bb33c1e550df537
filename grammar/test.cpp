// CREATE TEST, and its steps.
#include "grammar/combinators.hpp"
#include "grammar/productions.hpp"

namespace rpgdb::grammar {
namespace {

bool between_quotes(Cursor& at, Span& out) {
    if (at->kind != Token::Kind::text) {
        return at.miss("a text between single quotes");
    }
    out = {at.span().source, at->begin + 1, at->end - 1};
    ++at;
    return true;
}

bool play_step(Cursor& at, ast::Play& out) {
    return between_quotes(at, out.script);
}

bool expect_step(Cursor& at, ast::Expect& out) {
    using enum ast::Expect::What;
    Span text;
    const bool found = match(at, -("NOT"_t >> set(out.negated, true)) >>
                                     (("SAID"_t >> set(out.what, said)) | ("SHOWN"_t >> set(out.what, shown)) |
                                      ("OFFERED"_t >> set(out.what, offered)) | ("DRAWN"_t >> set(out.what, drawn)) |
                                      ("FAULT"_t >> set(out.what, fault))) >>
                                     read(between_quotes, text));
    out.text = unquote(text.text(), '\'');
    return found;
}

bool test_step(Cursor& at, ast::TestStep& out) {
    const Nested nested(at);
    if (!match(at, after("PLAY"_t, play_step, out.node) | after("EXPECT"_t, expect_step, out.node) |
                       read(statement, out.node) | read(action, out.node))) {
        return false;
    }
    if (auto* inner = std::get_if<ast::Statement>(&out.node)) {
        inner->as_typed = inner->span;
    }
    return true;
}

} // namespace

bool create_test(Cursor& at, ast::CreateTest& out) {
    if (!match(at, read(name, out.name) >> -after("SEED"_t, signed_integer, out.seed) >> "DO"_t)) {
        return false;
    }
    while (match(at, read(test_step, out.steps))) {
        if (!match(at, ";"_t)) {
            return false;
        }
    }
    return match(at, "END"_t);
}

} // namespace rpgdb::grammar
