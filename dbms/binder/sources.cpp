#include "dbms/binder/sources.hpp"

#include "dbms/binder/builtins.hpp"
#include "dbms/binder/names.hpp"
#include "dbms/binder/operators.hpp"
#include "dbms/binder/select.hpp"
#include "dbms/binder/simulate.hpp"
#include "dbms/binder/typing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::binder {
namespace {

/// Views can use views twice over, and so double at each level.
constexpr int most_sources = 100000;

const NamedCommon* find_common(const Scope& innermost, const std::string& name) {
    for (const Scope* scope = &innermost; scope != nullptr; scope = scope->outer) {
        for (const NamedCommon& common : scope->commons) {
            if (common.name == name) {
                return &common;
            }
        }
    }
    return nullptr;
}

void call_table_function(const Scope& scope, const ast::TableRef& item, Source& source) {
    source.table = scope.catalog().find_function(item.name.text);
    if (source.table == nullptr) {
        throw Error(item.name.span, fmt::format("there is no table function '{}'", item.name.text),
                    suggest(item.name.text, scope.catalog().function_names()));
    }
    const auto& parameters = source.table->parameters;
    require_arguments(item.name, item.arguments.size(),
                      std::count_if(parameters.begin(), parameters.end(),
                                    [](const catalog::Column& each) { return !each.domain.nullable; }),
                      parameters.size());
    for (const catalog::Column& parameter : parameters) {
        const std::size_t i = source.arguments.size();
        source.arguments.push_back(
            i < item.arguments.size()
                ? without_aggregate(bind_as(scope, *item.arguments[i], parameter.domain.type), "in FROM")
                : make(Literal{parameter.default_value}, parameter.domain.type, item.span));
    }
}

void resolve_source(const Scope& scope, const ast::TableRef& item, Source& source) {
    const catalog::Catalog& catalog = scope.catalog();
    const std::string& name = item.name.text;
    if (const ast::Simulate* simulation = simulation_in(item)) {
        source.select = bind_simulation(scope.context, *simulation);
    } else if (item.select) {
        const Scope outside{.context = scope.context, .outer = scope.outer};
        source.select = bind_select(outside, *item.select);
    } else if (!item.schema.text.empty()) {
        if (item.schema.text != "play") {
            throw Error(item.schema.span, fmt::format("there is no '{}.'", item.schema.text),
                        "only play. can stand before a table's name");
        }
        source.table = &played_table(scope, item.name);
    } else if (const NamedCommon* common = item.is_call ? nullptr : find_common(scope, name)) {
        common->table->recursive = common->table->recursive || !common->table->select;
        source.common = common->table;
        source.columns = common->columns;
    } else if (const auto* view =
                   item.is_call ? nullptr : catalog.definitions().find(catalog::Definition::Kind::view, name)) {
        scope.context.note(Use::Of::view, name, "", item.name.span);
        source.select = bind_view(scope.context, *view, item.name.span);
    } else if (item.is_call || (catalog.find_table(name) == nullptr && catalog.find_function(name) != nullptr)) {
        call_table_function(scope, item, source);
    } else {
        source.table = &catalog.table(item.name);
        scope.context.note(Use::Of::table, name, "", item.name.span);
    }
    if (source.common == nullptr) {
        source.columns = source.select ? source.select->columns : source.table->columns;
    }
}

/// Before the source joins the scope.
ExprPtr using_condition(Scope& scope, const ast::TableRef& item, const Source& source) {
    const catalog::Type boolean{catalog::Type::Kind::boolean};
    const Scope left{.context = scope.context, .sources = scope.sources, .merged = scope.merged};
    const Scope right{.context = scope.context, .sources = {&source}};
    ExprPtr condition;
    for (const ast::Name& name : item.using_columns) {
        if (item.join > ast::Join::left) {
            throw Error(name.span, "a RIGHT or FULL join takes ON, not USING");
        }
        const std::vector<ExprPtr> sides{bind_name(left, name, {}), bind_name(right, name, {})};
        require_comparable(*sides[0], sides[1]->type, name.span, Comparison::equality);
        for (const ExprPtr& part : sides[1]->operands.empty() ? std::vector{sides[1]} : sides[1]->operands) {
            scope.merged.push_back(*part->as<ColumnOf>());
        }
        const ExprPtr equal = make(ast::BinaryOp::equal, boolean, name.span, sides);
        condition = condition ? make(ast::BinaryOp::logical_and, boolean, name.span, {condition, equal}) : equal;
    }
    return condition;
}

} // namespace

std::shared_ptr<Source> source_of(Context& context, const catalog::Table& table, const ast::Name& alias,
                                  const Span& span) {
    context.note(Use::Of::table, table.name, "", span);
    return std::make_shared<Source>(Source{.id = ++context.last_id,
                                           .alias = alias.text.empty() ? table.name : alias.text,
                                           .columns = table.columns,
                                           .table = &table,
                                           .span = span});
}

SourcePtr bind_source(Scope& scope, const ast::TableRef& item) {
    const ast::Name& alias = item.alias.text.empty() ? item.name : item.alias;
    const auto source = std::make_shared<Source>(
        Source{.id = ++scope.context.last_id, .alias = alias.text, .join = item.join, .span = item.span});
    if (source->id > most_sources) {
        throw Error(item.span, "this statement uses too many tables, counting those of its views");
    }
    resolve_source(scope, item, *source);
    for (const Source* earlier : scope.sources) {
        if (!alias.text.empty() && earlier->alias == alias.text) {
            throw Error(alias.span, fmt::format("FROM has two tables called '{}'", alias.text),
                        "give one a name with AS");
        }
    }
    source->on = using_condition(scope, item, *source);
    scope.sources.push_back(source.get());
    if (item.on) {
        source->on = without_aggregate(bind_condition(scope, *item.on), "in ON");
    }
    return source;
}

std::vector<catalog::Column> renamed(std::vector<catalog::Column> columns, const ast::NamedSelect& syntax) {
    if (!syntax.columns.empty() && syntax.columns.size() != columns.size()) {
        throw Error(syntax.name.span, fmt::format("{} names {} columns, and its SELECT gives {}", syntax.name.text,
                                                  syntax.columns.size(), columns.size()));
    }
    for (std::size_t i = 0; i < syntax.columns.size(); ++i) {
        columns[i].name = syntax.columns[i].text;
    }
    return columns;
}

SelectPtr bind_view(Context& context, const catalog::Definition& view, const Span& where) {
    const Expansion expansion(context, view, where);
    const ast::NamedSelect& syntax = view.as<ast::CreateView>().view;
    Select select = *bind_select({context}, *syntax.select);
    select.columns = renamed(select.columns, syntax);
    return std::make_shared<const Select>(std::move(select));
}

} // namespace rpgdb::binder
