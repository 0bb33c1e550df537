#include "dbms/binder/change.hpp"

#include "dbms/binder/operators.hpp"
#include "dbms/binder/sources.hpp"
#include "dbms/binder/typing.hpp"

#include <fmt/core.h>

#include <utility>

namespace rpgdb::binder {

const catalog::Table& changed_table(const catalog::Catalog& catalog, const ast::TableRef& item) {
    if (!item.schema.text.empty()) {
        throw Error(item.schema.span.through(item.name.span), "only rules change a running game",
                    fmt::format("to change the world, write {}", item.name.text));
    }
    return catalog.table(item.name);
}

std::optional<std::size_t> assigned_column(const catalog::Table& table, const ast::Name& name) {
    const bool is_cell = name.text == "cell" && catalog::position_in(table.columns);
    const auto column = is_cell ? std::nullopt : std::optional(table.column(name));
    if (table.form == catalog::Table::Form::cells && name.text != "terrain" && name.text != "marked") {
        const bool follows = column && storage::follows_encounters(static_cast<storage::CellField>(*column));
        throw Error(name.span, fmt::format("geo.{} cannot be written", name.text),
                    follows ? "bits 4 to 7 follow from the table encounters; only terrain and marked can be set"
                            : "only terrain and marked can");
    }
    return column;
}

const catalog::Column& assigned(const catalog::Table& table, std::optional<std::size_t> column) {
    static const catalog::Column cell{"cell", {{catalog::Type::Kind::cell}}};
    return column ? table.columns[*column] : cell;
}

std::vector<Assignment> bind_assignments(const Scope& scope, const catalog::Table& table,
                                         const std::vector<ast::Assignment>& syntax) {
    std::vector<Assignment> bound;
    std::set<std::string> named;
    for (const ast::Assignment& each : syntax) {
        const auto place = assigned_column(table, each.column);
        const catalog::Column& column = assigned(table, place);
        for (const std::string& name : place ? std::vector{column.name} : std::vector<std::string>{"zone", "x", "y"}) {
            if (!named.insert(name).second) {
                throw Error(each.column.span, fmt::format("'{}' is set twice", name));
            }
        }
        scope.context.note(Use::Of::column, table.name, column.name, each.column.span);
        const auto keys = place && table.names_rows(*place) ? Expected::Keys::fresh : Expected::Keys::checked;
        const ExprPtr value = place ? bind(scope, *each.value, {column.domain.type, keys})
                                    : bind_as(scope, *each.value, column.domain.type);
        require_storable(value->type, each.value->span, column);
        bound.push_back({place, without_aggregate(value, "in SET")});
    }
    return bound;
}

ExprPtr bind_where(const Scope& scope, const ast::ExprPtr& syntax) {
    return syntax ? without_aggregate(bind_condition(scope, *syntax), "in WHERE") : nullptr;
}

Update bind_update(const Scope& outer, const ast::Update& syntax) {
    const catalog::Table& table = changed_table(outer.catalog(), syntax.table);
    const SourcePtr target = source_of(outer.context, table, syntax.table.alias, syntax.table.span);
    Scope scope = outer.inner();
    scope.sources = {target.get()};
    return {target, bind_assignments(scope, table, syntax.assignments), bind_where(scope, syntax.where)};
}

BoundCheck bind_check(Context& context, const catalog::Table& table, const catalog::Check& check) {
    const auto row = source_of(context, table, {}, {});
    for (std::size_t i = 0; i < row->columns.size(); ++i) {
        row->columns[i].name = check.names[i];
    }
    const ExprPtr condition = bind_condition({.context = context, .sources = {row.get()}}, *check.condition);
    walk(without_aggregate(condition, "in CHECK"), [](const Expr& each) {
        if (each.as<Subquery>() != nullptr || each.as<Field>() != nullptr || each.as<CellPart>() != nullptr ||
            each.as<Apply>() != nullptr) {
            throw Error(each.span, "a CHECK can read its own row only", "ASSERT can test anything");
        }
        return true;
    });
    return {row, condition};
}

} // namespace rpgdb::binder
