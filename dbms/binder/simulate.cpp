#include "dbms/binder/simulate.hpp"

#include "dbms/binder/actions.hpp"
#include "dbms/binder/operators.hpp"
#include "dbms/binder/select.hpp"
#include "dbms/binder/typing.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <mutex>

namespace rpgdb::binder {
namespace {

struct LiveSimulations {
    std::mutex lock;
    std::map<std::int64_t, Simulation*> by_id;
} live_simulations;

class SimulationBinder {
public:
    SimulationBinder(Context& context, Simulation& bound) : scope_{context}, bound_(bound) {}

    void bind_all(const ast::Simulate& syntax) {
        bound_.runs = value(*syntax.runs, Kind::integer);
        bound_.seed = syntax.seed ? value(*syntax.seed, Kind::integer) : nullptr;
        for (const ast::Simulate::Variable& variable : syntax.variables) {
            add_variable(variable);
        }
        add_column({"run", syntax.span}, {Kind::integer});
        for (const ast::Simulate::Stage& stage : syntax.stages) {
            bound_.stages.push_back(std::visit([&](const auto& each) { return bind_stage(each); }, stage));
        }
        for (const auto& [option, when] : syntax.policy) {
            bound_.policy.push_back({option, when ? function(value(*when, Kind::boolean)) : nullptr});
        }
    }

private:
    using Kind = catalog::Type::Kind;

    [[nodiscard]] ExprPtr value(const ast::Expr& syntax, Kind kind) const {
        return without_aggregate(bind_as(scope_, syntax, {kind}), "in SIMULATE");
    }

    [[nodiscard]] std::vector<VariablePtr> parameters() const {
        return {bound_.variables.begin(), bound_.variables.end()};
    }

    /// No definition can have such a name.
    [[nodiscard]] std::string new_name() { return fmt::format("SIMULATE (part {})", ++parts_); }

    [[nodiscard]] std::shared_ptr<const Function> function(const ExprPtr& body) {
        return std::make_shared<const Function>(Function{new_name(), parameters(), body, std::nullopt, body->span});
    }

    void add_column(const ast::Name& name, const catalog::Type& type) {
        if (catalog::find_column(bound_.columns, name.text)) {
            throw Error(name.span, fmt::format("this SIMULATE has two columns called '{}'", name.text),
                        "give one of them another name");
        }
        if (bound_.columns.size() == Simulation::most_columns) {
            throw Error(name.span, fmt::format("a SIMULATE has {} columns at most", Simulation::most_columns));
        }
        bound_.columns.push_back({name.text, {type}});
    }

    void add_variable(const ast::Simulate::Variable& syntax) {
        Select values = *bind_select({scope_.context}, *syntax.values);
        // `x IN table` reads as SELECT *, of which only the key is wanted.
        if (const auto& from = values.arms.front().from; values.arms.size() == 1 && from.size() == 1) {
            const catalog::Table* table = from.front()->table;
            if (table != nullptr && table->has_named_rows() && values.columns.size() == table->columns.size()) {
                values.arms.front().items = {column_of(*from.front(), table->key.front())};
                values.columns = {table->columns[table->key.front()]};
                values.headings.resize(1);
            }
        }
        const catalog::Type& type = values.columns.front().domain.type;
        if (values.columns.size() != 1 || !(type.is(Kind::integer) || type.is(Kind::boolean) || type.is(Kind::ref))) {
            throw Error(syntax.values->span, "a variable of SIMULATE takes whole numbers, booleans or keys",
                        "write 1..5, (1, 5, 10), a table with a KEY, or a SELECT of one column");
        }
        add_column(syntax.name, type);
        const catalog::Domain domain{.type = type, .nullable = false};
        bound_.variables.push_back(
            std::make_shared<Variable>(Variable{syntax.name.text, domain, true, false, syntax.name.span}));
        bound_.values.push_back(std::make_shared<const Select>(std::move(values)));
        scope_.variables = bound_.variables;
    }

    Simulation::Stage bind_stage(const ast::Block& block) {
        return Procedure{new_name(), parameters(), bind_block(scope_, block, Routine::procedure), bound_.span};
    }

    Simulation::Stage bind_stage(const ast::Simulate::Play& play) {
        return Simulation::Script{function(value(*play.script, Kind::text))};
    }

    Simulation::Stage bind_stage(const ast::SelectItem& item) {
        const ExprPtr measured = without_aggregate(bind(scope_, *item.expr), "in MEASURE");
        const catalog::Type& type = measured->type;
        if (!type.is(Kind::integer) && !type.is(Kind::boolean) && !type.is(Kind::ref) && !type.is(Kind::text)) {
            throw Error(item.expr->span, "MEASURE takes a whole number, a boolean, a key or a text");
        }
        const auto* dot = std::get_if<ast::Dot>(&item.expr->node);
        add_column(!item.alias.text.empty() ? item.alias
                   : dot != nullptr         ? dot->name
                                            : ast::Name{text::lower(item.span.text()), item.span},
                   type);
        return function(measured);
    }

    Scope scope_;
    Simulation& bound_;
    int parts_ = 0;
};

} // namespace

Simulation::Simulation() {
    const std::lock_guard held(live_simulations.lock);
    id_ = live_simulations.by_id.empty() ? 1 : live_simulations.by_id.rbegin()->first + 1;
    live_simulations.by_id[id_] = this;
}

Simulation::~Simulation() {
    const std::lock_guard held(live_simulations.lock);
    live_simulations.by_id.erase(id_);
}

Simulation& Simulation::find(std::int64_t id) {
    const std::lock_guard held(live_simulations.lock);
    return *live_simulations.by_id.at(id);
}

SelectPtr bind_simulation(Context& context, const ast::Simulate& syntax) {
    struct Owned : Source {
        Simulation simulation;
    };
    const auto source = std::make_shared<Owned>();
    Simulation& bound = source->simulation;
    bound.resumes = syntax.resumes;
    bound.stands_alone = syntax.stands_alone;
    bound.span = syntax.span;
    SimulationBinder(context, bound).bind_all(syntax);

    bound.table = {.name = "simulation", .form = catalog::Table::Form::function, .sql_name = "rpgdb_rows_simulation"};
    for (const catalog::Column& column : bound.columns) {
        bound.table.columns.push_back({fmt::format("c{}", bound.table.columns.size()), column.domain});
    }
    source->id = ++context.last_id;
    source->columns = bound.table.columns;
    source->table = &bound.table;
    source->arguments = {make(Literal{bound.id()}, {catalog::Type::Kind::integer}, syntax.span)};
    source->span = syntax.span;

    Select select{.arms = {{.from = {source}}}, .columns = bound.columns, .span = syntax.span};
    select.headings = catalog::names_of(bound.columns);
    for (std::size_t i = 0; i < bound.columns.size(); ++i) {
        select.arms.front().items.push_back(column_of(*source, i, syntax.span));
    }
    return std::make_shared<const Select>(std::move(select));
}

} // namespace rpgdb::binder
