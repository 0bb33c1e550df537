#include "dbms/compiler/lower.hpp"

#include "dbms/compiler/cells.hpp"
#include "dbms/compiler/fields.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/overloaded.hpp"

#include <fmt/core.h>

namespace rpgdb::compiler {

using binder::Builtin;
using binder::Expr;
using image::Op;
using TypeKind = catalog::Type::Kind;

namespace {

/// Functions are expanded where they are called, and loops are lowered more than once; these bound the work.
constexpr int most_lowered = 100000;
constexpr int deepest_nesting = 1000;

[[noreturn]] void refuse_query_only(std::string_view what) {
    throw Error(fmt::format("only queries have {}; a rule cannot compute it", what),
                "work it out into a column, and let the rule read that");
}

TermPtr operand_number(Scope& scope, const Expr& expr, std::size_t operand) {
    return lower_number(scope, *expr.operands.at(operand), "this");
}

TermPtr lower_bonus(Scope& scope, const Expr& expr) {
    const Expr& dice = *expr.operands.at(0);
    return scope.with(require_value(lower(scope, dice), dice), [&](const TermPtr& kept) {
        std::vector<TermPtr> words = words_of(kept);
        words[2] = require_fit(arithmetic(Op::add, words[2], operand_number(scope, expr, 1)), expr.span);
        return tuple(std::move(words));
    });
}

TermPtr lower_arithmetic(Scope& scope, Op op, const Expr& expr) {
    const TermPtr a = operand_number(scope, expr, 0);
    const TermPtr b = operand_number(scope, expr, 1);
    if ((op == Op::divide || op == Op::remainder) && b->range().contains(0)) {
        throw Error(expr.operands[1]->span, fmt::format("this divisor may be 0: its range is {}", to_text(b->range())),
                    "guard it with IF, or write greatest(..., 1)");
    }
    return require_fit(arithmetic(op, a, b), expr.span);
}

TermPtr lower_binary(Scope& scope, ast::BinaryOp op, const Expr& expr) {
    using ast::BinaryOp;
    switch (op) {
    case BinaryOp::logical_or:
    case BinaryOp::logical_and: return lower_connective(scope, op, expr);
    case BinaryOp::add: return lower_arithmetic(scope, Op::add, expr);
    case BinaryOp::subtract: return lower_arithmetic(scope, Op::subtract, expr);
    case BinaryOp::multiply: return lower_arithmetic(scope, Op::multiply, expr);
    case BinaryOp::divide: return lower_arithmetic(scope, Op::divide, expr);
    case BinaryOp::remainder: return lower_arithmetic(scope, Op::remainder, expr);
    case BinaryOp::concat: throw Error("a rule cannot join texts", "put both into one SAY: '{a}{b}'");
    case BinaryOp::bit_and:
    case BinaryOp::bit_or:
    case BinaryOp::shift_left:
    case BinaryOp::shift_right: refuse_query_only("operators on bits");
    default: return lower_comparison(scope, op, expr);
    }
}

TermPtr lower_unary(Scope& scope, ast::UnaryOp op, const Expr& expr) {
    if (op == ast::UnaryOp::logical_not) {
        return lower_not(scope, expr);
    }
    if (op == ast::UnaryOp::bit_not) {
        refuse_query_only("operators on bits");
    }
    return negated(operand_number(scope, expr, 0));
}

TermPtr lower_extreme(Scope& scope, Op op, const Expr& expr) {
    TermPtr extreme = operand_number(scope, expr, 0);
    for (std::size_t i = 1; i < expr.operands.size(); ++i) {
        extreme = arithmetic(op, extreme, operand_number(scope, expr, i));
    }
    return extreme;
}

TermPtr lower_dice(Scope& scope, Builtin function, const Expr& expr) {
    const Expr& operand = *expr.operands.at(0);
    const TermPtr dice = require_value(lower_as(scope, operand, {TypeKind::dice}), operand);
    return scope.with(dice, [&](const TermPtr& kept) {
        const std::vector<TermPtr> words = words_of(kept);
        const TermPtr& sides = words[0];
        const TermPtr& count = words[1];
        TermPtr sum = function == Builtin::min_roll ? count : arithmetic(Op::multiply, count, sides);
        if (function == Builtin::roll) {
            ++scope.rolls;
            scope.note_effect(expr.span);
            sum = operation({Op::roll}, {count, sides}, {{count->range().low, sum->range().high}});
        }
        return require_fit(arithmetic(Op::add, sum, words[2]), expr.span);
    });
}

TermPtr lower_call(Scope& scope, const binder::Call& call, const Expr& expr) {
    switch (call.function) {
    case Builtin::abs: return magnitude(scope, operand_number(scope, expr, 0));
    case Builtin::least: return lower_extreme(scope, Op::minimum, expr);
    case Builtin::greatest: return lower_extreme(scope, Op::maximum, expr);
    case Builtin::coalesce: return lower_coalesce(scope, expr);
    case Builtin::nullif: return lower_nullif(scope, expr);
    case Builtin::cell: return lower_cell(scope, expr);
    case Builtin::offset: return lower_offset(scope, expr);
    case Builtin::distance: return lower_distance(scope, expr);
    case Builtin::toward: return lower_toward(scope, expr);
    case Builtin::beat:
        scope.routine.drawing = scope.routine.drawing.value_or(expr.span);
        return operation({Op::beat}, {}, {{0, 255}});
    case Builtin::roll:
    case Builtin::min_roll:
    case Builtin::max_roll: return lower_dice(scope, call.function, expr);
    default: break;
    }
    if (call.name != "rpgdb_with_bonus") {
        refuse_query_only(call.name == "rpgdb_like" ? "LIKE" : "this function");
    }
    return lower_bonus(scope, expr);
}

/// Expands a function, so that its guards count for the caller and the caller's ranges for it.
TermPtr lower_apply(Scope& scope, const binder::Function& function, const Expr& expr, std::vector<TermPtr> arguments) {
    const std::size_t next = arguments.size();
    if (next < function.parameters.size()) {
        const binder::Variable& parameter = *function.parameters[next];
        const TermPtr argument = lower_into(scope, *expr.operands.at(next), parameter.domain,
                                            fmt::format("parameter {} of {}", parameter.name, function.name));
        return scope.with(argument, [&](const TermPtr& kept) {
            arguments.push_back(kept);
            return lower_apply(scope, function, expr, arguments);
        });
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        scope.variables[function.parameters[i].get()] = arguments[i];
    }
    return lower_result(scope, function);
}

TermPtr lower_node(Scope& scope, const Expr& expr) {
    if (expr.type.is(TypeKind::real) || expr.type.is(TypeKind::png)) {
        static_cast<void>(scope.content.ranges_of({expr.type})); // Throws, with the reason.
    }
    return std::visit(Overloaded{
                          [&](const binder::Literal& literal) {
                              return constants(scope.content.encode(literal.value, expr.type, scope.owner));
                          },
                          [&](const binder::ColumnOf&) { return lower_field(scope, expr); },
                          [&](const binder::Field&) { return lower_field(scope, expr); },
                          [&](const binder::VariableOf& of) { return scope.variables.at(of.variable); },
                          [&](const binder::CellPart& part) { return lower_cell_part(scope, part.field, expr); },
                          [&](ast::UnaryOp op) { return lower_unary(scope, op, expr); },
                          [&](ast::BinaryOp op) { return lower_binary(scope, op, expr); },
                          [&](const ast::Case& form) { return lower_case(scope, form, expr); },
                          [&](const ast::Between&) { return lower_between(scope, expr); },
                          [&](const ast::InList&) { return lower_in_list(scope, expr); },
                          [&](const binder::Call& call) { return lower_call(scope, call, expr); },
                          [&](const binder::Aggregate&) {
                              const auto total = scope.totals.find(&expr);
                              if (total == scope.totals.end()) {
                                  throw Error("in a rule, an aggregate belongs in what a subquery selects");
                              }
                              return total->second;
                          },
                          [&](const ast::Over&) -> TermPtr { throw Error("only a query can use OVER"); },
                          [&](const binder::Apply& apply) { return lower_apply(scope, *apply.function, expr, {}); },
                          [&](const binder::Cast&) { return lower_as(scope, *expr.operands.at(0), expr.type); },
                          [&](const binder::Subquery& subquery) { return lower_subquery(scope, subquery, expr); },
                      },
                      expr.node);
}

} // namespace

TermPtr lower(Scope& scope, const Expr& expr) {
    if (++scope.lowered > most_lowered || ++scope.nesting > deepest_nesting) {
        throw Error(expr.span, fmt::format("{} is too intricate, once its functions are written out", scope.owner),
                    "move a part of it to a procedure");
    }
    try {
        TermPtr term = scope.facts.apply(lower_node(scope, expr));
        --scope.nesting;
        return term;
    } catch (const Error& error) {
        throw error.at(expr.span);
    }
}

TermPtr lower_as(Scope& scope, const Expr& expr, const catalog::Type& type) {
    const catalog::Type& from = expr.type;
    if (from.is(TypeKind::null)) {
        return null_of(type);
    }
    TermPtr term = lower(scope, expr);
    if (from == type || (from.is(TypeKind::boolean) && type.is(TypeKind::integer))) {
        return term;
    }
    if (from.is(TypeKind::ref) && type.is(TypeKind::text)) {
        return key_text(scope, scope.content.table(from.table), term);
    }
    if (from.is_number() && type.is(TypeKind::dice)) {
        return tuple({constant(1), constant(0), require_value(term, expr)});
    }
    if (from.is_number() && type.is(TypeKind::boolean)) {
        if (!term->range().null) {
            return is_true(term);
        }
        return scope.with(term, [&](const TermPtr& kept) {
            return choice(is_null(kept, from), null_of(type), is_zero(is_zero(kept)));
        });
    }
    throw Error(expr.span, fmt::format("a rule cannot turn {} into {}", describe(from), describe(type)));
}

TermPtr lower_number(Scope& scope, const Expr& expr, std::string_view role, int low, int high) {
    TermPtr term = require_value(lower_as(scope, expr, {TypeKind::integer}), expr);
    if (!term->range().within(low, high)) {
        throw Error(expr.span,
                    fmt::format("{} must lie in {}..{}, and its range is {}", role, low, high, to_text(term->range())),
                    "guard it with IF, or bound it with least() and greatest()");
    }
    return term;
}

TermPtr lower_into(Scope& scope, const Expr& expr, const catalog::Domain& domain, const std::string& target) {
    const TermPtr value = lower_as(scope, expr, domain.type);
    if (!domain.nullable && may_be_null(value, domain.type)) {
        throw Error(expr.span, fmt::format("this may be NULL, which {} cannot be", target),
                    "guard it with IF ... IS NOT NULL, or write coalesce(..., ...)");
    }
    return fitted(scope, value, domain, target);
}

TermPtr lower_result(Scope& scope, const binder::Function& function) {
    if (!function.result) {
        return lower(scope, *function.body);
    }
    return fitted(scope, lower_as(scope, *function.body, function.result->type), *function.result,
                  "the result of " + function.name);
}

TermPtr fitted(Scope& scope, const TermPtr& value, const catalog::Domain& domain, const std::string& target) {
    const std::vector<Range> room = scope.content.ranges_of(domain);
    const auto fit_word = [&](const TermPtr& word, const Range& allowed) {
        const Range ends{allowed.low, allowed.high};
        if (word->range().within(ends.low, ends.high)) {
            return word;
        }
        if (domain.clamp) {
            return arithmetic(Op::minimum, arithmetic(Op::maximum, word, constant(ends.low)), constant(ends.high));
        }
        const Range passing = both(word->range(), ends);
        const int fault = scope.fault_text(fmt::format("{} would leave {}", target, to_text(ends)));
        return operation({Op::check_range, {ends.low, ends.high, fault}}, {word}, {passing.empty() ? ends : passing});
    };
    if (domain.type.is(TypeKind::dice) && !value->ranges[2].within(room[2].low, room[2].high)) {
        return scope.with(value, [&](const TermPtr& kept) {
            const std::vector<TermPtr> words = words_of(kept);
            return tuple({words[0], words[1], fit_word(words[2], room[2])});
        });
    }
    if (!domain.type.is(TypeKind::integer) || value->range().within(room[0].low, room[0].high)) {
        return value;
    }
    if (!value->range().null) {
        return fit_word(value, room[0]);
    }
    return scope.with(value, [&](const TermPtr& kept) {
        return choice(is_null(kept, domain.type), null_of(domain.type),
                      fit_word(narrowed(kept, Range::any_number()), room[0]));
    });
}

TermPtr null_of(const catalog::Type& type) {
    return constants(Words(word_suffixes(type).size(), null_word(type)));
}

bool may_be_null(const TermPtr& term, const catalog::Type& type) {
    return term->range().contains(null_word(type));
}

TermPtr is_null(const TermPtr& term, const catalog::Type& type) {
    return equal(first_word(term), constant(null_word(type)));
}

TermPtr require_value(const TermPtr& term, const Expr& expr) {
    if (may_be_null(term, expr.type)) {
        throw Error(expr.span, "this may be NULL, and a rule needs a value here",
                    expr.as<binder::Subquery>() != nullptr || expr.as<binder::Aggregate>() != nullptr
                        ? "it is NULL for no rows: write coalesce(..., 0)"
                        : "guard it with IF ... IS NOT NULL, or write coalesce(..., ...)");
    }
    return term;
}

TermPtr require_fit(const TermPtr& term, const Span& span) {
    const Range& range = term->range();
    if (range.null || !range.within(-max_number, max_number)) {
        throw Error(span,
                    fmt::format("this may not fit -32767..32767, in which rules compute: its range is {}",
                                range.null ? std::to_string(image::null_number) : to_text(range)),
                    "declare ranges for what it reads (INT 0..100), or guard it with IF");
    }
    return term;
}

} // namespace rpgdb::compiler
