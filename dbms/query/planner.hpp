// The one planner pass. Where a statement cannot tell two cells apart, it need not visit both: the pass finds which
// columns of `geo` are read, and moves the statement onto the counts of geo.hpp.
#pragma once

#include "dbms/binder/expression.hpp"
#include "dbms/query/geo.hpp"
#include "dbms/query/window.hpp"

namespace rpgdb::query {

struct CountedCells {
    const binder::Source* source = nullptr;
    Fields fields;
    /// Constant bounds on coordinates, and the rest of the WHERE.
    Window window;
    std::vector<binder::ExprPtr> conditions;
};

/// `results` is all that the statement computes from the rows that pass `where`.
/// Nothing if the counts would have about as many rows as the map.
[[nodiscard]] std::optional<CountedCells> plan_counts(const binder::Source& cells, const binder::ExprPtr& where,
                                                      const std::vector<binder::ExprPtr>& results);

/// The same for an arm with GROUP BY, aggregates or DISTINCT.
[[nodiscard]] std::optional<CountedCells> plan_counts(const binder::Arm& arm,
                                                      const std::vector<binder::OrderTerm>& order_by);

} // namespace rpgdb::query
