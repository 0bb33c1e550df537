// Which values of one SELECT are fixed once others are: by keys, and by the equalities of its WHERE and its joins.
// That tells which columns may stand outside an aggregate, and which tables need no place in ORDER BY.
#pragma once

#include "dbms/binder/expression.hpp"

#include <set>

namespace rpgdb::binder {

class Dependence {
public:
    explicit Dependence(const Arm& arm);

    void fix(const ExprPtr& expr);
    void fix(const Source& source);

    /// Whether at most one of its rows goes with the fixed values.
    [[nodiscard]] bool is_fixed(const Source& source) const { return sources_.contains(&source); }
    /// A column that the expression reads, outside its aggregates, and that is not fixed; or null.
    [[nodiscard]] const Expr* loose_column(const Expr& expr) const;

private:
    bool fix_columns(const Expr& expr);
    void settle();

    const Arm& arm_;
    std::vector<ExprPtr> exprs_;
    std::set<const Source*> sources_;
    std::set<std::pair<const Source*, std::size_t>> columns_;
    /// The first is fixed once the second is.
    std::vector<std::pair<ExprPtr, ExprPtr>> equalities_;
};

/// Whether the expression reads a column of one of the sources.
[[nodiscard]] bool reads_any(const ExprPtr& expr, const std::vector<SourcePtr>& sources);

} // namespace rpgdb::binder
