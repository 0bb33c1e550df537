#include "dbms/query/planner.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::query {
namespace {

using binder::Expr;
using binder::ExprPtr;

std::optional<storage::CellField> coordinate_of(const Expr& expr, const binder::Source& cells) {
    const auto* column = expr.as<binder::ColumnOf>();
    const bool found =
        column != nullptr && column->source == &cells && is_coordinate(static_cast<storage::CellField>(column->column));
    return found ? std::optional(static_cast<storage::CellField>(column->column)) : std::nullopt;
}

std::optional<double> constant_number(const Expr& expr) {
    const auto* literal = expr.as<binder::Literal>();
    if (literal == nullptr || storage::is_null(literal->value) || !expr.type.is_number()) {
        return std::nullopt;
    }
    const auto* integer = std::get_if<std::int64_t>(&literal->value);
    return integer != nullptr ? static_cast<double>(*integer) : std::get<double>(literal->value);
}

ast::BinaryOp mirrored(ast::BinaryOp op) {
    using enum ast::BinaryOp;
    return op == less            ? greater
           : op == greater       ? less
           : op == less_equal    ? greater_equal
           : op == greater_equal ? less_equal
                                 : op;
}

/// Whether the window can take the condition's place.
bool absorb(Window& window, const Expr& condition, const binder::Source& cells) {
    using enum ast::BinaryOp;
    const auto& sides = condition.operands;
    if (condition.as<ast::Between>() != nullptr) {
        const auto field = coordinate_of(*sides[0], cells);
        const auto low = constant_number(*sides[1]);
        const auto high = constant_number(*sides[2]);
        if (field && low && high) {
            window.narrow(*field, greater_equal, *low);
            window.narrow(*field, less_equal, *high);
        }
        return field && low && high;
    }
    const auto* op = condition.as<ast::BinaryOp>();
    for (std::size_t side = 0; side < 2 && op != nullptr && (*op == equal || mirrored(*op) != *op); ++side) {
        const auto field = coordinate_of(*sides[side], cells);
        if (const auto bound = constant_number(*sides[1 - side]); field && bound) {
            window.narrow(*field, side == 0 ? *op : mirrored(*op), *bound);
            return true;
        }
    }
    return false;
}

/// group_concat lists each cell, and so does OVER unless the cells are grouped first.
bool can_be_weighted(const Expr& expr, bool grouped) {
    const auto* aggregate = expr.as<binder::Aggregate>();
    return (aggregate == nullptr || aggregate->function != binder::Aggregate::Function::group_concat) &&
           (grouped || expr.as<ast::Over>() == nullptr) &&
           std::all_of(expr.operands.begin(), expr.operands.end(),
                       [&](const ExprPtr& each) { return can_be_weighted(*each, grouped); });
}

} // namespace

std::optional<CountedCells> plan_counts(const binder::Source& cells, const ExprPtr& where,
                                        const std::vector<ExprPtr>& results) {
    CountedCells plan{&cells};
    for (const ExprPtr& condition : binder::conjuncts(where)) {
        if (!absorb(plan.window, *condition, cells)) {
            plan.conditions.push_back(condition);
        }
    }
    bool reads_others = false;
    for (const auto* exprs : {&std::as_const(plan.conditions), &results}) {
        for (const ExprPtr& expr : *exprs) {
            binder::walk(expr, [&](const Expr& each) {
                if (const auto* column = each.as<binder::ColumnOf>(); column != nullptr && column->source == &cells) {
                    plan.fields.add(static_cast<storage::CellField>(column->column));
                } else {
                    reads_others = reads_others || column != nullptr;
                }
                return true;
            });
        }
    }

    using enum storage::CellField;
    const Fields fields = plan.fields;
    const bool tells_zones = fields.has(zone) || fields.has(wx) || fields.has(wy);
    // A coordinate that is compared with another table's is better served by a scan of just that place.
    if ((fields.across() && fields.along() && tells_zones) || ((fields.across() || fields.along()) && reads_others)) {
        return std::nullopt;
    }
    return plan;
}

std::optional<CountedCells> plan_counts(const binder::Arm& arm, const std::vector<binder::OrderTerm>& order_by) {
    const auto cells = std::find_if(arm.from.begin(), arm.from.end(), [](const binder::SourcePtr& source) {
        return source->table != nullptr && source->table->form == catalog::Table::Form::cells &&
               source->join == ast::Join::inner;
    });
    if ((!arm.grouped && !arm.distinct) || cells == arm.from.end()) {
        return std::nullopt;
    }
    std::vector<ExprPtr> results = arm.items;
    results.insert(results.end(), arm.group_by.begin(), arm.group_by.end());
    for (const binder::OrderTerm& term : order_by) {
        results.push_back(term.expr);
    }
    results.push_back(arm.having);
    for (const binder::SourcePtr& source : arm.from) {
        if (source->join > ast::Join::left) {
            return std::nullopt;
        }
        results.push_back(source->on);
        results.insert(results.end(), source->arguments.begin(), source->arguments.end());
    }
    std::erase(results, nullptr);
    const bool weighable = std::all_of(results.begin(), results.end(),
                                       [&](const ExprPtr& each) { return can_be_weighted(*each, arm.grouped); });
    return weighable ? plan_counts(**cells, arm.where, results) : std::nullopt;
}

} // namespace rpgdb::query
