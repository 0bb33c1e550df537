// ALTER TABLE makes the table anew and puts its rows back, so each passes the same checks as any other row.
#include "dbms/catalog/schema.hpp"
#include "dbms/query/statements.hpp"
#include "dbms/query/writer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::query {
namespace {

using Change = ast::AlterTable::Change;

/// The engine reads the columns of the core module by name, and some of them as 16 bits.
void protect_engine_column(const catalog::Catalog& catalog, const ast::AlterTable& alteration,
                           const catalog::Table& before, const catalog::Table& after) {
    const ast::Name& name = alteration.column.name;
    const catalog::Definition& creation = catalog.definitions().get(catalog::Definition::Kind::table, alteration.table);
    const auto& columns = creation.as<ast::CreateTable>().columns;
    if (creation.file != catalog::module_file("core") || before.name == "monsters" || before.name == "items" ||
        std::none_of(columns.begin(), columns.end(), [&](const auto& each) { return each.name.text == name.text; })) {
        return;
    }
    if (alteration.change != Change::redefine) {
        throw Error(name.span, fmt::format("the engine needs {}.{}", before.name, name.text));
    }
    const catalog::Domain& was = before.columns[before.column(name)].domain;
    const catalog::Domain& is = after.columns[after.column(name)].domain;
    const bool widened = was.range && (!is.range || is.range->low < was.range->low || is.range->high > was.range->high);
    if (is.type != was.type || (is.nullable && !was.nullable) || (widened && before.name != "terrains")) {
        throw Error(name.span, fmt::format("the engine needs {}.{} to stay within {}{}", before.name, name.text,
                                           to_text(was), was.nullable ? "" : " NOT NULL"));
    }
}

} // namespace

void execute(const Call& call, const ast::AlterTable& alteration) {
    World& world = call.world;
    const catalog::Table before = call.catalog().table(alteration.table);
    if (before.form != catalog::Table::Form::stored) {
        throw Error(alteration.table.span, "a cell is one byte, so geo keeps its columns",
                    "`marked` is free for your own use");
    }
    if (alteration.change == Change::rename_table) {
        rename_table(call, alteration.table, alteration.new_name);
        return;
    }
    catalog::Table after = before;
    alter(after, alteration);
    protect_engine_column(call.catalog(), alteration, before, after);

    const std::string& column = alteration.column.name.text;
    NameEdits edits;
    if (alteration.change == Change::rename) {
        edits = NameEdits(world, before.name, {{column, alteration.new_name.text}}, binder::Use::Of::column);
    } else if (alteration.change == Change::drop) {
        refuse_if_used(definitions_using(call.catalog(), binder::Use::Of::column, before.name, {column}));
    }

    world.atlas().flush();
    std::vector<storage::Row> rows = call.catalog().rows(before);
    world.connection().drop_table(before.sql_name);
    world.connection().script(create_sql(after));
    call.catalog().definitions().add(call.file, call.statement, call.source);
    world.doubt_definitions();

    TableWriter& writer = world.writer(after);
    try {
        for (storage::Row& row : rows) {
            if (alteration.change == Change::add) {
                row.push_back(after.columns.back().default_value);
            } else if (alteration.change == Change::drop) {
                row.erase(row.begin() + static_cast<std::ptrdiff_t>(before.column(alteration.column.name)));
            }
            writer.restore(std::move(row));
        }
        writer.finish();
    } catch (const RowError& error) {
        throw Error(alteration.column.name.span, error.message(),
                    alteration.change == Change::add ? "the rows that are there take the column's DEFAULT"
                                                     : "change such rows first");
    }
    edits.apply(world);
}

} // namespace rpgdb::query
