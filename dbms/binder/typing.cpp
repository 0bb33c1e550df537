#include "dbms/binder/typing.hpp"

#include "dbms/binder/names.hpp"
#include "dbms/binder/operators.hpp"
#include "dbms/catalog/values.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::binder {
namespace {

using Kind = catalog::Type::Kind;

/// Keys, dice and cells are spelled as text, so a quoted text may stand for one.
bool is_spelled(const catalog::Type& type) {
    return type.is(Kind::ref) || type.is(Kind::dice) || type.is(Kind::cell);
}

bool is_textual(const catalog::Type& type) {
    return type.is(Kind::text) || is_spelled(type);
}

/// Whether every bare word among the expressions can be of the type.
bool words_suit(const Scope& scope, const Syntax& exprs, const catalog::Type& type) {
    return std::all_of(exprs.begin(), exprs.end(), [&](const ast::Expr* expr) {
        const auto* word = std::get_if<ast::Name>(&expr->node);
        if (word == nullptr) {
            return words_suit(scope, alternatives_of(*expr), type);
        }
        const auto types = types_named(scope, *word);
        return std::count(types.begin(), types.end(), type) > 0 || scope.catalog().has_key(type.table, word->text);
    });
}

bool has_foreign_text(const Scope& scope, const Syntax& exprs, const catalog::Type& type) {
    return std::any_of(exprs.begin(), exprs.end(), [&](const ast::Expr* expr) {
        const auto* words = std::get_if<ast::Text>(&expr->node);
        return words != nullptr && !scope.catalog().has_key(type.table, text::lower(words->value));
    });
}

/// The type that the expressions' bare words and texts should take: that of a key, dice or a cell among them.
catalog::Type anchor(const Scope& scope, const Syntax& exprs) {
    std::vector<catalog::Type> candidates;
    for (const ast::Expr* expr : exprs) {
        if (const auto* word = std::get_if<ast::Name>(&expr->node)) {
            const auto types = types_named(scope, *word);
            candidates.insert(candidates.end(), types.begin(), types.end());
        } else if (const Syntax inner = alternatives_of(*expr); !inner.empty()) {
            const catalog::Type type = anchor(scope, inner);
            candidates.push_back(type.is(Kind::ref) && has_foreign_text(scope, inner, type) ? catalog::Type{Kind::text}
                                                                                            : type);
        } else if (!std::holds_alternative<ast::Text>(expr->node) &&
                   !std::holds_alternative<ast::Integer>(expr->node)) {
            ExprPtr bound = bind(scope, *expr);
            candidates.push_back(bound->type);
            scope.context.peeked[expr] = std::move(bound);
        }
    }
    const bool has_text = std::count(candidates.begin(), candidates.end(), catalog::Type{Kind::text}) > 0;
    std::erase_if(candidates, [](const catalog::Type& type) { return !is_spelled(type); });
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    if (candidates.size() > 1) {
        for (const catalog::Type& type : candidates) {
            if (words_suit(scope, exprs, type)) {
                return type;
            }
        }
    }
    return !candidates.empty() ? candidates.front() : catalog::Type{has_text ? Kind::text : Kind::null};
}

std::vector<ExprPtr> bind_each(const Scope& scope, const Syntax& exprs, const Expected& expected) {
    std::vector<ExprPtr> bound;
    for (const ast::Expr* expr : exprs) {
        bound.push_back(bind(scope, *expr, expected));
    }
    return bound;
}

std::string advice(const catalog::Type& found, const catalog::Type& wanted) {
    if (found.is(Kind::dice) && wanted.is_number()) {
        return "use avg_roll(), min_roll() or max_roll(), or roll() in a rule";
    }
    if (found.is(Kind::ref) && wanted.is_number()) {
        return wanted.is(Kind::boolean) ? "did you mean IS NOT NULL?" : "add a dot and a column's name";
    }
    return found.is(Kind::text) != wanted.is(Kind::text) && (found.is_number() || wanted.is_number())
               ? "CAST changes one into the other"
               : "";
}

} // namespace

ExprPtr literal_as(storage::Value value, const catalog::Type& type, const Span& span) {
    try {
        catalog::conform({type}, value);
    } catch (const Error& error) {
        throw error.at(span);
    }
    return make(Literal{std::move(value)}, type, span);
}

ExprPtr convert(const Scope& scope, const ExprPtr& expr, const catalog::Type& type) {
    const catalog::Type& found = expr->type;
    if (found == type || found.is(Kind::null) || (found.is_number() && type.is_number())) {
        return expr;
    }
    if (ExprPtr cell = type.is(Kind::cell) && found.is(Kind::ref) ? cell_of_row(scope, expr) : nullptr) {
        return cell;
    }
    if ((type.is(Kind::text) && !found.is(Kind::png)) || (is_spelled(type) && found.is(Kind::text)) ||
        (type.is(Kind::dice) && found.is(Kind::integer))) {
        return make(Cast{}, type, expr->span, {expr});
    }
    throw Error(expr->span, fmt::format("this is {}, where {} is needed", describe(found), describe(type)),
                advice(found, type));
}

ExprPtr bind_as(const Scope& scope, const ast::Expr& expr, const catalog::Type& type) {
    return convert(scope, bind(scope, expr, {type}), type);
}

ExprPtr bind_condition(const Scope& scope, const ast::Expr& expr) {
    return bind_as(scope, expr, {Kind::boolean});
}

void require_storable(const catalog::Type& type, const Span& span, const catalog::Column& column) {
    const catalog::Type& wanted = column.domain.type;
    const bool storable = type == wanted || type.is(Kind::null) || (type.is_number() && wanted.is_number()) ||
                          (wanted.is(Kind::text) && !type.is(Kind::png) && !type.is(Kind::boolean)) ||
                          (is_spelled(wanted) && type.is(Kind::text)) ||
                          (wanted.is(Kind::dice) && type.is(Kind::integer));
    if (!storable) {
        const bool both_keys = type.is(Kind::ref) && wanted.is(Kind::ref);
        throw Error(span, fmt::format("this is {}, and '{}' holds {}", describe(type), column.name, describe(wanted)),
                    both_keys              ? "to use the same name, write CAST(... AS TEXT)"
                    : wanted.is(Kind::ref) ? "a key is a name, such as brass_key"
                                           : advice(type, wanted));
    }
}

void require_comparable(const Expr& left, const catalog::Type& right, const Span& where, Comparison comparison) {
    const catalog::Type& type = left.type;
    const bool alike = type == right || type.is(Kind::null) || right.is(Kind::null) ||
                       (type.is_number() && right.is_number()) ||
                       (is_textual(type) && is_textual(right) && (type.is(Kind::text) || right.is(Kind::text)));
    if (!alike) {
        throw Error(where, fmt::format("cannot compare {} with {}", describe(type), describe(right)),
                    type.is(Kind::ref) && right.is(Kind::ref) ? "to compare their names, CAST one AS TEXT"
                    : type.is_number()                        ? advice(right, {Kind::integer})
                                                              : advice(type, right));
    }
    if (comparison == Comparison::order && (type.is(Kind::dice) || right.is(Kind::dice))) {
        throw Error(where, "dice are not greater or less", advice({Kind::dice}, {Kind::integer}));
    }
    if (comparison == Comparison::order && (type.is(Kind::cell) || right.is(Kind::cell))) {
        throw Error(where, "cells are not greater or less", "compare their .x, .y, .wx or .wy");
    }
}

std::vector<ExprPtr> bind_compared(const Scope& scope, const Syntax& operands, Comparison comparison) {
    const auto keys = comparison == Comparison::order ? Expected::Keys::or_text : Expected::Keys::checked;
    std::vector<ExprPtr> bound = bind_each(scope, operands, {anchor(scope, operands), keys});
    const auto is_plain_dice = [](const ExprPtr& each) {
        return each->as<Literal>() != nullptr && each->type.is(Kind::dice);
    };
    const auto is_number = [](const auto& each) { return std::holds_alternative<ast::Integer>(each->node); };
    if (std::ranges::all_of(bound, is_plain_dice) && std::ranges::any_of(operands, is_number)) {
        throw Error(operands.front()->span.through(operands.back()->span),
                    "this compares the dice, and not what they show", "in a rule, write roll(...)");
    }
    for (std::size_t i = 1; i < bound.size(); ++i) {
        require_comparable(*bound.front(), bound[i]->type, operands.front()->span.through(operands[i]->span),
                           comparison);
    }
    return bound;
}

catalog::Type common_type(const catalog::Type& first, const catalog::Type& second, const Span& where) {
    if (first == second || second.is(Kind::null) || first.is(Kind::null)) {
        return first.is(Kind::null) ? second : first;
    }
    if (first.is_number() && second.is_number()) {
        return {std::max(first.kind, second.kind)};
    }
    if (is_textual(first) && is_textual(second)) {
        return {Kind::text};
    }
    throw Error(where, fmt::format("this is {}, but what it goes with is {}", describe(second), describe(first)),
                advice(second, first));
}

std::pair<std::vector<ExprPtr>, catalog::Type> bind_alternatives(const Scope& scope, const Syntax& alternatives,
                                                                 const Expected& expected) {
    const std::vector<ExprPtr> bound = bind_each(
        scope, alternatives,
        is_spelled(expected.type) ? expected : Expected{anchor(scope, alternatives), Expected::Keys::or_text});
    catalog::Type type;
    for (const ExprPtr& each : bound) {
        type = common_type(type, each->type, each->span);
    }
    return {bound, type};
}

Syntax alternatives_of(const ast::Expr& expr) {
    Syntax found;
    if (const auto* form = std::get_if<ast::Case>(&expr.node)) {
        for (std::size_t i = form->has_subject ? 2 : 1; i < expr.operands.size(); i += 2) {
            found.push_back(expr.operands[i].get());
        }
        if (form->has_else) {
            found.push_back(expr.operands.back().get());
        }
    } else if (const auto* call = std::get_if<ast::Call>(&expr.node)) {
        const std::string& name = call->function.text;
        if (name == "coalesce" || name == "ifnull" || name == "iif") {
            for (std::size_t i = name == "iif" ? 1 : 0; i < expr.operands.size(); ++i) {
                found.push_back(expr.operands[i].get());
            }
        }
    }
    return found;
}

} // namespace rpgdb::binder
