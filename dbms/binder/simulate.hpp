// A bound SIMULATE. Its SQL reads the table function `rpgdb_rows_simulation(id)`, which the analysis layer defines.
#pragma once

#include "dbms/binder/program.hpp"
#include "dbms/binder/scope.hpp"
#include "grammar/ast_simulate.hpp"

namespace rpgdb::binder {

/// Every procedure and function here takes the variables as its parameters.
class Simulation {
public:
    static constexpr std::size_t most_columns = 32;

    struct Script {
        /// Gives its text, in SQL.
        std::shared_ptr<const Function> text;
    };

    struct Preference {
        ast::Name option;
        /// Null for always.
        std::shared_ptr<const Function> when;
    };

    /// DO, PLAY, or one item of MEASURE.
    using Stage = std::variant<Procedure, Script, std::shared_ptr<const Function>>;

    Simulation();
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    /// It lives as long as the bound statement whose SQL holds this number.
    [[nodiscard]] static Simulation& find(std::int64_t id);
    [[nodiscard]] std::int64_t id() const { return id_; }

    ExprPtr runs;
    /// Null for none.
    ExprPtr seed;
    bool resumes = false;
    /// A number's range is to be set from its values, before compiling.
    std::vector<std::shared_ptr<Variable>> variables;
    /// For each variable, a query of one column.
    std::vector<SelectPtr> values;
    std::vector<Stage> stages;
    std::vector<Preference> policy;
    /// The variables, `run`, and the measures.
    std::vector<catalog::Column> columns;
    bool stands_alone = false;
    Span span;

    /// Set by the first scan, so that a statement plays its runs once. It says whether there is such a row.
    std::function<bool(std::size_t, storage::Row&)> read_row;
    /// What the SQL reads: the columns c0, c1, ...
    catalog::Table table;

private:
    std::int64_t id_;
};

[[nodiscard]] SelectPtr bind_simulation(Context& context, const ast::Simulate& syntax);

} // namespace rpgdb::binder
