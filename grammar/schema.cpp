// Tables, indexes and views.
#include "grammar/combinators.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/productions.hpp"

namespace rpgdb::grammar {
namespace {

auto check_clause(std::vector<ast::ExprPtr>& checks) {
    return "CHECK"_t >> "("_t >> read(expression, checks) >> ")"_t;
}

bool name_list(Cursor& at, std::vector<ast::Name>& out) {
    return match(at, bracketed_list(read(name, out) >> -("ASC"_t | "DESC"_t)));
}

bool column_options(Cursor& at, ast::ColumnDefinition& out) {
    std::vector<ast::Name> referenced;
    return match(at, *(("NOT"_t >> "NULL"_t >> set(out.nullable, false)) | ("NULL"_t >> set(out.nullable, true)) |
                       after("DEFAULT"_t, arithmetic, out.default_value) | ("UNIQUE"_t >> set(out.unique, true)) |
                       ("PRIMARY"_t >> "KEY"_t >> set(out.key, true)) | check_clause(out.checks) |
                       ("CLAMP"_t >> set(out.type.clamp, true)) |
                       (after("REFERENCES"_t, name, out.type.table) >> -read(name_list, referenced))));
}

bool column_definition(Cursor& at, ast::ColumnDefinition& out) {
    return match(at, read(name, out.name) >> read(type_name, out.type)) && column_options(at, out);
}

/// What follows ALTER COLUMN and its name.
bool redefinition(Cursor& at, ast::AlterTable& out) {
    using Trait = ast::AlterTable::Trait;
    if (match(at, "DROP"_t)) {
        return match(at, ("DEFAULT"_t >> set(out.dropped, Trait::default_value)) |
                             ("NOT"_t >> "NULL"_t >> set(out.dropped, Trait::not_null)) |
                             ("CLAMP"_t >> set(out.dropped, Trait::clamp)) |
                             ("UNIQUE"_t >> set(out.dropped, Trait::unique)) |
                             ("CHECK"_t >> set(out.dropped, Trait::checks)));
    }
    return match(at, (-("SET"_t >> "DATA"_t) >> -"TYPE"_t >> read(type_name, out.column.type)) | "SET"_t) &&
           column_options(at, out.column);
}

} // namespace

bool create_table(Cursor& at, ast::CreateTable& out) {
    const auto part = (-"PRIMARY"_t >> "KEY"_t >> read(name_list, out.key)) |
                      after("UNIQUE"_t, name_list, out.uniques) | check_clause(out.checks) |
                      read(column_definition, out.columns);
    return match(at, -("IF"_t >> "NOT"_t >> "EXISTS"_t >> set(out.if_not_exists, true)) >> read(name, out.name) >>
                         ((bracketed_list(part) >> -("SINGLE"_t >> "ROW"_t >> set(out.single_row, true))) |
                          after("AS"_t, select, out.select)));
}

bool alter_table(Cursor& at, ast::AlterTable& out) {
    using Change = ast::AlterTable::Change;
    // COLUMN may be left out, and a column may be called `column`.
    const auto column = [](const auto& rest) { return ("COLUMN"_t >> rest) | rest; };
    const auto definition = read(column_definition, out.column);
    const auto old_name = read(name, out.column.name);
    const auto changes = Step([&](Cursor& here) { return redefinition(here, out); });
    return match(at, "TABLE"_t >> read(name, out.table) >>
                         (("ADD"_t >> column(definition) >> set(out.change, Change::add)) |
                          ("ALTER"_t >> column(old_name >> changes) >> set(out.change, Change::redefine)) |
                          ("DROP"_t >> column(old_name) >> set(out.change, Change::drop)) |
                          ("RENAME"_t >> "TO"_t >> read(name, out.new_name) >> set(out.change, Change::rename_table)) |
                          ("RENAME"_t >> column(old_name >> after("TO"_t, name, out.new_name)) >>
                           set(out.change, Change::rename))));
}

bool create_index(Cursor& at, ast::CreateIndex& out) {
    return match(at, -("UNIQUE"_t >> set(out.unique, true)) >> "INDEX"_t >> read(name, out.name) >>
                         after("ON"_t, name, out.table) >> read(name_list, out.columns));
}

bool create_view(Cursor& at, ast::CreateView& out) {
    return match(at, read(name, out.view.name) >> -read(name_list, out.view.columns) >>
                         after("AS"_t, select, out.view.select));
}

} // namespace rpgdb::grammar
