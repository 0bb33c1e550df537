#include "grammar/combinators.hpp"
#include "grammar/productions.hpp"
#include "grammar/simulate.hpp"

#include <algorithm>
#include <array>

namespace rpgdb::grammar {
namespace {

using ast::Join;
using ast::SetOp;

bool alias(Cursor& at, ast::Name& out) {
    if (at.skip(code_of("AS"))) {
        const bool is_text = at->kind == Token::Kind::text;
        return is_text ? at.miss("a name (put it between double quotes if it has spaces)") : any_word(at, out);
    }
    // These are fine as keys and columns, but after a table they go on with the query.
    constexpr std::array clause_words{code_of("LEFT"),  code_of("RIGHT"),   code_of("FULL"),   code_of("INNER"),
                                      code_of("CROSS"), code_of("NATURAL"), code_of("OFFSET"), code_of("DEFAULT")};
    const bool is_name = at->kind == Token::Kind::quoted_name ||
                         (at->kind == Token::Kind::word && !is_reserved(at->code) &&
                          std::find(clause_words.begin(), clause_words.end(), at->code) == clause_words.end());
    return is_name && name(at, out);
}

bool table_name(Cursor& at, ast::TableRef& out) {
    if (!name(at, out.name)) {
        return false;
    }
    if (at.skip(code_of("."))) {
        out.schema = out.name;
        return any_word(at, out.name);
    }
    return true;
}

bool table_ref(Cursor& at, ast::TableRef& out) {
    const auto named_table = Step([&](Cursor& here) {
        if (!table_name(here, out)) {
            return false;
        }
        out.is_call = here->code == code_of("(");
        return !out.is_call || match(here, arguments(read(expression, out.arguments)));
    });
    return match(at, (("("_t >> read(select, out.select) >> ")"_t) | named_table) >> -read(alias, out.alias));
}

bool join_kind(Cursor& at, Join& out) {
    const auto outer =
        ("LEFT"_t >> set(out, Join::left)) | ("RIGHT"_t >> set(out, Join::right)) | ("FULL"_t >> set(out, Join::full));
    at.skip(code_of("INNER")) || at.skip(code_of("CROSS"));
    return match(at, "JOIN"_t | (outer >> -"OUTER"_t >> "JOIN"_t));
}

/// Appends to `out`. Brackets around joins change nothing where they are allowed, so the list is flat.
bool joined_tables(Cursor& at, std::vector<ast::TableRef>& out) {
    const Nested nested(at);
    const auto inside = Step([&](Cursor& here) { return joined_tables(here, out); });
    const auto tables = read(table_ref, out) | ("("_t >> inside >> ")"_t);
    const auto join = Step([&](Cursor& here) {
        Join kind = Join::inner;
        if (!match(here, read(join_kind, kind) >> read(table_ref, out))) {
            return false;
        }
        ast::TableRef& table = out.back();
        table.join = kind;
        return match(here, -(after("ON"_t, expression, table.on) |
                             ("USING"_t >> bracketed_list(read(name, table.using_columns)))));
    });
    return match(at, tables >> *((","_t >> tables) | join));
}

bool select_item(Cursor& at, ast::SelectItem& out) {
    Cursor ahead = at;
    if (ahead.skip(code_of("*")) || ((++ahead).skip(code_of(".")) && ahead->code == code_of("*"))) {
        return match(at, -(read(name, out.star_of) >> "."_t) >> "*"_t);
    }
    return match(at, read(expression, out.expr) >> -read(alias, out.alias));
}

bool values_row(Cursor& at, std::vector<ast::ExprPtr>& out) {
    return match(at, bracketed_list(read(expression, out)));
}

bool select_arm(Cursor& at, ast::SelectArm& out) {
    const auto from = Step([&](Cursor& here) { return joined_tables(here, out.from); });
    if (match(at, "VALUES"_t)) {
        return match(at, read(values_row, out.values) % ","_t);
    }
    if (!match(at, "SELECT"_t)) {
        return simulate(at, out);
    }
    out.distinct = at.skip(code_of("DISTINCT"));
    at.skip(code_of("ALL"));
    return match(at, (read(select_item, out.items) % ","_t) >> -("FROM"_t >> from) >>
                         -after("WHERE"_t, expression, out.where) >>
                         -("GROUP"_t >> "BY"_t >> (read(expression, out.group_by) % ","_t)) >>
                         -after("HAVING"_t, expression, out.having));
}

bool further_arm(Cursor& at, ast::SelectArm& out) {
    return match(at, ("UNION"_t >> (("ALL"_t >> set(out.op, SetOp::union_all)) | set(out.op, SetOp::union_distinct))) |
                         ("INTERSECT"_t >> set(out.op, SetOp::intersect)) |
                         ("EXCEPT"_t >> set(out.op, SetOp::except))) &&
           select_arm(at, out);
}

bool named_select(Cursor& at, ast::NamedSelect& out) {
    return match(at, read(name, out.name) >> -bracketed_list(read(name, out.columns)) >> "AS"_t >> "("_t >>
                         read(select, out.select) >> ")"_t);
}

} // namespace

bool target(Cursor& at, ast::TableRef& out) {
    return table_name(at, out) && match(at, -read(alias, out.alias));
}

bool order_term(Cursor& at, ast::OrderTerm& out) {
    const auto nulls =
        "NULLS"_t >> (("FIRST"_t >> set(out.nulls_first, true)) | ("LAST"_t >> set(out.nulls_first, false)));
    return match(at, read(expression, out.expr) >> -("ASC"_t | ("DESC"_t >> set(out.descending, true))) >> -nulls);
}

bool with_clause(Cursor& at, std::vector<ast::NamedSelect>& out) {
    return match(at, "WITH"_t >> -"RECURSIVE"_t >> (read(named_select, out) % ","_t));
}

bool select(Cursor& at, ast::SelectPtr& out) {
    const Nested nested(at);
    const std::uint32_t begin = at->begin;
    ast::Select query;
    if (!match(at, -read(with_clause, query.with) >> read(select_arm, query.arms) >> *read(further_arm, query.arms) >>
                       -("ORDER"_t >> "BY"_t >> (read(order_term, query.order_by) % ","_t)) >>
                       -(after("LIMIT"_t, expression, query.limit) >> -after("OFFSET"_t, expression, query.offset)))) {
        return false;
    }
    query.span = at.since(begin);
    out = std::make_shared<const ast::Select>(std::move(query));
    return true;
}

} // namespace rpgdb::grammar
