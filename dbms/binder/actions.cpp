#include "dbms/binder/actions.hpp"

#include "dbms/binder/builtins.hpp"
#include "dbms/binder/change.hpp"
#include "dbms/binder/operators.hpp"
#include "dbms/binder/sources.hpp"
#include "dbms/binder/typing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::binder {
namespace {

/// A visitor of the actions of one block.
class ActionBinder {
public:
    ActionBinder(const Scope& outer, Routine routine) : scope_(outer.inner()), routine_(routine) {}

    Block bind_all(const ast::Block& syntax) {
        for (const ast::Action& action : syntax) {
            span_ = action.span;
            Action::Node node = std::visit([&](const auto& each) { return Action::Node(visit(each)); }, action.node);
            block_.push_back({std::move(node), action.span});
        }
        return std::move(block_);
    }

private:
    static ExprPtr value(const Scope& scope, const ast::ExprPtr& syntax) {
        return without_aggregate(bind(scope, *syntax), "here");
    }

    static ExprPtr value(const Scope& scope, const ast::ExprPtr& syntax, const catalog::Type& type) {
        return syntax ? without_aggregate(bind_as(scope, *syntax, type), "here") : nullptr;
    }

    [[nodiscard]] ExprPtr number(const ast::ExprPtr& syntax) const {
        return value(scope_, syntax, {catalog::Type::Kind::integer});
    }

    [[nodiscard]] ExprPtr condition(const ast::ExprPtr& syntax) const {
        return value(scope_, syntax, {catalog::Type::Kind::boolean});
    }

    void require_new(const ast::Name& name) const {
        for (const Scope* scope = &scope_; scope != nullptr; scope = scope->outer) {
            if (std::any_of(scope->variables.begin(), scope->variables.end(),
                            [&](const auto& each) { return each->name == name.text; }) ||
                std::any_of(scope->rows.begin(), scope->rows.end(),
                            [&](const Source* each) { return each->alias == name.text; })) {
                throw Error(name.span, fmt::format("'{}' is already in use here", name.text),
                            "SET changes a variable; a new one needs a new name");
            }
        }
    }

    VariablePtr declare(Scope& scope, const ast::Name& name, const catalog::Domain& domain,
                        bool declared = false) const {
        require_new(name);
        return scope.variables.emplace_back(
            std::make_shared<Variable>(Variable{name.text, domain, declared, false, name.span}));
    }

    static Template text(const Scope& scope, const ast::Template& syntax) {
        Template bound{syntax.pieces, {}, syntax.span};
        for (const ast::ExprPtr& each : syntax.values) {
            bound.values.push_back(value(scope, each));
        }
        return bound;
    }

    /// Leaves the source in `scope`, its columns in sight.
    Rows rows(Scope& scope, const ast::Rows& syntax) const {
        require_new(syntax.alias);
        Rows bound{source_of(scope.context, scope.catalog().table(syntax.table), syntax.alias, syntax.table.span)};
        scope.sources = {bound.source.get()};
        bound.where = bind_where(scope, syntax.where);
        for (const ast::OrderTerm& term : syntax.order_by) {
            bound.order_by.push_back({value(scope, term.expr), term.descending, term.nulls_first});
        }
        bound.limit = number(syntax.limit);
        return bound;
    }

    Block body_for_row(Scope& scope, const ast::Block& syntax) const {
        scope.rows = std::exchange(scope.sources, {});
        return bind_block(scope, syntax, routine_);
    }

    template <class Declaration>
    std::vector<ExprPtr> arguments(catalog::Definition::Kind kind, Use::Of use, const ast::Name& name,
                                   const std::vector<ast::ExprPtr>& syntax) const {
        const auto& declaration = scope_.catalog().definitions().get(kind, name).as<Declaration>();
        scope_.context.note(use, name.text, "", name.span);
        Context callee(scope_.catalog());
        const auto parameters = bind_parameters(callee, declaration.parameters);
        std::vector<ExprPtr> bound = bind_arguments(scope_, name, syntax, {parameters.begin(), parameters.end()});
        for (const ExprPtr& each : bound) {
            without_aggregate(each, "here");
        }
        return bound;
    }

    static void require_writable(const catalog::Table& table, std::size_t column, const Span& span) {
        if (std::count(table.key.begin(), table.key.end(), column) > 0) {
            throw Error(span, "a rule cannot change a key");
        }
    }

    void require_settable(const Expr& target) const {
        if (const auto* variable = target.as<VariableOf>()) {
            for (const Scope* scope = &scope_; scope != nullptr; scope = scope->outer) {
                for (const auto& each : scope->variables) {
                    each->reassigned = each->reassigned || each.get() == variable->variable;
                }
            }
        } else if (const auto* column = target.as<ColumnOf>()) {
            require_writable(*column->source->table, column->column, target.span);
        } else if (const auto* field = target.as<Field>()) {
            require_writable(*field->table, field->column, target.span);
        } else if (const auto* part = target.as<CellPart>()) {
            const auto name = storage::cell_field_names[static_cast<std::size_t>(part->field)];
            static_cast<void>(assigned_column(scope_.catalog().table("geo"), {std::string(name), target.span}));
        } else if (target.span.text().ends_with(")") || target.as<Call>() == nullptr) {
            throw Error(target.span, "SET takes a variable, a column of one row, or the terrain or mark of a cell");
        }
    }

    static Return visit(ast::Return /*syntax*/) { return {}; }

    [[nodiscard]] Stop visit(ast::Stop /*syntax*/) const {
        if (routine_ != Routine::rule) {
            throw Error(span_, "only a rule can STOP its event", "RETURN leaves a procedure");
        }
        return {};
    }

    [[nodiscard]] Update visit(const ast::Update& syntax) const {
        Update update = bind_update(scope_, syntax);
        for (std::size_t i = 0; i < update.assignments.size(); ++i) {
            if (const auto column = update.assignments[i].column) {
                require_writable(*update.target->table, *column, syntax.assignments[i].column.span);
            }
        }
        return update;
    }

    Let visit(const ast::Let& syntax) {
        if (syntax.type) {
            catalog::Domain domain = bind_type(scope_.context, *syntax.type);
            domain.nullable = syntax.nullable;
            const ExprPtr first = value(scope_, syntax.value, domain.type);
            return {declare(scope_, syntax.name, domain, true), first};
        }
        const ExprPtr first = value(scope_, syntax.value);
        if (first->type.is(catalog::Type::Kind::null)) {
            throw Error(syntax.name.span, "NULL does not show this variable's type",
                        fmt::format("write it like LET {} REF items NULL = NULL", syntax.name.text));
        }
        return {declare(scope_, syntax.name, {first->type}), first};
    }

    [[nodiscard]] Set visit(const ast::Set& syntax) const {
        const ExprPtr target = value(scope_, syntax.target);
        require_settable(*target);
        return {target, value(scope_, syntax.value, target->type)};
    }

    [[nodiscard]] If visit(const ast::If& syntax) const {
        If bound;
        for (const ast::Branch& branch : syntax.branches) {
            bound.branches.push_back({condition(branch.condition), bind_block(scope_, branch.body, routine_)});
        }
        bound.otherwise = bind_block(scope_, syntax.otherwise, routine_);
        return bound;
    }

    [[nodiscard]] ForRows visit(const ast::ForRows& syntax) const {
        Scope scope = scope_.inner();
        return {rows(scope, syntax.rows), body_for_row(scope, syntax.body)};
    }

    [[nodiscard]] ForRange visit(const ast::ForRange& syntax) const {
        Scope scope = scope_.inner();
        ForRange loop{declare(scope, syntax.name, {{catalog::Type::Kind::integer}}), number(syntax.low),
                      number(syntax.high), bind_block(scope, syntax.body, routine_)};
        if (loop.variable->reassigned) {
            throw Error(syntax.name.span, "the counter of a FOR cannot be SET", "use WHILE");
        }
        return loop;
    }

    [[nodiscard]] While visit(const ast::While& syntax) const {
        return {condition(syntax.condition), bind_block(scope_, syntax.body, routine_)};
    }

    [[nodiscard]] CallProcedure visit(const ast::CallProcedure& syntax) const {
        return {syntax.name.text, arguments<ast::CreateProcedure>(catalog::Definition::Kind::procedure,
                                                                  Use::Of::procedure, syntax.name, syntax.arguments)};
    }

    [[nodiscard]] Raise visit(const ast::Raise& syntax) const {
        return {syntax.name.text,
                arguments<ast::CreateEvent>(catalog::Definition::Kind::event, Use::Of::event, syntax.name,
                                            syntax.arguments),
                syntax.later};
    }

    [[nodiscard]] Say visit(const ast::Say& syntax) const { return {text(scope_, syntax.text)}; }

    [[nodiscard]] Choose visit(const ast::Choose& syntax) const {
        Choose menu{.cancellable = syntax.cancellable, .typed = syntax.typed, .has_default = syntax.has_default};
        for (const ast::Option& each : syntax.options) {
            Scope scope = scope_.inner();
            const bool is_single = each.rows.table.text.empty();
            menu.options.push_back({each.rows.alias.text,
                                    is_single ? Rows{.where = condition(each.rows.where)} : rows(scope, each.rows),
                                    text(scope, each.label), body_for_row(scope, each.body)});
        }
        menu.otherwise = bind_block(scope_, syntax.otherwise, routine_);
        return menu;
    }

    Ask visit(const ast::Ask& syntax) {
        Ask ask{nullptr, number(syntax.low), number(syntax.high)};
        ask.variable = declare(scope_, syntax.name, {{catalog::Type::Kind::integer}});
        return ask;
    }

    Finish visit(const ast::Finish& syntax) {
        const catalog::Table& party = scope_.catalog().table({"party", span_});
        const std::size_t column = party.column({"outcome", span_});
        const catalog::Type& type = party.columns[column].domain.type;
        block_.push_back({Set{make(Field{&party, column}, type, span_), value(scope_, syntax.outcome, type)}, span_});
        return {};
    }

    [[nodiscard]] Draw visit(const ast::Draw& syntax) const {
        return {value(scope_, syntax.picture, catalog::Type::ref("pictures")), number(syntax.column), number(syntax.y)};
    }

    [[nodiscard]] Print visit(const ast::Print& syntax) const {
        return {text(scope_, syntax.text), number(syntax.line), number(syntax.column), number(syntax.width)};
    }

    [[nodiscard]] Sound visit(const ast::Sound& syntax) const { return {number(syntax.pitch), number(syntax.length)}; }

    static Clear visit(ast::Clear /*syntax*/) { return {}; }

    [[nodiscard]] DrawMap visit(const ast::DrawMap& syntax) const {
        const catalog::Table& terrains = scope_.catalog().table("terrains");
        const std::size_t tile = terrains.column(syntax.tile);
        if (terrains.columns[tile].domain.type != catalog::Type::ref("pictures")) {
            throw Error(syntax.tile.span, fmt::format("terrains.{} is not a REF pictures", syntax.tile.text));
        }
        scope_.context.note(Use::Of::column, terrains.name, syntax.tile.text, syntax.tile.span);
        return {value(scope_, syntax.corner, {catalog::Type::Kind::cell}),
                number(syntax.columns),
                number(syntax.rows),
                tile,
                number(syntax.column),
                number(syntax.y)};
    }

    [[nodiscard]] Log visit(const ast::Log& syntax) const {
        const catalog::Table& table = scope_.catalog().table(syntax.table);
        if (!table.key.empty() || table.single_row || table.form != catalog::Table::Form::stored) {
            throw Error(syntax.table.span, "a log is a table without a key, whose rows stay in the order they came");
        }
        scope_.context.note(Use::Of::table, table.name, "", syntax.table.span);
        require_arguments(syntax.table, syntax.values.size(), table.columns.size(), table.columns.size());
        Log log{&table};
        for (std::size_t i = 0; i < table.columns.size(); ++i) {
            log.values.push_back(value(scope_, syntax.values[i], table.columns[i].domain.type));
        }
        return log;
    }

    Scope scope_;
    Routine routine_;
    Block block_;
    /// Of the action in hand.
    Span span_;
};

} // namespace

Block bind_block(const Scope& outer, const ast::Block& syntax, Routine routine) {
    return ActionBinder(outer, routine).bind_all(syntax);
}

} // namespace rpgdb::binder
