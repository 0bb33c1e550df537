// A subquery is a loop over one table that leaves a value.
#include "dbms/compiler/fields.hpp"
#include "dbms/compiler/lower.hpp"
#include "dbms/compiler/rows.hpp"
#include "grammar/diagnostic.hpp"

#include <algorithm>

namespace rpgdb::compiler {

using binder::Expr;
using image::Op;
using Aggregation = binder::Aggregate::Function;

namespace {

binder::Rows rows_of(const binder::Select& select) {
    const binder::Arm& arm = select.arms.at(0);
    if (!select.with.empty() || select.arms.size() > 1 || arm.from.size() != 1) {
        throw Error("a subquery in a rule reads one table", "follow references with dots, or nest another subquery");
    }
    if (arm.distinct || !arm.group_by.empty() || arm.having || select.offset || (arm.grouped && select.limit)) {
        throw Error("a subquery in a rule has no DISTINCT, GROUP BY, HAVING or OFFSET, and no LIMIT on an aggregate");
    }
    require_stored(arm.from[0]->table, arm.from[0]->span);
    return {arm.from[0], arm.where, select.order_by, select.limit};
}

/// A local that starts as `start` and is then only stored to, so that its range is that of all it is given.
class Result {
public:
    Result(Scope& scope, const TermPtr& start)
        : scope_(scope), ranges_(start->ranges), locals_(scope.new_locals(ranges_)) {
        give(start);
    }

    void give(const TermPtr& value) {
        scope_.store(locals_, value);
        for (std::size_t i = 0; i < ranges_.size(); ++i) {
            ranges_[i] = either(ranges_[i], value->ranges.at(i));
        }
    }

    /// Its word as it stands in the middle of the loop.
    [[nodiscard]] TermPtr so_far() const { return view(words_of(locals_)[0], {-max_number, max_number, true}); }

    [[nodiscard]] TermPtr value() const {
        std::vector<TermPtr> words = words_of(locals_);
        for (std::size_t i = 0; i < words.size(); ++i) {
            words[i] = view(words[i], ranges_[i]);
        }
        return tuple(std::move(words));
    }

private:
    [[nodiscard]] TermPtr view(const TermPtr& word, const Range& range) const {
        return local(word->instruction.operands[0], range, scope_.content.new_location(), false);
    }

    Scope& scope_;
    std::vector<Range> ranges_;
    TermPtr locals_;
};

/// Takes one row into an aggregate. There are `most` rows at most.
void accumulate(Scope& scope, const Expr& aggregate, Result& total, int most) {
    const auto [function, distinct] = std::get<binder::Aggregate>(aggregate.node);
    const bool is_extreme = function == Aggregation::min || function == Aggregation::max;
    if (distinct || (function != Aggregation::count && function != Aggregation::sum && !is_extreme)) {
        throw Error(aggregate.span, "a rule has the aggregates count, sum, min and max, without DISTINCT");
    }
    if (is_extreme && !aggregate.type.is_number() && !aggregate.type.is(catalog::Type::Kind::ref)) {
        throw Error(aggregate.span, "a rule takes the min and max of numbers and keys only");
    }
    Label next = scope.label();
    TermPtr value;
    if (!aggregate.operands.empty()) {
        value = scope.keep(lower(scope, *aggregate.operands[0]));
        scope.jump_if(is_null(value, aggregate.operands[0]->type), true, next);
        value = scope.facts.apply(value);
    }
    if (function == Aggregation::count) {
        total.give(operation({Op::add_small, {1}}, {total.so_far()}, {{1, std::max(most, 2)}}));
    } else if (scope.facts.is_reachable()) {
        Range range = value->range();
        if (function == Aggregation::sum) {
            range = {std::min(range.low, range.low * most), std::max(range.high, range.high * most)};
        }
        const Op op = function == Aggregation::sum ? Op::add : function == Aggregation::min ? Op::minimum : Op::maximum;
        const TermPtr combined = require_fit(operation({op}, {total.so_far(), value}, {range}), aggregate.span);
        total.give(choice(is_null(total.so_far(), aggregate.type), value, combined));
    }
    scope.place(next);
}

TermPtr lower_totals(Scope& scope, const binder::Rows& rows, const binder::ExprPtr& item) {
    std::vector<std::pair<const Expr*, Result>> totals;
    binder::walk(item, [&](const Expr& expr) {
        const auto* aggregate = expr.as<binder::Aggregate>();
        if (aggregate != nullptr) {
            const bool counts = aggregate->function == Aggregation::count;
            totals.emplace_back(&expr, Result(scope, constant(counts ? 0 : null_word(expr.type))));
        }
        return aggregate == nullptr && expr.as<binder::Subquery>() == nullptr;
    });
    each_match(scope, rows, During::reading, [&](int most) {
        for (auto& [aggregate, total] : totals) {
            accumulate(scope, *aggregate, total, most);
        }
    });
    for (const auto& [aggregate, total] : totals) {
        scope.totals[aggregate] = total.value();
    }
    return lower(scope, *item);
}

TermPtr lower_exists(Scope& scope, binder::Rows rows) {
    Label found = scope.label();
    rows.order_by.clear();
    each_row(scope, rows, During::reading, [&] { scope.jump(found); });
    return truth_of(scope, found);
}

TermPtr lower_membership(Scope& scope, const binder::Rows& rows, const binder::ExprPtr& item, const Expr& expr) {
    const catalog::Type type = common_type({expr.operands[0], item});
    const TermPtr sought = scope.keep(lower_as(scope, *expr.operands[0], type));
    Result found(scope, constant(0));
    Label done = scope.label();
    each_row(scope, rows, During::reading, [&] {
        const TermPtr same =
            scope.keep(compare(scope, ast::BinaryOp::equal, sought, lower_as(scope, *item, type), type));
        Label next = scope.label();
        scope.jump_if(same, false, next);
        found.give(same);
        scope.jump_if(equal(same, constant(1)), true, done);
        scope.place(next);
    });
    scope.place(done);
    return found.value();
}

TermPtr lower_single(Scope& scope, const binder::Rows& rows, const Expr& item) {
    Result result(scope, null_of(item.type));
    const bool may_be_several = !rows.limit || lower(scope, *rows.limit)->value() != 1;
    std::optional<Result> seen;
    if (may_be_several) {
        seen.emplace(scope, constant(0));
    }
    each_row(scope, rows, During::reading, [&] {
        if (seen) {
            const int fault = scope.fault_text("a subquery that stands for one value found several rows");
            const TermPtr count = operation({Op::add_small, {1}}, {seen->so_far()}, {{1, 2}});
            seen->give(operation({Op::check_range, {1, 1, fault}}, {count}, {{1, 1}}));
        }
        result.give(lower(scope, item));
    });
    return result.value();
}

} // namespace

TermPtr lower_subquery(Scope& scope, const binder::Subquery& subquery, const Expr& expr) {
    const binder::Rows rows = rows_of(*subquery.select);
    const binder::Arm& arm = subquery.select->arms[0];
    if (arm.grouped && subquery.use != ast::SubqueryUse::value) {
        throw Error("an aggregate always gives one row", "compare with it: (SELECT count(*) FROM ...) > 0");
    }
    return compute(scope, [&] {
        switch (subquery.use) {
        case ast::SubqueryUse::exists: return lower_exists(scope, rows);
        case ast::SubqueryUse::in: return lower_membership(scope, rows, arm.items.at(0), expr);
        default:
            return arm.grouped ? lower_totals(scope, rows, arm.items.at(0))
                               : lower_single(scope, rows, *arm.items.at(0));
        }
    });
}

} // namespace rpgdb::compiler
