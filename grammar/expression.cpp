// Expressions, from the loosest operator to the tightest:
//   OR   AND   NOT   = <> IS IN BETWEEN LIKE   < <= > >=   ||   & | << >>   + -   * / %   - + ~   a.b
#include "grammar/combinators.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/limits.hpp"
#include "grammar/productions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace rpgdb::grammar {
namespace {

using ast::BinaryOp;
using ast::Expr;
using ast::ExprPtr;

enum class Level : std::uint8_t {
    logical_or,
    logical_and,
    logical_not,
    equality,
    order,
    concat,
    bits,
    sum,
    product,
    sign
};

struct Infix {
    Code code;
    BinaryOp op;
    Level level;
};

constexpr std::array infixes{
    Infix{code_of("OR"), BinaryOp::logical_or, Level::logical_or},
    Infix{code_of("AND"), BinaryOp::logical_and, Level::logical_and},
    Infix{code_of("="), BinaryOp::equal, Level::equality},
    Infix{code_of("=="), BinaryOp::equal, Level::equality},
    Infix{code_of("<>"), BinaryOp::unequal, Level::equality},
    Infix{code_of("!="), BinaryOp::unequal, Level::equality},
    Infix{code_of("IS"), BinaryOp::is, Level::equality},
    Infix{code_of("<"), BinaryOp::less, Level::order},
    Infix{code_of("<="), BinaryOp::less_equal, Level::order},
    Infix{code_of(">"), BinaryOp::greater, Level::order},
    Infix{code_of(">="), BinaryOp::greater_equal, Level::order},
    Infix{code_of("||"), BinaryOp::concat, Level::concat},
    Infix{code_of("&"), BinaryOp::bit_and, Level::bits},
    Infix{code_of("|"), BinaryOp::bit_or, Level::bits},
    Infix{code_of("<<"), BinaryOp::shift_left, Level::bits},
    Infix{code_of(">>"), BinaryOp::shift_right, Level::bits},
    Infix{code_of("+"), BinaryOp::add, Level::sum},
    Infix{code_of("-"), BinaryOp::subtract, Level::sum},
    Infix{code_of("*"), BinaryOp::multiply, Level::product},
    Infix{code_of("/"), BinaryOp::divide, Level::product},
    Infix{code_of("%"), BinaryOp::remainder, Level::product},
};

/// An expression that began at `begin` and ends where the cursor stands.
ExprPtr finish(Expr expr, std::uint32_t begin, const Cursor& at) {
    expr.span = at.since(begin);
    for (const ExprPtr& operand : expr.operands) {
        expr.height = std::max(expr.height, operand->height + 1);
    }
    if (expr.height > limits::expression_height) {
        throw Error(at.since(expr.operands.back()->span.begin),
                    fmt::format("an expression can chain {} operators at most", limits::expression_height),
                    "for a long list of choices, use IN (...)");
    }
    return std::make_shared<const Expr>(std::move(expr));
}

bool climb(Cursor& at, ExprPtr& out, Level loosest);

template <Level loosest>
bool operand(Cursor& at, ExprPtr& out) {
    return climb(at, out, loosest);
}

bool case_when(Cursor& at, Expr& out) {
    ast::Case form;
    const auto part = read(expression, out.operands);
    const bool found = match(at, -(part >> set(form.has_subject, true)) >> +("WHEN"_t >> part >> "THEN"_t >> part) >>
                                     -("ELSE"_t >> part >> set(form.has_else, true)) >> "END"_t);
    out.node = form;
    return found;
}

bool cast_as(Cursor& at, Expr& out) {
    ast::TypeName type;
    const bool found = match(at, "("_t >> read(expression, out.operands) >> "AS"_t >> read(type_name, type) >> ")"_t);
    out.node = ast::Cast{std::make_shared<const ast::TypeName>(type)};
    return found;
}

bool starts_select(const Cursor& at) {
    return at->code == code_of("SELECT") || at->code == code_of("WITH") || at->code == code_of("VALUES") ||
           (at->code == code_of("SIMULATE") && (++Cursor(at))->kind == Token::Kind::integer);
}

/// What follows the opening bracket.
bool subquery(Cursor& at, Expr& out, ast::SubqueryUse use) {
    ast::Subquery query{use};
    const bool found = match(at, read(select, query.select) >> ")"_t);
    out.node = query;
    return found;
}

/// f(x) FILTER (WHERE c) is f(CASE WHEN c THEN x END).
bool filter(Cursor& at, Expr& call) {
    ExprPtr condition;
    if (!match(at, "FILTER"_t >> "("_t >> after("WHERE"_t, expression, condition) >> ")"_t)) {
        return false;
    }
    if (std::exchange(std::get<ast::Call>(call.node).star, false) || call.operands.empty()) {
        call.operands = {std::make_shared<const Expr>(Expr{ast::Integer{1}, {}, condition->span})};
    }
    ExprPtr& value = call.operands.front();
    value = finish({ast::Case{}, {condition, value}}, value->span.begin, at);
    return true;
}

bool over(Cursor& at, Expr& call, std::uint32_t begin) {
    Expr window{ast::Over{}, {finish(call, begin, at)}};
    std::vector<ast::OrderTerm> order;
    if (!match(at, "OVER"_t >> "("_t >> -("PARTITION"_t >> "BY"_t >> (read(expression, window.operands) % ","_t)) >>
                       -("ORDER"_t >> "BY"_t >> (read(order_term, order) % ","_t)) >> ")"_t)) {
        return false;
    }
    auto& descending = std::get<ast::Over>(window.node).descending;
    for (const ast::OrderTerm& term : order) {
        if (term.nulls_first) {
            const auto null = std::make_shared<const Expr>(Expr{ast::Null{}, {}, term.expr->span});
            window.operands.push_back(finish({BinaryOp::is, {term.expr, null}}, term.expr->span.begin, at));
            descending.push_back(*term.nulls_first);
        }
        window.operands.push_back(term.expr);
        descending.push_back(term.descending);
    }
    call = std::move(window);
    return true;
}

/// Without the bracket, the word is an alias.
bool starts_clause(Cursor at, Code word) {
    return at.skip(word) && at->code == code_of("(");
}

/// What follows the opening bracket.
bool key_of_row(Cursor& at, Expr& out) {
    return match(at, (read(expression, out.operands) % ","_t) >> "]"_t);
}

/// A bare name, a call or a row: `hp`, `abs(x)`, `items[bread]`.
bool named(Cursor& at, Expr& out) {
    ast::Name word;
    if (!name(at, word)) {
        return false;
    }
    if (at.skip(code_of("["))) {
        out.node = ast::RowOf{word};
        return key_of_row(at, out);
    }
    if (!at.skip(code_of("("))) {
        out.node = std::move(word);
        return true;
    }
    ast::Call call{word};
    call.distinct = at.skip(code_of("DISTINCT"));
    at.skip(code_of("ALL"));
    call.star = !call.distinct && at.skip(code_of("*"));
    out.node = call;
    return (call.star ? match(at, ")"_t) : match(at, -(read(expression, out.operands) % ","_t) >> ")"_t)) &&
           (!starts_clause(at, code_of("FILTER")) || filter(at, out)) &&
           (!starts_clause(at, code_of("OVER")) || over(at, out, word.span.begin));
}

bool primary(Cursor& at, ExprPtr& out) {
    const std::uint32_t begin = at->begin;
    Expr expr;
    bool found = false;
    if (literal(at, expr.node)) {
        found = true;
    } else if (at.skip(code_of("("))) {
        if (starts_select(at)) {
            found = subquery(at, expr, ast::SubqueryUse::value);
        } else if (match(at, read(expression, out) >> ")"_t)) {
            expr = *out;
            found = true;
        }
    } else if (at.skip(code_of("CASE"))) {
        found = case_when(at, expr);
    } else if (at.skip(code_of("CAST"))) {
        found = cast_as(at, expr);
    } else if (at.skip(code_of("EXISTS"))) {
        found = match(at, "("_t) && subquery(at, expr, ast::SubqueryUse::exists);
    } else if (at->kind == Token::Kind::quoted_name || (at->kind == Token::Kind::word && !is_reserved(at->code))) {
        found = named(at, expr);
    } else {
        at.miss("a value");
    }
    if (!found) {
        return false;
    }
    out = finish(std::move(expr), begin, at);
    while (at.skip(code_of("."))) {
        ast::Dot dot;
        if (!any_word(at, dot.name)) {
            return false;
        }
        const auto* owner = std::get_if<ast::Name>(&out->node);
        Expr next{dot, {out}};
        if (owner != nullptr && owner->text == "play" && at.skip(code_of("["))) {
            next = {ast::RowOf{dot.name, true}};
            if (!key_of_row(at, next)) {
                return false;
            }
        }
        out = finish(std::move(next), begin, at);
    }
    return true;
}

bool prefixed(Cursor& at, ExprPtr& out) {
    const std::uint32_t begin = at->begin;
    std::optional<ast::UnaryOp> op;
    if (at.skip(code_of("NOT"))) {
        op = ast::UnaryOp::logical_not;
    } else if (at.skip(code_of("-"))) {
        op = ast::UnaryOp::negate;
    } else if (at.skip(code_of("+"))) {
        op = ast::UnaryOp::plus;
    } else if (at.skip(code_of("~"))) {
        op = ast::UnaryOp::bit_not;
    } else {
        return primary(at, out);
    }
    const Nested nested(at);
    if (!climb(at, out, op == ast::UnaryOp::logical_not ? Level::logical_not : Level::sign)) {
        return false;
    }
    out = finish({*op, {out}}, begin, at);
    return true;
}

bool starts_test(const Cursor& at) {
    return at->code == code_of("IN") || at->code == code_of("BETWEEN") || at->code == code_of("LIKE") ||
           at->code == code_of("NOT");
}

/// IN t is IN (SELECT * FROM t).
bool whole_table(Cursor& at, Expr::Node& out) {
    ast::TableRef table;
    if (at->code == code_of("(") || !name(at, table.name)) {
        return false;
    }
    table.span = table.name.span;
    ast::Select rows{.span = table.span};
    rows.arms.push_back({.items = {{.span = table.span}}, .from = {table}, .span = table.span});
    out = ast::Subquery{ast::SubqueryUse::in, std::make_shared<const ast::Select>(std::move(rows))};
    return true;
}

/// [NOT] IN, BETWEEN or LIKE, applied to `value`.
bool test(Cursor& at, ExprPtr& value) {
    const bool negated = at.skip(code_of("NOT"));
    Expr expr{ast::InList{}, {value}};
    const auto part = read(operand<Level::order>, expr.operands);
    const auto in_select =
        Step([&](Cursor& inside) { return starts_select(inside) && subquery(inside, expr, ast::SubqueryUse::in); });
    const auto in_table = Step([&](Cursor& here) { return whole_table(here, expr.node); });
    if (!match(at, ("IN"_t >> in_table) |
                       ("IN"_t >> "("_t >> (in_select | (-(read(expression, expr.operands) % ","_t) >> ")"_t))) |
                       ("BETWEEN"_t >> part >> "AND"_t >> part >> set(expr.node, ast::Between{})) |
                       ("LIKE"_t >> part >> -("ESCAPE"_t >> part) >> set(expr.node, ast::Like{})))) {
        return false;
    }
    const std::uint32_t begin = value->span.begin;
    value = finish(std::move(expr), begin, at);
    if (negated) {
        value = finish({ast::UnaryOp::logical_not, {value}}, begin, at);
    }
    return true;
}

/// Precedence climbing: a literal passes through one function, where a rule a level would take ten.
bool climb(Cursor& at, ExprPtr& out, Level loosest) {
    if (!prefixed(at, out)) {
        return false;
    }
    while (true) {
        if (loosest <= Level::equality && starts_test(at)) {
            if (!test(at, out)) {
                return false;
            }
            continue;
        }
        const auto* infix =
            std::find_if(infixes.begin(), infixes.end(), [&](const Infix& each) { return each.code == at->code; });
        if (infix == infixes.end() || infix->level < loosest) {
            return true;
        }
        ++at;
        BinaryOp op = infix->op;
        if (op == BinaryOp::is) {
            const bool negated = at.skip(code_of("NOT"));
            const bool distinct = at->code == code_of("DISTINCT") && match(at, "DISTINCT"_t >> "FROM"_t);
            op = negated != distinct ? BinaryOp::is_not : op;
        }
        ExprPtr right;
        if (!climb(at, right, static_cast<Level>(static_cast<int>(infix->level) + 1))) {
            return false;
        }
        out = finish({op, {out, right}}, out->span.begin, at);
    }
}

} // namespace

bool expression(Cursor& at, ExprPtr& out) {
    const Nested nested(at);
    return climb(at, out, Level::logical_or);
}

bool arithmetic(Cursor& at, ExprPtr& out) {
    return climb(at, out, Level::concat);
}

} // namespace rpgdb::grammar
