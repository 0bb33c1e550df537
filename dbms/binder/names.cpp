#include "dbms/binder/names.hpp"

#include "dbms/binder/operators.hpp"
#include "dbms/binder/typing.hpp"
#include "dbms/catalog/schema.hpp"
#include "dbms/catalog/values.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::binder {
namespace {

using catalog::Table;
using catalog::Type;

struct Meaning {
    ExprPtr expr;
    /// Null for a variable or an alias.
    const Source* source = nullptr;
};

/// The column of that name, or the `cell` of columns that have a place; null if there is neither.
template <class MakeColumn>
ExprPtr column_or_cell(const std::vector<catalog::Column>& columns, const ast::Name& name, const Span& span,
                       bool in_play, MakeColumn make_column) {
    if (const auto column = catalog::find_column(columns, name.text)) {
        return make_column(*column);
    }
    if (const auto at = name.text == "cell" ? catalog::position_in(columns) : std::nullopt) {
        return make(Call{Builtin::cell, "rpgdb_cell"}, {Type::Kind::cell, "", in_play}, span,
                    {make_column(at->zone), make_column(at->x), make_column(at->y)});
    }
    return nullptr;
}

ExprPtr source_column(const Source& source, const ast::Name& name, const Span& span) {
    const auto at = name.text == "cell" ? catalog::position_in(source.columns) : std::nullopt;
    return column_or_cell(source.columns, name, span, at && source.columns[at->zone].domain.type.in_play,
                          [&](std::size_t column) { return column_of(source, column, span); });
}

void note_column(const Scope& scope, const Table* table, const ast::Name& name) {
    if (table != nullptr && name.span.source != nullptr) {
        scope.context.note(Use::Of::column, table->name, name.text, name.span);
    }
}

std::vector<std::string> column_names(const std::vector<catalog::Column>& columns) {
    std::vector<std::string> names = catalog::names_of(columns);
    if (catalog::position_in(columns)) {
        names.emplace_back("cell");
    }
    return names;
}

Error no_column(const std::string& owner, const ast::Name& name, const std::vector<std::string>& candidates) {
    const bool meant_text = name.quoted && !nearest(name.text, candidates);
    return {name.span, fmt::format("{} has no column '{}'", owner, name.text),
            meant_text ? "text goes between single quotes" : suggest(name.text, candidates)};
}

std::string title_of(const Source& source) {
    return source.table != nullptr ? source.table->name : source.alias.empty() ? "the subquery" : source.alias;
}

const Source* find_alias(const Scope& scope, const std::string& alias) {
    for (const auto* list : {&scope.sources, &scope.rows}) {
        const auto found = std::find_if(list->begin(), list->end(), [&](const Source* s) { return s->alias == alias; });
        if (found != list->end()) {
            return *found;
        }
    }
    return nullptr;
}

std::vector<Meaning> meanings_in(const Scope& scope, const ast::Name& name) {
    for (const auto& variable : scope.variables) {
        if (variable->name == name.text) {
            return {{make(VariableOf{variable.get()}, variable->domain.type, name.span)}};
        }
    }
    std::vector<Meaning> found;
    for (const Source* source : scope.sources) {
        const ExprPtr column = source_column(*source, name, name.span);
        if (column && std::none_of(scope.merged.begin(), scope.merged.end(),
                                   [&](const ColumnOf& hidden) { return column->node == Expr::Node(hidden); })) {
            found.push_back({column, source});
        }
    }
    if (!found.empty()) {
        return found;
    }
    for (const auto& [alias, expr] : scope.aliases) {
        if (alias == name.text) {
            return {{expr}};
        }
    }
    const Source* row = find_alias(scope, name.text);
    if (row != nullptr && row->table != nullptr && row->table->key.size() == 1 && row->table->name != name.text) {
        return {{column_of(*row, row->table->key.front(), name.span)}};
    }
    return {};
}

std::vector<Meaning> meanings(const Scope& innermost, const ast::Name& name) {
    for (const Scope* scope = &innermost; scope != nullptr; scope = scope->outer) {
        if (auto found = meanings_in(*scope, name); !found.empty()) {
            return found;
        }
    }
    return {};
}

/// "encounter.item" or "party.gold": a column of the row that a variable names, or else of a SINGLE ROW table.
std::optional<std::string> path_to_column(const Scope& innermost, const std::string& column) {
    for (const Scope* scope = &innermost; scope != nullptr; scope = scope->outer) {
        for (const auto& variable : scope->variables) {
            const Type& type = variable->domain.type;
            if (type.is(Type::Kind::ref) && scope->catalog().table(type.table).find(column)) {
                return variable->name + "." + column;
            }
        }
    }
    std::optional<std::string> path;
    for (const Table* table : innermost.catalog().tables()) {
        if (table->single_row && table->find(column) && (!path || table->name == "party")) {
            path = table->name + "." + column;
        }
    }
    return path;
}

[[noreturn]] void unknown_word(const Scope& innermost, const ast::Name& name, const Expected& expected) {
    std::vector<std::string> candidates;
    std::vector<std::string> owners;
    for (const Scope* scope = &innermost; scope != nullptr; scope = scope->outer) {
        for (const Source* source : scope->sources) {
            const auto names = column_names(source->columns);
            candidates.insert(candidates.end(), names.begin(), names.end());
            owners.push_back(title_of(*source));
        }
        for (const auto& variable : scope->variables) {
            candidates.push_back(variable->name);
        }
        for (const auto& alias : scope->aliases) {
            candidates.push_back(alias.first);
        }
        for (const Source* row : scope->rows) {
            if (source_column(*row, name, name.span)) {
                throw Error(name.span, fmt::format("'{}' means nothing here", name.text),
                            fmt::format("did you mean {}.{}?", row->alias, name.text));
            }
            candidates.push_back(row->alias);
        }
    }
    if (expected.type.is(Type::Kind::ref)) {
        const Error error = innermost.catalog().no_such_key(expected.type.table, name.text);
        const bool near_column = !error.hint().starts_with("did") && nearest(name.text, candidates);
        throw Error(name.span, error.message(), near_column ? suggest(name.text, candidates) : error.hint());
    }
    if (const auto path = owners.empty() ? path_to_column(innermost, name.text) : std::nullopt) {
        throw Error(name.span, fmt::format("'{}' means nothing here", name.text), "did you mean " + *path + "?");
    }
    if (owners.size() == 1 && (nearest(name.text, candidates) || !expected.type.is(Type::Kind::text))) {
        throw no_column(owners.front(), name, candidates);
    }
    const std::string where = owners.empty() ? "here" : "in " + text::join(owners);
    throw Error(name.span, fmt::format("there is no column or variable '{}' {}", name.text, where),
                nearest(name.text, candidates) || (!expected.type.is(Type::Kind::text) && !candidates.empty())
                    ? suggest(name.text, candidates)
                    : "text goes between single quotes");
}

const Table& referenced_table(const Scope& scope, const Type& type) {
    const Table& table = scope.catalog().table(type.table);
    return type.in_play ? scope.catalog().play_table(table) : table;
}

ExprPtr field_or_null(const Table& table, const std::vector<ExprPtr>& key, const ast::Name& name, const Span& span) {
    return column_or_cell(table.columns, name, span, table.in_play, [&](std::size_t column) {
        return make(Field{&table, column}, table.columns[column].domain.type, span, key);
    });
}

ExprPtr field(const Scope& scope, const Table& table, const std::vector<ExprPtr>& key, const ast::Name& name,
              const Span& span) {
    note_column(scope, &table, name);
    if (ExprPtr found = field_or_null(table, key, name, span)) {
        return found;
    }
    throw no_column(table.name, name, column_names(table.columns));
}

ExprPtr cell_part(const Scope& scope, const ExprPtr& cell, const ast::Name& name, const Span& span) {
    const Table& geo = scope.catalog().table("geo");
    const auto column = geo.find(name.text);
    if (!column) {
        throw no_column("a cell", name, catalog::names_of(geo.columns));
    }
    Type type = geo.columns[*column].domain.type;
    type.in_play = cell->type.in_play;
    return make(CellPart{static_cast<storage::CellField>(*column)}, type, span, {cell});
}

/// What stands where a cell is wanted: `party`, or the key of an encounter.
ExprPtr place_named(const Scope& scope, const ast::Name& name) {
    const Table* table = scope.catalog().find_table(name.text);
    if (table != nullptr && table->single_row && catalog::position_in(table->columns)) {
        scope.context.note(Use::Of::table, table->name, "", name.span);
        return field_or_null(*table, {}, {"cell"}, name.span);
    }
    return cell_of_row(scope, bind_name(scope, name, {Type::ref("encounters")}));
}

std::vector<ExprPtr> key_of_row(const Scope& scope, const Table& table, const ast::Expr& row) {
    if (table.key.size() != row.operands.size()) {
        throw Error(row.span, table.key.empty() ? fmt::format("{} has no key", table.name)
                                                : fmt::format("the key of {} is ({})", table.name,
                                                              text::join(table.key, ", ", [&](std::size_t part) {
                                                                  return table.columns[part].name;
                                                              })));
    }
    scope.context.note(Use::Of::table, table.name, "", row.span);
    std::vector<ExprPtr> key;
    for (std::size_t i = 0; i < table.key.size(); ++i) {
        key.push_back(bind_as(scope, *row.operands[i], table.columns[table.key[i]].domain.type));
    }
    return key;
}

/// `owner.name`, where the owner is an alias or a SINGLE ROW table; null where it is a value.
ExprPtr qualified(const Scope& innermost, const ast::Name& owner, const ast::Name& name, const Span& span) {
    const Source* source = nullptr;
    for (const Scope* scope = &innermost; scope != nullptr && source == nullptr; scope = scope->outer) {
        if (std::any_of(scope->variables.begin(), scope->variables.end(),
                        [&](const auto& variable) { return variable->name == owner.text; })) {
            return nullptr;
        }
        source = find_alias(*scope, owner.text);
    }
    if (ExprPtr column = source == nullptr ? nullptr : source_column(*source, name, span)) {
        note_qualifier(innermost, *source, owner);
        note_column(innermost, source->table, name);
        return column;
    }
    const auto values = meanings(innermost, owner);
    if (!values.empty() && (source == nullptr || values.front().source != nullptr)) {
        return nullptr;
    }
    if (source != nullptr) {
        throw no_column(title_of(*source), name, column_names(source->columns));
    }
    const Table* table = innermost.catalog().find_table(owner.text);
    if (table != nullptr && table->single_row) {
        innermost.context.note(Use::Of::table, table->name, "", owner.span);
        return field(innermost, *table, {}, name, span);
    }
    if (table != nullptr) {
        throw Error(owner.span, fmt::format("{} is not in FROM under that name", owner.text),
                    table->key.empty() ? ""
                                       : fmt::format("for one of its rows, write {}[key].{}", owner.text, name.text));
    }
    std::vector<std::string> owners;
    for (const Scope* scope = &innermost; scope != nullptr; scope = scope->outer) {
        for (const Source* each : scope->sources) {
            owners.push_back(each->alias);
        }
    }
    for (const Table* each : innermost.catalog().tables()) {
        if (each->single_row) {
            owners.push_back(each->name);
        }
    }
    if (nearest(owner.text, owners)) {
        throw Error(owner.span, fmt::format("'{}' means nothing here", owner.text), suggest(owner.text, owners));
    }
    return nullptr;
}

const Table& table_of_row(const Scope& scope, const ast::RowOf& row) {
    return row.in_play ? played_table(scope, row.table) : scope.catalog().table(row.table);
}

} // namespace

void note_qualifier(const Scope& scope, const Source& source, const ast::Name& word) {
    if (source.table != nullptr && source.table->name == word.text) {
        scope.context.note(Use::Of::table, word.text, "", word.span);
    }
}

std::vector<Type> types_named(const Scope& scope, const ast::Name& name) {
    std::vector<Type> types;
    for (const Meaning& meaning : meanings(scope, name)) {
        types.push_back(meaning.expr->type);
    }
    return types;
}

ExprPtr bind_key(const Scope& scope, const std::string& key, const Expected& expected, const Span& span) {
    if (expected.keys != Expected::Keys::fresh && !scope.catalog().has_key(expected.type.table, key)) {
        throw scope.catalog().no_such_key(expected.type.table, key).at(span);
    }
    scope.context.note(Use::Of::key, expected.type.table, key, span);
    return make(Literal{key}, expected.type, span);
}

ExprPtr bind_name(const Scope& scope, const ast::Name& name, const Expected& expected) {
    const std::vector<Meaning> found = meanings(scope, name);
    const auto spelled = [&](const Meaning& meaning) { return fmt::format("{}.{}", meaning.source->alias, name.text); };
    if (expected.type.is(Type::Kind::ref)) {
        const auto suited = std::find_if(found.begin(), found.end(),
                                         [&](const Meaning& meaning) { return meaning.expr->type == expected.type; });
        const bool declared = suited != found.end() && suited->source == nullptr;
        const bool fresh = expected.keys == Expected::Keys::fresh && found.empty();
        if (fresh || (!declared && scope.catalog().has_key(expected.type.table, name.text))) {
            if (suited != found.end()) {
                throw Error(name.span,
                            fmt::format("'{}' is both a key of {} and a column", name.text, expected.type.table),
                            fmt::format("write '{}' for the key, or {} for the column", name.text, spelled(*suited)));
            }
            return bind_key(scope, name.text, expected, name.span);
        }
    }
    if (found.size() > 1) {
        throw Error(name.span, fmt::format("more than one table here has a column '{}'", name.text),
                    "write " + text::join(found, " or ", spelled));
    }
    if (found.size() == 1) {
        note_column(scope, found.front().source == nullptr ? nullptr : found.front().source->table, name);
        return found.front().expr;
    }
    if (expected.type.is(Type::Kind::cell)) {
        return place_named(scope, name);
    }
    if (expected.type.is(Type::Kind::dice) && name.text.size() > 1 && name.text.front() == 'd' &&
        name.text.find_first_not_of("0123456789", 1) == std::string::npos) {
        return literal_as(name.text, expected.type, name.span);
    }
    unknown_word(scope, name, expected);
}

ExprPtr cell_of_row(const Scope& scope, const ExprPtr& reference) {
    return field_or_null(referenced_table(scope, reference->type), {reference}, {"cell"}, reference->span);
}

const Table& played_table(const Scope& scope, const ast::Name& name) {
    if (!scope.catalog().in_play()) {
        throw Error(name.span, "no game is running, so there are no play. tables", "ask with rpgdb play -c");
    }
    return scope.catalog().play_table(scope.catalog().table(name));
}

ExprPtr bind_row_of(const Scope& scope, const ast::Expr& row) {
    const Table& table = table_of_row(scope, std::get<ast::RowOf>(row.node));
    const std::vector<ExprPtr> key = key_of_row(scope, table, row);
    if (key.size() != 1) {
        throw Error(row.span, "say which column of this row you want", "add a dot and its name");
    }
    const bool certain = key.front()->as<Literal>() != nullptr && table.has_named_rows() && !table.in_play;
    return certain ? key.front() : field_or_null(table, key, {table.columns[table.key.front()].name}, row.span);
}

ExprPtr bind_dot(const Scope& scope, const ast::Expr& dot) {
    const ast::Name& name = std::get<ast::Dot>(dot.node).name;
    const ast::Expr& left = *dot.operands.front();
    if (const auto* row = std::get_if<ast::RowOf>(&left.node)) {
        const Table& table = table_of_row(scope, *row);
        return field(scope, table, key_of_row(scope, table, left), name, dot.span);
    }
    if (const auto* owner = std::get_if<ast::Name>(&left.node)) {
        if (ExprPtr column = qualified(scope, *owner, name, dot.span)) {
            return column;
        }
    } else if (const auto* table = std::get_if<ast::Dot>(&left.node)) {
        const auto* schema = std::get_if<ast::Name>(&left.operands.front()->node);
        if (schema != nullptr && schema->text == "play" && meanings(scope, *schema).empty()) {
            const Table& played = played_table(scope, table->name);
            return played.single_row
                       ? field(scope, played, {}, name, dot.span)
                       : bind_dot(scope, {dot.node,
                                          {std::make_shared<const ast::Expr>(ast::Expr{table->name, {}, left.span})},
                                          dot.span});
        }
    }

    const ExprPtr value = bind(scope, left);
    if (value->type.is(Type::Kind::cell)) {
        return cell_part(scope, value, name, dot.span);
    }
    if (!value->type.is(Type::Kind::ref)) {
        throw Error(left.span, fmt::format("this is {}, so no dot can follow it", describe(value->type)),
                    "a dot follows a reference or a cell");
    }
    return field(scope, referenced_table(scope, value->type), {value}, name, dot.span);
}

} // namespace rpgdb::binder
