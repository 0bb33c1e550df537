#include "dbms/binder/world.hpp"

#include "dbms/binder/actions.hpp"
#include "dbms/binder/builtins.hpp"
#include "dbms/binder/change.hpp"
#include "dbms/binder/names.hpp"
#include "dbms/binder/operators.hpp"
#include "dbms/binder/sources.hpp"
#include "dbms/binder/typing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::binder {
namespace {

using catalog::Definition;
using Parameters = std::vector<std::shared_ptr<Variable>>;

Procedure bind_procedure(Context& context, const Definition& definition) {
    const auto& syntax = definition.as<ast::CreateProcedure>();
    const Scope scope{.context = context, .variables = bind_parameters(context, syntax.parameters)};
    return {definition.name,
            {scope.variables.begin(), scope.variables.end()},
            bind_block(scope, syntax.body, Routine::procedure),
            syntax.name.span};
}

const ast::CreateEvent& event_of(const Context& context, const Definition& rule) {
    const ast::Name& name = rule.as<ast::CreateRule>().event;
    context.note(Use::Of::event, name.text, "", name.span);
    return context.catalog.definitions().get(Definition::Kind::event, name).as<ast::CreateEvent>();
}

Rule bind_rule(Context& context, const Definition& definition, const Parameters& parameters) {
    const catalog::Type boolean{catalog::Type::Kind::boolean};
    const auto& syntax = definition.as<ast::CreateRule>();
    const Scope scope{.context = context, .variables = parameters};
    require_arguments(syntax.event, syntax.pattern.size(), 0, parameters.size());

    std::vector<ExprPtr> terms;
    for (std::size_t i = 0; i < syntax.pattern.size(); ++i) {
        const ast::Expr& wanted = *syntax.pattern[i];
        if (wanted.span.text() != "_") { // Outside the scope, so that a key may have a parameter's name.
            const catalog::Type& type = parameters[i]->domain.type;
            terms.push_back(
                make(ast::BinaryOp::equal, boolean, wanted.span,
                     {make(VariableOf{parameters[i].get()}, type, wanted.span), bind_as({context}, wanted, type)}));
        }
    }
    if (syntax.when) {
        terms.push_back(bind_condition(scope, *syntax.when));
    }
    ExprPtr condition;
    for (const ExprPtr& term : terms) {
        condition = condition ? make(ast::BinaryOp::logical_and, boolean, term->span, {condition, term}) : term;
    }
    return {definition.name, syntax.once, without_aggregate(condition, "in WHEN"),
            bind_block(scope, syntax.body, Routine::rule), syntax.name.span};
}

void check_table(Context& context, const Definition& definition) {
    const catalog::Table& table = context.catalog.table(definition.name);
    // The types' own spans are in the statements; the last word on a column is the one in force.
    std::map<std::string, const ast::TypeName*> references;
    const auto note_reference = [&](const ast::ColumnDefinition& column) {
        references[column.type.table.text] = &column.type;
    };
    for (const ast::ColumnDefinition& column : definition.as<ast::CreateTable>().columns) {
        note_reference(column);
    }
    for (const Definition* alteration : context.catalog.definitions().named(Definition::Kind::alteration, table.name)) {
        note_reference(alteration->as<ast::AlterTable>().column);
    }

    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const catalog::Column& column = table.columns[i];
        if (column.domain.type.is(catalog::Type::Kind::ref) && !table.names_rows(i)) {
            static_cast<void>(bind_type(context, *references.at(column.domain.type.table)));
            if (const auto* key = std::get_if<std::string>(&column.default_value)) {
                static_cast<void>(bind_key({context}, *key, {column.domain.type}, column.default_span));
            }
        }
    }
    for (const catalog::Check& check : table.checks) {
        static_cast<void>(bind_check(context, table, check));
    }
}

void bind_definition(Context& context, const Definition& definition) {
    switch (definition.kind) {
    case Definition::Kind::table: check_table(context, definition); break;
    case Definition::Kind::view: static_cast<void>(bind_view(context, definition)); break;
    case Definition::Kind::function: static_cast<void>(bind_function(context, definition)); break;
    case Definition::Kind::procedure: bind_procedure(context, definition); break;
    case Definition::Kind::event:
        static_cast<void>(bind_parameters(context, definition.as<ast::CreateEvent>().parameters));
        break;
    case Definition::Kind::rule: {
        Context elsewhere(context.catalog);
        bind_rule(context, definition, bind_parameters(elsewhere, event_of(context, definition).parameters));
        break;
    }
    default: break;
    }
}

/// A table's defaults and CHECKs may stand in one of its ALTER statements.
const Definition* holder_of(const catalog::Catalog& catalog, const Definition& definition, const Span& span) {
    for (const Definition* each : catalog.definitions().named(Definition::Kind::alteration, definition.name)) {
        const Span& whole = each->statement().span;
        if (span.source == whole.source && span.begin >= whole.begin && span.end <= whole.end) {
            return each;
        }
    }
    return &definition;
}

void add_uses(const catalog::Catalog& catalog, const Definition& definition, std::vector<UseInDefinition>& all) {
    std::vector<Use> uses;
    Context context(catalog);
    context.uses = &uses;
    try {
        bind_definition(context, definition);
    } catch (const storage::Interrupted&) {
        throw;
    } catch (const Error&) { // The check at the end of the transaction reports it.
    }
    const bool is_table = definition.kind == Definition::Kind::table;
    for (Use& use : uses) {
        // A CHECK keeps the names that it was written with.
        if (!is_table || use.of == Use::Of::key || use.subject != definition.name) {
            all.push_back({is_table ? holder_of(catalog, definition, use.span) : &definition, std::move(use)});
        }
    }
}

} // namespace

Program bind_program(const catalog::Catalog& catalog) {
    const catalog::Definitions& definitions = catalog.definitions();
    Context context(catalog);
    Program program;
    for (const Definition* each : definitions.of_kind(Definition::Kind::function)) {
        program.functions[each->name] = bind_function(context, *each);
    }
    for (const Definition* each : definitions.of_kind(Definition::Kind::procedure)) {
        program.procedures[each->name] = bind_procedure(context, *each);
    }
    std::map<std::string, Parameters> parameters;
    for (const Definition* each : definitions.of_kind(Definition::Kind::event)) {
        const auto& syntax = each->as<ast::CreateEvent>();
        const Parameters& own = parameters[each->name] = bind_parameters(context, syntax.parameters);
        program.events[each->name] = {each->name, {own.begin(), own.end()}, {}, syntax.name.span};
    }

    std::vector<const Definition*> rules = definitions.of_kind(Definition::Kind::rule);
    const auto rank = [](const Definition* rule) {
        return std::pair(-rule->as<ast::CreateRule>().priority, rule->in_module());
    };
    std::stable_sort(rules.begin(), rules.end(), [&](const auto* a, const auto* b) { return rank(a) < rank(b); });
    for (const Definition* rule : rules) {
        const std::string& event = event_of(context, *rule).name.text;
        program.events[event].rules.push_back(bind_rule(context, *rule, parameters[event]));
    }
    return program;
}

void check_tables_and_views(const catalog::Catalog& catalog) {
    Context context(catalog);
    for (const auto kind : {Definition::Kind::table, Definition::Kind::view}) {
        for (const Definition* each : catalog.definitions().of_kind(kind)) {
            bind_definition(context, *each);
        }
    }
}

std::vector<UseInDefinition> all_uses(const catalog::Catalog& catalog) {
    std::vector<UseInDefinition> all;
    for (const Definition& definition : catalog.definitions().all()) {
        if (catalog.definitions().find(definition.kind, definition.name) == &definition) {
            add_uses(catalog, definition, all);
        }
    }
    return all;
}

std::vector<UseInDefinition> uses_around(const catalog::Catalog& catalog, const std::vector<std::string>& names) {
    std::vector<UseInDefinition> all;
    for (const Definition* definition : catalog.definitions().mentioning(names)) {
        add_uses(catalog, *definition, all);
    }
    return all;
}

} // namespace rpgdb::binder
