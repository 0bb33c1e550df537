// INSERT, UPDATE and DELETE.
#include "grammar/combinators.hpp"
#include "grammar/productions.hpp"

namespace rpgdb::grammar {
namespace {

bool assignment(Cursor& at, ast::Assignment& out) {
    return match(at, read(name, out.column) >> "="_t >> read(expression, out.value));
}

auto set_clause(std::vector<ast::Assignment>& assignments, ast::ExprPtr& where) {
    return "SET"_t >> (read(assignment, assignments) % ","_t) >> -after("WHERE"_t, expression, where);
}

bool upsert(Cursor& at, ast::Upsert& out) {
    return match(at, "CONFLICT"_t >> -bracketed_list(read(name, out.columns)) >> "DO"_t >>
                         ("NOTHING"_t | ("UPDATE"_t >> set_clause(out.assignments, out.where))));
}

} // namespace

bool insert(Cursor& at, ast::Insert& out) {
    using Or = ast::Insert::Or;
    return match(at, -("OR"_t >> (("REPLACE"_t >> set(out.otherwise, Or::replace)) |
                                  ("IGNORE"_t >> set(out.otherwise, Or::ignore)))) >>
                         "INTO"_t >> read(target, out.table) >> -bracketed_list(read(name, out.columns)) >>
                         (read(select, out.rows) | ("DEFAULT"_t >> "VALUES"_t)) >> -after("ON"_t, upsert, out.upsert));
}

bool update(Cursor& at, ast::Update& out) {
    return match(at, read(target, out.table) >> set_clause(out.assignments, out.where));
}

bool delete_from(Cursor& at, ast::Delete& out) {
    return match(at, "FROM"_t >> read(target, out.table) >> -after("WHERE"_t, expression, out.where));
}

} // namespace rpgdb::grammar
