#include "dbms/binder/expression.hpp"

#include <algorithm>

namespace rpgdb::binder {

ExprPtr make(Expr::Node node, catalog::Type type, const Span& span, std::vector<ExprPtr> operands) {
    return std::make_shared<const Expr>(Expr{std::move(node), std::move(operands), std::move(type), span});
}

ExprPtr column_of(const Source& source, std::size_t column, const Span& span) {
    return make(ColumnOf{&source, column}, source.columns[column].domain.type, span);
}

bool same(const Expr& a, const Expr& b) {
    return a.node == b.node && a.type == b.type &&
           std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(), b.operands.end(),
                      [](const ExprPtr& x, const ExprPtr& y) { return same(*x, *y); });
}

void walk(const ExprPtr& expr, const Visitor& visit) {
    if (!expr || !visit(*expr)) {
        return;
    }
    for (const ExprPtr& operand : expr->operands) {
        walk(operand, visit);
    }
    if (const auto* subquery = expr->as<Subquery>()) {
        walk(*subquery->select, visit);
    }
}

void walk(const Select& select, const Visitor& visit) {
    const auto walk_all = [&](const std::vector<ExprPtr>& exprs) {
        for (const ExprPtr& expr : exprs) {
            walk(expr, visit);
        }
    };
    for (const auto& common : select.with) {
        walk(*common->select, visit);
    }
    for (const Arm& arm : select.arms) {
        for (const SourcePtr& source : arm.from) {
            if (source->select) {
                walk(*source->select, visit);
            }
            walk_all(source->arguments);
            walk(source->on, visit);
        }
        walk_all(arm.items);
        walk_all({arm.where, arm.having});
        walk_all(arm.group_by);
        std::for_each(arm.values.begin(), arm.values.end(), walk_all);
    }
    for (const OrderTerm& term : select.order_by) {
        walk(term.expr, visit);
    }
    walk_all({select.limit, select.offset});
}

const Expr* find_aggregate(const Expr& expr) {
    if (expr.as<Aggregate>() != nullptr) {
        return &expr;
    }
    for (const ExprPtr& operand : expr.operands) {
        if (const Expr* found = find_aggregate(*operand)) {
            return found;
        }
    }
    return nullptr;
}

std::vector<ExprPtr> conjuncts(const ExprPtr& condition) {
    if (!condition) {
        return {};
    }
    if (condition->node != Expr::Node(ast::BinaryOp::logical_and)) {
        return {condition};
    }
    std::vector<ExprPtr> terms = conjuncts(condition->operands[0]);
    for (ExprPtr& term : conjuncts(condition->operands[1])) {
        terms.push_back(std::move(term));
    }
    return terms;
}

} // namespace rpgdb::binder
