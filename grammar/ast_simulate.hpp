// SIMULATE, as it was written. It stands where a SELECT can, and is kept as `SELECT * FROM` one TableRef: the only
// kind that both is a call and has a `select`.
#pragma once

#include "grammar/ast_rule.hpp"

namespace rpgdb::ast {

struct Simulate : Select {
    /// `level IN 1..5`, `pack IN encounters WHERE ...`, `gold IN (0, 50)`: each as a query of one column.
    struct Variable {
        Name name;
        SelectPtr values;
    };

    struct Play {
        ExprPtr script;
    };

    /// An item of CHOOSING.
    struct Preference {
        Name option;
        ExprPtr when;
    };

    /// DO, PLAY, or one item of MEASURE.
    using Stage = std::variant<Block, Play, SelectItem>;

    ExprPtr runs;
    ExprPtr seed;
    /// FROM play
    bool resumes = false;
    std::vector<Variable> variables;
    std::vector<Stage> stages;
    std::vector<Preference> policy;
    /// No other query reads it.
    bool stands_alone = false;
};

/// Null for any other item of FROM.
[[nodiscard]] inline const Simulate* simulation_in(const TableRef& item) {
    return item.is_call ? static_cast<const Simulate*>(item.select.get()) : nullptr;
}

} // namespace rpgdb::ast
