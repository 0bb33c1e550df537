#include "dbms/compiler/facts.hpp"

#include <algorithm>

namespace rpgdb::compiler {

using image::Op;

Facts Facts::unreachable() {
    Facts facts;
    facts.reachable_ = false;
    return facts;
}

TermPtr Facts::apply(const TermPtr& term) const {
    if (term->kind == Term::Kind::tuple) {
        std::vector<TermPtr> words;
        for (const TermPtr& word : term->operands) {
            words.push_back(apply(word));
        }
        return tuple(std::move(words));
    }
    const auto fact = facts_.find(term->key);
    return narrowed(term, fact == facts_.end() ? term->range() : fact->second.range);
}

void Facts::learn(const TermPtr& term, const Range& range) {
    const auto earlier = facts_.find(term->key);
    const Range common = both(both(term->range(), range), earlier == facts_.end() ? range : earlier->second.range);
    if (common.empty()) {
        *this = unreachable();
    } else if (reachable_ && !term->key.empty() && !term->value()) {
        facts_[term->key] = {common, term->reads};
        // What is read through a NULL reference is NULL, so a value shows that the reference names a row.
        if (term->kind == Term::Kind::column && !common.contains(term->column->values[0])) {
            learn(term->operands[0], {1, max_number});
        }
    }
}

void Facts::learn_unequal(const TermPtr& term, const TermPtr& other) {
    if (const auto word = other->range().single()) {
        learn(term, apply(term)->range().without(*word));
    }
}

void Facts::share(const TermPtr& original, const TermPtr& copy) {
    if (original->key.empty() || copy->key.empty() || original->value() || copy->value()) {
        return;
    }
    // In a key, an operand follows a bracket or a comma, and ends with a comma.
    const std::string operand = original->key + ",";
    std::map<std::string, Fact> shared;
    for (const auto& [key, fact] : facts_) {
        std::string other = key;
        for (std::size_t at = 1; (at = other.find(operand, at)) != std::string::npos; ++at) {
            if (other[at - 1] == '(' || other[at - 1] == ',') {
                other.replace(at, original->key.size(), copy->key);
            }
        }
        shared.emplace(std::move(other), fact);
    }
    facts_.merge(shared);
}

void Facts::forget(Location changed) {
    std::erase_if(facts_, [&](const auto& fact) { return std::ranges::count(fact.second.reads, changed) > 0; });
}

void Facts::join(const Facts& other) {
    if (!reachable_) {
        *this = other;
    } else if (other.reachable_) {
        std::erase_if(facts_, [&](const auto& fact) { return !other.facts_.contains(fact.first); });
        for (auto& [key, fact] : facts_) {
            fact.range = either(fact.range, other.facts_.at(key).range);
        }
    }
}

bool Facts::widen(const Facts& after_turn) {
    const Facts before = *this;
    join(after_turn);
    bool changed = facts_.size() != before.facts_.size();
    for (auto& [key, fact] : facts_) {
        const Range& old = before.facts_.at(key).range;
        if (fact.range != old) {
            changed = true;
            // Stopping at 1 first keeps a reference from turning NULL.
            const int floor = fact.range.low >= 1 ? 1 : fact.range.low >= 0 ? 0 : -max_number;
            fact.range.low = old.has_numbers() && fact.range.low < old.low ? floor : fact.range.low;
            fact.range.high = old.has_numbers() && fact.range.high > old.high ? max_number : fact.range.high;
        }
    }
    return changed;
}

Facts::Split Facts::split(const TermPtr& condition) const {
    const std::vector<TermPtr>& operands = condition->operands;
    if (condition->kind == Term::Kind::bind) {
        return split(operands[2]);
    }
    if (condition->is(Op::is_zero)) {
        Split inner = split(operands[0]);
        return {std::move(inner.if_false), std::move(inner.if_true)};
    }
    Split sides{*this, *this};
    if (condition->kind == Term::Kind::choice) {
        const Split arms = split(operands[0]);
        const Split otherwise = arms.if_false.split(operands[2]);
        sides = arms.if_true.split(operands[1]);
        sides.if_true.join(otherwise.if_true);
        sides.if_false.join(otherwise.if_false);
    } else if (condition->is(Op::equal)) {
        for (const int i : {0, 1}) {
            sides.if_true.learn(operands[i], operands[1 - i]->range());
            sides.if_false.learn_unequal(operands[i], operands[1 - i]);
        }
        return sides;
    } else if (condition->is(Op::less) && !operands[0]->range().null && !operands[1]->range().null) {
        const Range& a = operands[0]->range();
        const Range& b = operands[1]->range();
        sides.if_true.learn(operands[0], {-max_number, b.high - 1});
        sides.if_true.learn(operands[1], {a.low + 1, max_number});
        sides.if_false.learn(operands[0], {b.low, max_number});
        sides.if_false.learn(operands[1], {-max_number, a.high});
        return sides;
    }
    sides.if_true.learn(condition, condition->range().without(0));
    sides.if_false.learn(condition, Range::only(0));
    return sides;
}

} // namespace rpgdb::compiler
