// UPDATE and DELETE. A SELECT finds all the rows and their new values first, so it sees none of the changes.
#include "dbms/binder/change.hpp"
#include "dbms/catalog/schema.hpp"
#include "dbms/query/sql.hpp"
#include "dbms/query/statements.hpp"
#include "dbms/query/writer.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

namespace rpgdb::query {
namespace {

/// The stored rows that the statement touches, each followed by its new values.
std::string touched_rows(const TableWriter& writer, const binder::Update& update) {
    SqlWriter sql;
    const std::string alias = SqlWriter::alias(*update.target);
    std::string columns = writer.stored_columns(alias);
    for (const binder::Assignment& assignment : update.assignments) {
        columns += ", " + sql.expression(*assignment.value);
    }
    return fmt::format(
        "SELECT {} FROM {} {}{} ORDER BY {}", columns, writer.table().sql_name, alias,
        sql.where(binder::conjuncts(update.where)),
        text::join(identity_sql(writer.table()), ", ", [&](const std::string& name) { return alias + "." + name; }));
}

} // namespace

void assign(const catalog::Table& table, storage::Row& row, std::optional<std::size_t> column, storage::Value value) {
    if (column) {
        row[*column] = std::move(value);
        return;
    }
    const catalog::Position at = catalog::position_in(table.columns).value();
    const std::string text = storage::to_text(value);
    const auto cell = storage::parse_cell(text);
    if (!cell && !storage::is_null(value)) {
        throw Error(fmt::format("'{}' is not a cell", text));
    }
    row[at.zone] = cell ? storage::Value(std::string(cell->zone)) : storage::Value();
    row[at.x] = cell ? storage::Value(cell->x) : storage::Value();
    row[at.y] = cell ? storage::Value(cell->y) : storage::Value();
}

void execute(const Call& call, const ast::Update& update) {
    binder::Context context(call.catalog());
    const binder::Update bound = binder::bind_update({context}, update);
    if (bound.target->table->form == catalog::Table::Form::cells) {
        paint(call, bound);
        return;
    }
    TableWriter& writer = call.world.writer(*bound.target->table);
    const std::string sql = touched_rows(writer, bound);
    if (call.explained(sql)) {
        return;
    }
    const std::size_t width = writer.stored_width();
    std::vector<RowChange> changes;
    for (storage::Row& row : rows_of(call.world, sql, width + bound.assignments.size())) {
        storage::Row after(row.begin(), row.begin() + static_cast<std::ptrdiff_t>(width));
        for (std::size_t i = 0; i < bound.assignments.size(); ++i) {
            assign(writer.table(), after, bound.assignments[i].column, std::move(row[width + i]));
        }
        row.resize(width);
        changes.push_back({std::move(row), std::move(after)});
    }
    try {
        writer.replace(std::move(changes));
        writer.finish();
    } catch (const RowError& error) {
        for (std::size_t i = 0; i < bound.assignments.size(); ++i) {
            if (error.column && bound.assignments[i].column == error.column) {
                throw error.at(update.assignments[i].value->span);
            }
        }
        throw;
    }
}

void execute(const Call& call, const ast::Delete& deletion) {
    binder::Context context(call.catalog());
    const binder::Update bound = binder::bind_update({context}, {deletion.table, {}, deletion.where});
    if (bound.target->table->form == catalog::Table::Form::cells) {
        throw Error(deletion.table.span, "cells come and go with their zones", "DELETE FROM zones, or UPDATE geo");
    }
    TableWriter& writer = call.world.writer(*bound.target->table);
    if (const std::string sql = touched_rows(writer, bound); !call.explained(sql)) {
        writer.erase(rows_of(call.world, sql, writer.stored_width()));
    }
}

} // namespace rpgdb::query
