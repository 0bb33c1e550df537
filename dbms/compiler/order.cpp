// ORDER BY and LIMIT. Rules sort a handful of rows, so each turn just looks for the best one that is left.
#include "dbms/compiler/fields.hpp"
#include "dbms/compiler/lower.hpp"
#include "dbms/compiler/rows.hpp"
#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

namespace rpgdb::compiler {

using image::Op;

namespace {

/// Any word, so that nothing is concluded from a sort key.
constexpr Range any_word{-max_number, max_number, true};

/// A row and its sort keys: the words of one value, the row first.
class Sorter {
public:
    Sorter(Scope& scope, const binder::Rows& rows) : scope_(scope), rows_(rows) {
        require_stored(rows.source->table, rows.source->span);
        for (const binder::OrderTerm& term : rows.order_by) {
            if (moves_nulls(term)) {
                descending_.push_back(term.nulls_first.value_or(false));
            }
            descending_.push_back(term.descending);
        }
        std::vector ranges(descending_.size() + 1, any_word);
        ranges[0] = either(scope.content.any_row(*rows.source->table), Range::only(0));
        best_ = scope.new_locals(ranges);
        candidate_ = scope.new_locals(ranges);
    }

    void only_first(const Body& body) {
        scope_.store(best_->operands[0], constant(0));
        each_match(scope_, rows_, During::reading, [&](int) {
            scope_.store(candidate_, entry());
            consider([] {});
        });
        Label end = scope_.label();
        visit_best(end, body);
        scope_.place(end);
    }

    void in_order(const Body& body) {
        const TermPtr count = scope_.new_locals({{0, max_number}});
        const TermPtr best_at = scope_.new_locals({{0, max_number}});
        scope_.store(count, constant(0));
        std::vector<image::Operand> arrays;
        each_match(scope_, rows_, During::reading, [&](int most) {
            scope_.store(candidate_, entry());
            scope_.store(count, operation({Op::add_small, {1}}, {count}, {count->range()}));
            arrays.clear();
            for (const TermPtr& word : candidate_->operands) {
                arrays.push_back(scope_.reserve_words(most + 1));
                store_at(arrays.back(), count, word);
            }
        });
        if (arrays.empty()) {
            return;
        }
        Label end = scope_.label();
        scope_.repeat([&](image::Symbol top) {
            scope_.store(best_->operands[0], constant(0));
            each_number(scope_, constant(1), count, [&](const TermPtr& at) {
                for (std::size_t i = 0; i < arrays.size(); ++i) {
                    scope_.store(candidate_->operands[i], operation({Op::get_word, {arrays[i]}}, {at}, {any_word}));
                }
                consider([&] { scope_.store(best_at, at); });
            });
            visit_best(end, body, [&] { store_at(arrays[0], best_at, constant(0)); });
            scope_.code.emit(Op::jump, top);
        });
        scope_.facts = Facts::unreachable();
        scope_.place(end);
    }

private:
    /// NULL is the lowest word, so it comes first going up and last going down, as in SQL.
    static bool moves_nulls(const binder::OrderTerm& term) { return term.nulls_first == term.descending; }

    void store_at(image::Operand array, const TermPtr& at, const TermPtr& value) {
        scope_.push(value);
        scope_.push(at);
        scope_.code.emit(Op::set_word, array);
    }

    TermPtr entry() {
        std::vector<TermPtr> words{scope_.rows.at(rows_.source.get())};
        for (const binder::OrderTerm& term : rows_.order_by) {
            const catalog::Type& type = term.expr->type;
            TermPtr key =
                type.is(catalog::Type::Kind::text) ? lower_rank(scope_, *term.expr) : lower(scope_, *term.expr);
            if (key->ranges.size() > 1) {
                throw Error(term.expr->span, fmt::format("a rule cannot sort by {}", describe(type)));
            }
            key = moves_nulls(term) || !key->pure ? scope_.keep(key) : key;
            if (moves_nulls(term)) {
                words.push_back(is_null(key, type));
            }
            words.push_back(key);
        }
        return tuple(std::move(words));
    }

    /// Makes the candidate the best, if it is a row and comes before the best. So the earlier row wins a tie.
    void consider(const Body& also) {
        TermPtr before = constant(0);
        for (std::size_t i = descending_.size(); i > 0; --i) {
            const TermPtr& mine = candidate_->operands[i];
            const TermPtr& theirs = best_->operands[i];
            const TermPtr better = descending_[i - 1] ? less(theirs, mine) : less(mine, theirs);
            before = i == descending_.size() ? better : choice(equal(mine, theirs), before, better);
        }
        const Facts known = scope_.facts;
        Label worse = scope_.label();
        scope_.jump_if(all_of(candidate_->operands[0], any_of(is_zero(best_->operands[0]), before)), false, worse);
        scope_.store(best_, candidate_);
        also();
        scope_.place(worse);
        scope_.facts = known;
    }

    void visit_best(Label& none, const Body& body, const Body& take = {}) {
        const TermPtr& best = best_->operands[0];
        scope_.push(best);
        scope_.code.emit(Op::jump_unless, none.symbol);
        none.facts.join(scope_.facts);
        if (take) {
            take();
        }
        scope_.rows[rows_.source.get()] =
            local(best->instruction.operands[0], best->range().without(0), scope_.content.new_location(), false);
        Label next = scope_.label();
        for (const binder::ExprPtr& test : binder::conjuncts(rows_.where)) {
            const int rolls = scope_.rolls;
            const TermPtr holds = scope_.facts.is_reachable() ? lower_condition(scope_, *test) : nullptr;
            if (holds && rolls == scope_.rolls) {
                scope_.jump_if(holds, false, next);
            }
        }
        if (scope_.facts.is_reachable()) {
            body();
        }
        scope_.place(next);
        scope_.rows.erase(rows_.source.get());
    }

    Scope& scope_;
    const binder::Rows& rows_;
    std::vector<bool> descending_;
    TermPtr best_;
    TermPtr candidate_;
};

} // namespace

void each_row(Scope& scope, const binder::Rows& rows, During during, const Body& body) {
    const TermPtr limit = rows.limit ? lower_number(scope, *rows.limit, "a LIMIT", 0) : nullptr;
    const bool only_one = limit && limit->value() == 1;
    Label end = scope.label();
    TermPtr left;
    if (limit && !only_one) {
        left = scope.new_locals({{0, max_number}}, true);
        scope.assign(left, limit);
        scope.jump_if(scope.facts.apply(left), false, end);
    }
    const Body counted = [&] {
        body();
        if (only_one) {
            scope.jump(end);
        } else if (left && scope.facts.is_reachable()) {
            scope.store(left, operation({Op::add_small, {-1}}, {left}, {left->range()}));
            scope.jump_if(left, false, end);
        }
    };
    if (scope.facts.is_reachable()) {
        if (rows.order_by.empty()) {
            each_match(scope, rows, during, [&](int) { counted(); });
        } else if (only_one) {
            Sorter(scope, rows).only_first(body);
        } else {
            Sorter(scope, rows).in_order(counted);
        }
    }
    scope.place(end);
}

} // namespace rpgdb::compiler
