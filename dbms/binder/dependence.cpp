#include "dbms/binder/dependence.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::binder {
namespace {

bool is_among(const Source* source, const std::vector<SourcePtr>& sources) {
    return std::any_of(sources.begin(), sources.end(), [&](const SourcePtr& each) { return each.get() == source; });
}

} // namespace

bool reads_any(const ExprPtr& expr, const std::vector<SourcePtr>& sources) {
    bool found = false;
    walk(expr, [&](const Expr& each) {
        found = found || (each.as<ColumnOf>() != nullptr && is_among(each.as<ColumnOf>()->source, sources));
        return !found;
    });
    return found;
}

Dependence::Dependence(const Arm& arm) : arm_(arm) {
    const bool keeps_left = std::none_of(arm.from.begin(), arm.from.end(),
                                         [](const SourcePtr& source) { return source->join > ast::Join::left; });
    // The ON of a left join says nothing of the tables before it.
    const auto note = [&](const ExprPtr& condition, const std::vector<SourcePtr>& about) {
        for (const ExprPtr& term : keeps_left ? conjuncts(condition) : std::vector<ExprPtr>()) {
            for (std::size_t side = 0; side < 2 && term->node == Expr::Node(ast::BinaryOp::equal); ++side) {
                if (reads_any(term->operands[side], about)) {
                    equalities_.emplace_back(term->operands[side], term->operands[1 - side]);
                }
            }
        }
    };
    note(arm.where, arm.from);
    for (const SourcePtr& source : arm.from) {
        note(source->on, source->join == ast::Join::left ? std::vector{source} : arm.from);
    }
    settle();
}

bool Dependence::fix_columns(const Expr& expr) {
    if (const auto* column = expr.as<ColumnOf>()) {
        return columns_.emplace(column->source, column->column).second;
    }
    bool changed = false;
    if (expr.as<Call>() != nullptr && expr.as<Call>()->function == Builtin::cell) {
        for (const ExprPtr& part : expr.operands) {
            changed = fix_columns(*part) || changed;
        }
    }
    return changed;
}

void Dependence::fix(const ExprPtr& expr) {
    exprs_.push_back(expr);
    fix_columns(*expr);
    settle();
}

void Dependence::fix(const Source& source) {
    sources_.insert(&source);
    settle();
}

void Dependence::settle() {
    for (bool changed = true; std::exchange(changed, false);) {
        for (const auto& [target, value] : equalities_) {
            changed = (loose_column(*value) == nullptr && fix_columns(*target)) || changed;
        }
        for (const SourcePtr& source : arm_.from) {
            const catalog::Table* table = source->table;
            if (table != nullptr && (table->single_row || !table->key.empty()) &&
                std::all_of(table->key.begin(), table->key.end(), [&](std::size_t part) {
                    return columns_.contains({source.get(), part});
                })) {
                changed = sources_.insert(source.get()).second || changed;
            }
        }
    }
}

const Expr* Dependence::loose_column(const Expr& expr) const {
    const auto is_given = [&](const Expr& each) {
        return std::any_of(exprs_.begin(), exprs_.end(), [&](const ExprPtr& fixed) { return same(*fixed, each); });
    };
    const auto is_loose = [&](const Expr& each) {
        const auto* column = each.as<ColumnOf>();
        return column != nullptr && is_among(column->source, arm_.from) && !is_fixed(*column->source) &&
               !columns_.contains({column->source, column->column});
    };
    if (expr.as<Aggregate>() != nullptr || is_given(expr)) {
        return nullptr;
    }
    const Expr* loose = is_loose(expr) ? &expr : nullptr;
    for (const ExprPtr& operand : expr.operands) {
        loose = loose != nullptr ? loose : loose_column(*operand);
    }
    if (const auto* subquery = expr.as<Subquery>()) { // Its aggregates are its own, so they hide nothing.
        walk(*subquery->select, [&](const Expr& each) {
            loose = loose == nullptr && is_loose(each) ? &each : loose;
            return loose == nullptr && !is_given(each);
        });
    }
    return loose;
}

} // namespace rpgdb::binder
