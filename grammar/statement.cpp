#include "grammar/combinators.hpp"
#include "grammar/productions.hpp"

namespace rpgdb::grammar {
namespace {

using ast::Kind;

bool kind_of_one(Cursor& at, Kind& out) {
    return match(at, ("TABLE"_t >> set(out, Kind::table)) | ("VIEW"_t >> set(out, Kind::view)) |
                         ("INDEX"_t >> set(out, Kind::index)) | ("FUNCTION"_t >> set(out, Kind::function)) |
                         ("PROCEDURE"_t >> set(out, Kind::procedure)) | ("EVENT"_t >> set(out, Kind::event)) |
                         ("RULE"_t >> set(out, Kind::rule)) | ("TEST"_t >> set(out, Kind::test)));
}

bool kind_of_all(Cursor& at, Kind& out) {
    return match(at, ("TABLES"_t >> set(out, Kind::table)) | ("VIEWS"_t >> set(out, Kind::view)) |
                         ("INDEXES"_t >> set(out, Kind::index)) | ("FUNCTIONS"_t >> set(out, Kind::function)) |
                         ("PROCEDURES"_t >> set(out, Kind::procedure)) | ("EVENTS"_t >> set(out, Kind::event)) |
                         ("RULES"_t >> set(out, Kind::rule)) | ("TESTS"_t >> set(out, Kind::test)));
}

bool drop(Cursor& at, ast::Drop& out) {
    return match(at, read(kind_of_one, out.kind) >> -("IF"_t >> "EXISTS"_t >> set(out.if_exists, true)) >>
                         read(name, out.name));
}

bool use(Cursor& at, ast::Use& out) {
    return match(at, read(name, out.modules) % ","_t);
}

bool assertion(Cursor& at, ast::Assert& out) {
    return match(at, read(expression, out.condition) >> -after(","_t, expression, out.message));
}

bool show(Cursor& at, ast::Show& out) {
    return match(at, read(kind_of_all, out.kind) | (read(kind_of_one, out.kind) >> read(name, out.name)));
}

bool describe(Cursor& at, ast::Describe& out) {
    return match(at, read(target, out.table));
}

bool explain_code(Cursor& at, ast::ExplainCode& out) {
    return match(at, read(kind_of_one, out.kind) >> read(name, out.name));
}

bool transaction(Cursor& at, ast::Transaction& out) {
    using Move = ast::Transaction::Step;
    const auto savepoint = -"SAVEPOINT"_t >> read(name, out.name);
    return match(
        at, ((("BEGIN"_t >> -"TRANSACTION"_t) | after("SAVEPOINT"_t, name, out.name)) >> set(out.step, Move::begin)) |
                ((("COMMIT"_t >> -"TRANSACTION"_t) | ("RELEASE"_t >> savepoint)) >> set(out.step, Move::commit)) |
                ("ROLLBACK"_t >> -"TRANSACTION"_t >> -("TO"_t >> savepoint) >> set(out.step, Move::rollback)));
}

/// WITH ... INSERT, whose common tables are those of its SELECT.
bool insert_with(Cursor& at, ast::Insert& out) {
    std::vector<ast::NamedSelect> with;
    if (!match(at, read(with_clause, with) >> after("INSERT"_t, insert, out)) || !out.rows) {
        return false;
    }
    ast::Select rows = *out.rows;
    rows.with.insert(rows.with.begin(), with.begin(), with.end());
    out.rows = std::make_shared<const ast::Select>(std::move(rows));
    return true;
}

bool query(Cursor& at, ast::Query& out) {
    return select(at, out.select);
}

bool create(Cursor& at, ast::Statement& out) {
    auto& node = out.node;
    return match(at, -("OR"_t >> "REPLACE"_t >> set(out.or_replace, true)) >>
                         (after("TABLE"_t, create_table, node) | after("VIEW"_t, create_view, node) |
                          after("FUNCTION"_t, create_function, node) | after("PROCEDURE"_t, create_procedure, node) |
                          after("EVENT"_t, create_event, node) | after("RULE"_t, create_rule, node) |
                          after("TEST"_t, create_test, node) | read(create_index, node)));
}

} // namespace

bool statement(Cursor& at, ast::Statement& out) {
    auto& node = out.node;
    const auto on_rows = after("INSERT"_t, insert, node) | after("UPDATE"_t, update, node) |
                         after("DELETE"_t, delete_from, node) | read(query, node) | read(insert_with, node);
    const auto definition = Step([&](Cursor& here) { return create(here, out); });
    return match(at, on_rows | ("CREATE"_t >> definition) | after("ALTER"_t, alter_table, node) |
                         after("DROP"_t, drop, node) | after("USE"_t, use, node) | after("ASSERT"_t, assertion, node) |
                         after("SHOW"_t, show, node) | after("DESCRIBE"_t, describe, node) |
                         ("EXPLAIN"_t >> ((on_rows >> set(out.explain, true)) | read(explain_code, node))) |
                         read(transaction, node));
}

} // namespace rpgdb::grammar
