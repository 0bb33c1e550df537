#include "dbms/binder/operators.hpp"

#include "dbms/binder/builtins.hpp"
#include "dbms/binder/names.hpp"
#include "dbms/binder/select.hpp"
#include "dbms/binder/typing.hpp"
#include "dbms/catalog/dice.hpp"
#include "grammar/limits.hpp"
#include "grammar/overloaded.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::binder {
namespace {

using ast::BinaryOp;

const catalog::Type boolean_type{catalog::Type::Kind::boolean};
const catalog::Type integer_type{catalog::Type::Kind::integer};
const catalog::Type real_type{catalog::Type::Kind::real};
const catalog::Type text_type{catalog::Type::Kind::text};
const catalog::Type dice_type{catalog::Type::Kind::dice};

Syntax operands_of(const ast::Expr& expr) {
    Syntax all;
    for (const ast::ExprPtr& operand : expr.operands) {
        all.push_back(operand.get());
    }
    return all;
}

std::vector<ExprPtr> operands_as(const Scope& scope, const ast::Expr& expr, const catalog::Type& type) {
    std::vector<ExprPtr> bound;
    for (const ast::ExprPtr& operand : expr.operands) {
        bound.push_back(bind_as(scope, *operand, type));
    }
    return bound;
}

ExprPtr bind_text(const Scope& scope, const std::string& words, const Span& span, const Expected& expected) {
    if (expected.type.is(catalog::Type::Kind::ref)) {
        const std::string key = text::lower(words);
        if (expected.keys != Expected::Keys::or_text || scope.catalog().has_key(expected.type.table, words)) {
            return bind_key(scope, key, expected, span);
        }
    } else if (expected.keys != Expected::Keys::or_text &&
               (expected.type == dice_type || expected.type.is(catalog::Type::Kind::cell))) {
        ExprPtr value = literal_as(words, expected.type, span);
        const auto cell = storage::parse_cell(std::get<std::string>(value->as<Literal>()->value));
        if (cell && !scope.catalog().has_key("zones", std::string(cell->zone))) {
            throw scope.catalog().no_such_key("zones", std::string(cell->zone)).at(span);
        }
        if (cell) {
            const auto length = static_cast<std::uint32_t>(cell->zone.size());
            scope.context.note(Use::Of::key, "zones", std::string(cell->zone),
                               {span.source, span.begin + 1, span.begin + 1 + length});
        }
        return value;
    }
    return make(Literal{words}, text_type, span);
}

ExprPtr bind_unary(const Scope& scope, const ast::Expr& expr, ast::UnaryOp op) {
    if (op == ast::UnaryOp::logical_not) {
        return make(op, boolean_type, expr.span, operands_as(scope, expr, boolean_type));
    }
    if (op == ast::UnaryOp::plus) {
        return bind(scope, *expr.operands.front());
    }
    ExprPtr operand = bind_as(scope, *expr.operands.front(), integer_type);
    const auto* literal = operand->as<Literal>();
    if (const auto* number = literal == nullptr ? nullptr : std::get_if<std::int64_t>(&literal->value);
        number != nullptr && op == ast::UnaryOp::negate) {
        return make(Literal{-*number}, integer_type, expr.span);
    }
    const bool is_real = op == ast::UnaryOp::negate && operand->type == real_type;
    return make(op, is_real ? real_type : integer_type, expr.span, {std::move(operand)});
}

/// 2d6 + 1 is dice.
ExprPtr dice_with_bonus(const ExprPtr& dice, BinaryOp op, ExprPtr bonus, const Span& span) {
    if (bonus->type == real_type) {
        throw Error(bonus->span, "a bonus to dice is a whole number");
    }
    if (dice->as<Literal>() != nullptr && bonus->as<Literal>() != nullptr && bonus->type == integer_type) {
        catalog::Dice sum = catalog::parse_dice(std::get<std::string>(dice->as<Literal>()->value));
        constexpr std::int64_t beyond = 1'000'000;
        const auto amount =
            static_cast<int>(std::clamp(std::get<std::int64_t>(bonus->as<Literal>()->value), -beyond, beyond));
        sum.bonus += op == BinaryOp::add ? amount : -amount;
        return literal_as(to_text(sum), dice_type, span);
    }
    if (op == BinaryOp::subtract) {
        bonus = make(ast::UnaryOp::negate, integer_type, bonus->span, {bonus});
    }
    return make(Call{Builtin::other, "rpgdb_with_bonus"}, dice_type, span, {dice, bonus});
}

ExprPtr bind_arithmetic(const Scope& scope, const ast::Expr& expr, BinaryOp op, const Expected& expected) {
    const bool additive = op == BinaryOp::add || op == BinaryOp::subtract;
    const bool may_be_die =
        additive && expected.type == dice_type && std::holds_alternative<ast::Name>(expr.operands[0]->node);
    ExprPtr left = bind(scope, *expr.operands[0], may_be_die ? expected : Expected{});
    ExprPtr right = bind_as(scope, *expr.operands[1], integer_type);
    if (additive && left->type == dice_type) {
        return dice_with_bonus(left, op, right, expr.span);
    }
    if (op == BinaryOp::add && left->type == text_type) {
        throw Error(left->span, "text cannot be added", "|| joins texts");
    }
    left = convert(scope, left, integer_type);
    const bool is_real = op >= BinaryOp::add && (left->type == real_type || right->type == real_type);
    if (is_real && op == BinaryOp::remainder) { // SQLite's % would cut both to whole numbers first.
        return make(Call{Builtin::other, "mod"}, real_type, expr.span, {std::move(left), std::move(right)});
    }
    return make(op, is_real ? real_type : integer_type, expr.span, {std::move(left), std::move(right)});
}

ExprPtr bind_binary(const Scope& scope, const ast::Expr& expr, BinaryOp op, const Expected& expected) {
    if (op <= BinaryOp::logical_and) {
        return make(op, boolean_type, expr.span, operands_as(scope, expr, boolean_type));
    }
    if (op == BinaryOp::concat) {
        return make(op, text_type, expr.span, operands_as(scope, expr, text_type));
    }
    if (op > BinaryOp::concat) {
        return bind_arithmetic(scope, expr, op, expected);
    }
    std::vector<ExprPtr> sides =
        bind_compared(scope, operands_of(expr), op <= BinaryOp::is_not ? Comparison::equality : Comparison::order);
    const bool is_test = op == BinaryOp::is || op == BinaryOp::is_not;
    if (is_test && std::holds_alternative<ast::Boolean>(expr.operands[1]->node) && sides[0]->type != boolean_type) {
        const ExprPtr zero = make(Literal{0}, integer_type, expr.span); // 5 IS TRUE
        sides[0] = make(BinaryOp::unequal, boolean_type, expr.span, {sides[0], zero});
    }
    return make(op, boolean_type, expr.span, std::move(sides));
}

ExprPtr bind_cast(const Scope& scope, const ast::Expr& expr, const ast::TypeName& name) {
    const catalog::Type type = name.name.text == "signed" ? integer_type : catalog::domain_of(name).type;
    if (name.range) {
        throw Error(name.span, "CAST takes no range", "least() and greatest() keep a number within one");
    }
    if (type.is(catalog::Type::Kind::ref)) {
        scope.context.note(Use::Of::table, scope.catalog().table(name.table).name, "", name.table.span);
    }
    const ExprPtr value = bind(scope, *expr.operands.front(), {type});
    if (value->type.is(catalog::Type::Kind::ref) && type.is(catalog::Type::Kind::ref) && value->type != type) {
        return convert(scope, convert(scope, value, text_type), type);
    }
    const bool is_plain =
        value->type.is_number() || value->type == text_type || value->type.is(catalog::Type::Kind::null);
    if (value->type != type && is_plain && (type.is_number() || value->type.is(catalog::Type::Kind::null))) {
        return make(Cast{}, type, expr.span, {value});
    }
    return convert(scope, value, type);
}

ExprPtr bind_subquery(const Scope& scope, const ast::Expr& expr, const ast::Subquery& query, const Expected& expected) {
    const Subquery node{query.use, bind_select(scope, *query.select, {{expected.type, Expected::Keys::or_text}})};
    if (query.use == ast::SubqueryUse::exists) {
        return make(node, boolean_type, expr.span);
    }
    if (node.select->columns.size() != 1) {
        throw Error(query.select->span,
                    fmt::format("this gives {} columns, where one is needed", node.select->columns.size()));
    }
    const catalog::Type& type = node.select->columns.front().domain.type;
    if (query.use == ast::SubqueryUse::value) {
        return make(node, type, expr.span);
    }
    ExprPtr sought = bind(scope, *expr.operands.front(), {type});
    require_comparable(*sought, type, expr.span, Comparison::equality);
    return make(node, boolean_type, expr.span, {std::move(sought)});
}

ExprPtr bind_node(const Scope& scope, const ast::Expr& expr, const Expected& expected) {
    const Span& span = expr.span;
    return std::visit(
        Overloaded{
            [&](ast::Null) { return make(Literal{}, {}, span); },
            [&](ast::Boolean node) { return make(Literal{node.value ? 1 : 0}, boolean_type, span); },
            [&](ast::Integer node) {
                return expected.type == dice_type ? literal_as(node.value, dice_type, span)
                                                  : make(Literal{node.value}, integer_type, span);
            },
            [&](ast::Real node) { return make(Literal{node.value}, real_type, span); },
            [&](const ast::Text& node) { return bind_text(scope, node.value, span, expected); },
            [&](const ast::Dice& node) { return literal_as(node.value, dice_type, span); },
            [&](const ast::Name& node) { return bind_name(scope, node, expected); },
            [&](const ast::Dot& /*node*/) { return bind_dot(scope, expr); },
            [&](const ast::RowOf& /*node*/) { return bind_row_of(scope, expr); },
            [&](ast::UnaryOp op) { return bind_unary(scope, expr, op); },
            [&](BinaryOp op) { return bind_binary(scope, expr, op, expected); },
            [&](const ast::Call& /*node*/) { return bind_call(scope, expr, expected); },
            [&](ast::Case form) { return bind_case(scope, expr, form, expected); },
            [&](ast::Between node) {
                return make(node, boolean_type, span, bind_compared(scope, operands_of(expr), Comparison::order));
            },
            [&](ast::InList node) {
                return make(node, boolean_type, span, bind_compared(scope, operands_of(expr), Comparison::equality));
            },
            [&](ast::Like) {
                return make(Call{Builtin::other, "rpgdb_like"}, boolean_type, span,
                            operands_as(scope, expr, text_type));
            },
            [&](const ast::Over& form) { return bind_over(scope, expr, form); },
            [&](const ast::Cast& node) { return bind_cast(scope, expr, *node.type); },
            [&](const ast::Subquery& node) { return bind_subquery(scope, expr, node, expected); }},
        expr.node);
}

} // namespace

ExprPtr bind(const Scope& scope, const ast::Expr& expr, const Expected& expected) {
    Context& context = scope.context;
    if (!context.peeked.empty()) {
        if (auto early = context.peeked.extract(&expr)) {
            return std::move(early.mapped());
        }
    }
    // The parser bounds one statement, but functions and views can pile statements up.
    if (++context.depth > limits::bound_height) {
        throw Error(expr.span, "this expression, with the functions and views that it uses, is nested too deeply");
    }
    ExprPtr bound = bind_node(scope, expr, expected);
    --context.depth;
    return bound;
}

ExprPtr bind_case(const Scope& scope, const ast::Expr& syntax, ast::Case form, const Expected& expected) {
    const std::size_t first = form.has_subject ? 1 : 0;
    const std::size_t end = syntax.operands.size() - (form.has_else ? 1 : 0);
    Syntax compared{syntax.operands.front().get()};
    std::vector<ExprPtr> tests;
    for (std::size_t i = first; i < end; i += 2) {
        if (form.has_subject) {
            compared.push_back(syntax.operands[i].get());
        } else {
            tests.push_back(bind_condition(scope, *syntax.operands[i]));
        }
    }
    if (form.has_subject) {
        tests = bind_compared(scope, compared, Comparison::equality);
    }
    const auto [results, type] = bind_alternatives(scope, alternatives_of(syntax), expected);

    std::vector<ExprPtr> operands(tests.begin(), tests.begin() + static_cast<std::ptrdiff_t>(first));
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (first + i < tests.size()) {
            operands.push_back(tests[first + i]);
        }
        operands.push_back(results[i]);
    }
    return make(form, type, syntax.span, std::move(operands));
}

const ExprPtr& without_aggregate(const ExprPtr& expr, std::string_view place) {
    walk(expr, [&](const Expr& each) {
        if (each.as<ast::Over>() != nullptr) {
            throw Error(each.span, fmt::format("OVER cannot stand {}", place), "select it in a subquery");
        }
        return each.as<Subquery>() == nullptr;
    });
    if (const Expr* aggregate = expr ? find_aggregate(*expr) : nullptr) {
        throw Error(aggregate->span, fmt::format("an aggregate cannot stand {}", place),
                    place == "in WHERE" ? "put the condition in HAVING, or the aggregate in a subquery"
                                        : "put it in a subquery");
    }
    return expr;
}

} // namespace rpgdb::binder
