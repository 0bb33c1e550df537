// What rules and procedures do. Each production starts after its first keyword.
#include "grammar/combinators.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/productions.hpp"

namespace rpgdb::grammar {
namespace {

bool block(Cursor& at, ast::Block& out);

ast::ExprPtr value_in_braces(const Span& inside, int nesting) {
    Reading reading{inside, nesting};
    Cursor at(reading);
    ast::ExprPtr value;
    if (!expression(at, value) || (at->kind != Token::Kind::end && !at.miss("}"))) {
        reading.fail();
    }
    return value;
}

bool text_template(Cursor& at, ast::Template& out) {
    if (at->kind != Token::Kind::text) {
        return at.miss("a text between single quotes");
    }
    const Source* source = at.span().source;
    const std::string_view text = std::string_view(source->text).substr(0, at->end - 1);
    std::string piece;
    for (std::uint32_t i = at->begin + 1; i < text.size(); ++i) {
        if (text.substr(i).starts_with("{{") || text.substr(i).starts_with("}}")) {
            piece += text[i++];
        } else if (text[i] == '{') {
            const std::size_t close = text.find('}', i);
            if (close == std::string_view::npos) {
                throw Error({source, i, i + 1}, "this brace is never closed", "write {{ for a brace in the text");
            }
            out.pieces.push_back(unquote(std::exchange(piece, {}), '\''));
            out.values.push_back(
                value_in_braces({source, i + 1, static_cast<std::uint32_t>(close)}, at.reading().nesting));
            i = static_cast<std::uint32_t>(close);
        } else {
            piece += text[i];
        }
    }
    out.pieces.push_back(unquote(piece, '\''));
    if (++at; at->code == code_of("||")) {
        throw Error(at.span(), "a text of a rule is not joined to others",
                    "put values in braces: 'You have {party.gold}.'");
    }
    return true;
}

bool let(Cursor& at, ast::Let& out) {
    return match(at, read(name, out.name) >> -(read(type_name, out.type) >> -("NULL"_t >> set(out.nullable, true))) >>
                         after("="_t, expression, out.value));
}

bool set_to(Cursor& at, ast::Set& out) {
    Cursor ahead = at;
    while (ahead->kind != Token::Kind::end && ahead->code != code_of("=") && ahead->code != code_of(";")) {
        const Span sign = ahead.span();
        if (++ahead; (sign.text() == "+" || sign.text() == "-") && ahead->code == code_of("=")) {
            throw Error(sign.through(ahead.span()), "there is no " + std::string(sign.text()) + "=",
                        "write SET n = n " + std::string(sign.text()) + " 1");
        }
    }
    return match(at, read(arithmetic, out.target) >> after("="_t, expression, out.value));
}

bool branch(Cursor& at, ast::Branch& out) {
    return match(at, read(expression, out.condition) >> after("THEN"_t, block, out.body));
}

bool if_then(Cursor& at, ast::If& out) {
    return match(at, (read(branch, out.branches) % ("ELSIF"_t | "ELSEIF"_t)) >>
                         -after("ELSE"_t, block, out.otherwise) >> "END"_t >> -"IF"_t);
}

auto table_rows(ast::Rows& rows) {
    return read(name, rows.table) >> -after("WHERE"_t, expression, rows.where) >>
           -("ORDER"_t >> "BY"_t >> (read(order_term, rows.order_by) % ","_t)) >>
           -after("LIMIT"_t, expression, rows.limit);
}

bool for_rows(Cursor& at, ast::ForRows& out) {
    return match(at, read(name, out.rows.alias) >> "IN"_t >> table_rows(out.rows) >> read(body, out.body) >> -"FOR"_t);
}

bool for_range(Cursor& at, ast::ForRange& out) {
    return match(at, read(name, out.name) >> after("IN"_t, arithmetic, out.low) >>
                         after(".."_t, arithmetic, out.high) >> read(body, out.body) >> -"FOR"_t);
}

bool while_do(Cursor& at, ast::While& out) {
    return match(at, read(expression, out.condition) >> read(body, out.body) >> -"WHILE"_t);
}

bool call_procedure(Cursor& at, ast::CallProcedure& out) {
    return match(at, read(name, out.name) >> -arguments(read(expression, out.arguments)));
}

bool raise_event(Cursor& at, ast::Raise& out) {
    return match(at, read(name, out.name) >> -arguments(read(expression, out.arguments)) >>
                         -("LATER"_t >> set(out.later, true)));
}

bool say(Cursor& at, ast::Say& out) {
    return match(at, read(text_template, out.text));
}

bool option(Cursor& at, ast::Option& out) {
    return match(at, read(any_word, out.rows.alias) >>
                         -(("FROM"_t >> table_rows(out.rows)) | after("WHEN"_t, expression, out.rows.where)) >>
                         after("SHOW"_t, text_template, out.label) >> read(body, out.body) >> ";"_t);
}

bool choose(Cursor& at, ast::Choose& out) {
    return match(at, -("TYPED"_t >> set(out.typed, true)) >> +after("OPTION"_t, option, out.options) >>
                         -(("ELSE"_t | ("DEFAULT"_t >> set(out.has_default, true))) >> read(block, out.otherwise) >>
                           set(out.cancellable, true)) >>
                         "END"_t >> -"CHOOSE"_t);
}

bool ask(Cursor& at, ast::Ask& out) {
    return match(at, read(name, out.name) >> after("BETWEEN"_t, arithmetic, out.low) >>
                         after("AND"_t, arithmetic, out.high));
}

bool finish_game(Cursor& at, ast::Finish& out) {
    return match(at, read(expression, out.outcome));
}

bool draw(Cursor& at, ast::Draw& out) {
    return match(at, read(expression, out.picture) >> after("AT"_t, expression, out.column) >>
                         after(","_t, expression, out.y));
}

bool print(Cursor& at, ast::Print& out) {
    return match(at, read(text_template, out.text) >> after("AT"_t, expression, out.line) >>
                         after(","_t, expression, out.column) >> after("WIDTH"_t, expression, out.width));
}

bool sound(Cursor& at, ast::Sound& out) {
    return match(at, read(expression, out.pitch) >> after(","_t, expression, out.length));
}

bool draw_map(Cursor& at, ast::DrawMap& out) {
    return match(at, after("MAP"_t, expression, out.corner) >> after("SIZE"_t, expression, out.columns) >>
                         after(","_t, expression, out.rows) >> after("WITH"_t, name, out.tile) >>
                         after("AT"_t, expression, out.column) >> after(","_t, expression, out.y));
}

bool log_row(Cursor& at, ast::Log& out) {
    return match(at, read(name, out.table) >> bracketed_list(read(expression, out.values)));
}

bool block(Cursor& at, ast::Block& out) {
    const Nested nested(at);
    while (match(at, read(action, out))) {
        if (!match(at, ";"_t)) {
            return false;
        }
    }
    if (at->code == code_of("INSERT") || at->code == code_of("DELETE")) {
        throw Error(at.span(), "rules update rows; they never add or remove them",
                    "keep a count or a flag in a row that is always there");
    }
    if (Cursor next = at;
        at->kind == Token::Kind::word && !is_reserved(at->code) && at->begin == at.reading().furthest.begin) {
        const Code after = (++next)->code;
        const bool is_call = after == code_of("(") && at->code != code_of("ELSIF") && at->code != code_of("ELSEIF");
        if (is_call || after == code_of("=") || after == code_of(".") || after == code_of("[")) {
            throw Error(at.span(), "an action starts with its keyword",
                        is_call ? "write CALL before a procedure, or RAISE before an event" : "write SET before it");
        }
    }
    return true;
}

} // namespace

bool action(Cursor& at, ast::Action& out) {
    auto& node = out.node;
    return match(
        at, after("UPDATE"_t, update, node) | after("LET"_t, let, node) | after("SET"_t, set_to, node) |
                after("IF"_t, if_then, node) | ("FOR"_t >> (read(for_range, node) | read(for_rows, node))) |
                after("WHILE"_t, while_do, node) | after("CALL"_t, call_procedure, node) |
                after("RAISE"_t, raise_event, node) | ("RETURN"_t >> set(node, ast::Return{})) |
                ("STOP"_t >> set(node, ast::Stop{})) | after("SAY"_t, say, node) | after("CHOOSE"_t, choose, node) |
                after("ASK"_t, ask, node) | after("FINISH"_t, finish_game, node) |
                ("DRAW"_t >> (read(draw_map, node) | read(draw, node))) | after("PRINT"_t, print, node) |
                after("SOUND"_t, sound, node) | ("CLEAR"_t >> set(node, ast::Clear{})) | after("LOG"_t, log_row, node));
}

bool body(Cursor& at, ast::Block& out) {
    return match(at, after("DO"_t, block, out) >> "END"_t);
}

} // namespace rpgdb::grammar
