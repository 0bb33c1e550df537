// Conditions. Where no operand can be NULL, the third value costs nothing.
#include "dbms/compiler/lower.hpp"

#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

namespace rpgdb::compiler {

using ast::BinaryOp;
using binder::Expr;
using TypeKind = catalog::Type::Kind;

namespace {

using Lazy = std::function<TermPtr()>;

TermPtr unknown() {
    return constant(image::null_number);
}

/// Equal words, so NULL is equal to NULL.
TermPtr identical(Scope& scope, const TermPtr& a, const TermPtr& b) {
    if (a->ranges.size() == 1) {
        return equal(a, b);
    }
    return scope.with(a, [&](const TermPtr& left) {
        return scope.with(b, [&](const TermPtr& right) {
            const std::vector<TermPtr> these = words_of(left);
            const std::vector<TermPtr> those = words_of(right);
            TermPtr same = constant(1);
            for (std::size_t i = 0; i < these.size(); ++i) {
                same = all_of(same, equal(these[i], those.at(i)));
            }
            return same;
        });
    });
}

TermPtr compare_words(Scope& scope, BinaryOp op, const TermPtr& a, const TermPtr& b) {
    switch (op) {
    case BinaryOp::less: return less(a, b);
    case BinaryOp::greater: return less(b, a);
    case BinaryOp::less_equal: return is_zero(less(b, a));
    case BinaryOp::greater_equal: return is_zero(less(a, b));
    case BinaryOp::equal:
    case BinaryOp::is: return identical(scope, a, b);
    default: return is_zero(identical(scope, a, b));
    }
}

/// Whether `a = b` is true. One side that cannot be NULL makes a test for NULL needless.
TermPtr surely_equal(Scope& scope, const TermPtr& a, const TermPtr& b, const catalog::Type& type) {
    return may_be_null(a, type) && may_be_null(b, type) ? is_true(compare(scope, BinaryOp::equal, a, b, type))
                                                        : identical(scope, a, b);
}

/// AND is settled by a 0, and OR by a 1.
TermPtr connect(Scope& scope, int settling, const TermPtr& a, const Lazy& b) {
    const Lazy settled = [&] { return constant(settling); };
    if (!a->range().null) {
        return settling == 0 ? scope.choose(a, b, settled) : scope.choose(a, settled, b);
    }
    return scope.with(a, [&](const TermPtr& left) {
        return scope.choose(equal(left, constant(settling)), settled, [&] {
            return scope.with(b(), [&](const TermPtr& right) {
                return choice(equal(right, constant(settling)), settled(),
                              choice(equal(left, unknown()), unknown(), right));
            });
        });
    });
}

/// Joins the tests first..last by OR, as a balanced tree, since a list may be long.
TermPtr any_true(Scope& scope, std::size_t first, std::size_t last, const std::function<TermPtr(std::size_t)>& test) {
    if (first >= last) {
        return first == last ? test(first) : constant(0);
    }
    const std::size_t middle = (first + last) / 2;
    return connect(scope, 1, any_true(scope, first, middle, test),
                   [&] { return any_true(scope, middle + 1, last, test); });
}

/// `test` compares the value sought with one item.
TermPtr search_list(Scope& scope, const Expr& expr,
                    const std::function<TermPtr(const TermPtr&, const TermPtr&, const catalog::Type&)>& test) {
    const catalog::Type type = common_type(expr.operands);
    return scope.with(lower_as(scope, *expr.operands[0], type), [&](const TermPtr& sought) {
        return any_true(scope, 1, expr.operands.size() - 1, [&](std::size_t i) {
            return test(scope.facts.apply(sought), lower_as(scope, *expr.operands[i], type), type);
        });
    });
}

void require_order(const catalog::Type& type) {
    if (!type.is_number() && !type.is(TypeKind::ref) && !type.is(TypeKind::null)) {
        throw Error(
            fmt::format("a rule can tell whether {} equals another, but not which comes first", describe(type)));
    }
}

/// The arms of a CASE from operand `at` on. `test` says whether a WHEN is met.
TermPtr lower_arms(Scope& scope, const Expr& expr, std::size_t at, const std::function<TermPtr(const Expr&)>& test) {
    constexpr std::size_t most_operands = 512;
    const std::vector<binder::ExprPtr>& operands = expr.operands;
    if (operands.size() > most_operands) {
        throw Error("this CASE is too long for a rule", "keep its answers in a table");
    }
    if (at + 1 >= operands.size()) {
        return at < operands.size() ? lower_as(scope, *operands[at], expr.type) : null_of(expr.type);
    }
    return scope.choose(
        test(*operands[at]), [&] { return lower_as(scope, *operands[at + 1], expr.type); },
        [&] { return lower_arms(scope, expr, at + 2, test); });
}

} // namespace

catalog::Type common_type(const std::vector<binder::ExprPtr>& operands) {
    catalog::Type common;
    for (const binder::ExprPtr& operand : operands) {
        const catalog::Type& type = operand->type;
        const bool widens = common.is(TypeKind::null) || (common.is(TypeKind::boolean) && type.is_number()) ||
                            (common.is(TypeKind::ref) && type.is(TypeKind::text)) || type.is(TypeKind::dice);
        common = widens ? type : common;
    }
    return common;
}

TermPtr compare(Scope& scope, BinaryOp op, const TermPtr& a, const TermPtr& b, const catalog::Type& type) {
    if (op == BinaryOp::is || op == BinaryOp::is_not) {
        const bool against_null = b->range().single() == null_word(type) && b->pure;
        const TermPtr same = against_null ? is_null(a, type) : identical(scope, a, b);
        return op == BinaryOp::is ? same : is_zero(same);
    }
    if (op != BinaryOp::equal && op != BinaryOp::unequal) {
        require_order(type);
    }
    if (!may_be_null(a, type) && !may_be_null(b, type)) {
        return compare_words(scope, op, a, b);
    }
    return scope.with(a, [&](const TermPtr& left) {
        return scope.with(b, [&](const TermPtr& right) {
            return scope.choose(any_of(is_null(left, type), is_null(right, type)), unknown, [&] {
                return compare_words(scope, op, scope.facts.apply(left), scope.facts.apply(right));
            });
        });
    });
}

TermPtr lower_comparison(Scope& scope, BinaryOp op, const Expr& expr) {
    const catalog::Type type = common_type(expr.operands);
    const TermPtr a = lower_as(scope, *expr.operands[0], type);
    return compare(scope, op, a, lower_as(scope, *expr.operands[1], type), type);
}

TermPtr lower_connective(Scope& scope, BinaryOp op, const Expr& expr) {
    return connect(scope, op == BinaryOp::logical_and ? 0 : 1, lower_as(scope, *expr.operands[0], {TypeKind::boolean}),
                   [&] { return lower_as(scope, *expr.operands[1], {TypeKind::boolean}); });
}

TermPtr lower_not(Scope& scope, const Expr& expr) {
    const TermPtr value = lower_as(scope, *expr.operands[0], {TypeKind::boolean});
    if (!value->range().null) {
        return is_zero(value);
    }
    return scope.with(value,
                      [](const TermPtr& kept) { return choice(equal(kept, unknown()), unknown(), is_zero(kept)); });
}

TermPtr lower_condition(Scope& scope, const Expr& expr) {
    const auto operand = [&](std::size_t i) { return lower_condition(scope, *expr.operands[i]); };
    const auto* op = expr.as<BinaryOp>();
    if (op != nullptr && (*op == BinaryOp::logical_and || *op == BinaryOp::logical_or)) {
        return connect(scope, *op == BinaryOp::logical_and ? 0 : 1, operand(0), [&] { return operand(1); });
    }
    if (op != nullptr && *op == BinaryOp::equal) {
        const catalog::Type type = common_type(expr.operands);
        const TermPtr a = lower_as(scope, *expr.operands[0], type);
        return surely_equal(scope, a, lower_as(scope, *expr.operands[1], type), type);
    }
    if (expr.as<ast::InList>() != nullptr) {
        return search_list(scope, expr, [&](const TermPtr& a, const TermPtr& b, const catalog::Type& type) {
            return surely_equal(scope, a, b, type);
        });
    }
    return is_true(lower_as(scope, expr, {TypeKind::boolean}));
}

TermPtr lower_case(Scope& scope, const ast::Case& form, const Expr& expr) {
    if (!form.has_subject) {
        return lower_arms(scope, expr, 0, [&](const Expr& when) { return lower_condition(scope, when); });
    }
    std::vector<binder::ExprPtr> compared{expr.operands[0]};
    for (std::size_t i = 1; i + 1 < expr.operands.size(); i += 2) {
        compared.push_back(expr.operands[i]);
    }
    const catalog::Type type = common_type(compared);
    return scope.with(lower_as(scope, *expr.operands[0], type), [&](const TermPtr& subject) {
        return lower_arms(scope, expr, 1, [&](const Expr& when) {
            return surely_equal(scope, scope.facts.apply(subject), lower_as(scope, when, type), type);
        });
    });
}

TermPtr lower_between(Scope& scope, const Expr& expr) {
    const catalog::Type type = common_type(expr.operands);
    return scope.with(lower_as(scope, *expr.operands[0], type), [&](const TermPtr& value) {
        const auto bound_by = [&](BinaryOp op, std::size_t end) {
            return compare(scope, op, scope.facts.apply(value), lower_as(scope, *expr.operands[end], type), type);
        };
        return connect(scope, 0, bound_by(BinaryOp::greater_equal, 1),
                       [&] { return bound_by(BinaryOp::less_equal, 2); });
    });
}

TermPtr lower_in_list(Scope& scope, const Expr& expr) {
    return search_list(scope, expr, [&](const TermPtr& a, const TermPtr& b, const catalog::Type& type) {
        return compare(scope, BinaryOp::equal, a, b, type);
    });
}

TermPtr lower_coalesce(Scope& scope, const Expr& expr, std::size_t from) {
    TermPtr value = lower_as(scope, *expr.operands[from], expr.type);
    if (from + 1 == expr.operands.size() || !may_be_null(value, expr.type)) {
        return value;
    }
    return scope.with(value, [&](const TermPtr& kept) {
        return scope.choose(
            is_null(kept, expr.type), [&] { return lower_coalesce(scope, expr, from + 1); }, [&] { return kept; });
    });
}

TermPtr lower_nullif(Scope& scope, const Expr& expr) {
    const catalog::Type type = common_type(expr.operands);
    return scope.with(lower_as(scope, *expr.operands[0], type), [&](const TermPtr& kept) {
        return scope.choose(
            identical(scope, kept, lower_as(scope, *expr.operands[1], type)), [&] { return null_of(type); },
            [&] { return kept; });
    });
}

} // namespace rpgdb::compiler
