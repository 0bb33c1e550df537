// Expressions and SELECT, as they were written. Nothing here knows what a name means.
#pragma once

#include "grammar/source.hpp"

#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace rpgdb::ast {

/// In small letters, as names know no case. The text is empty where an optional name was left out.
struct Name {
    std::string text;
    Span span;
    /// Written between double quotes.
    bool quoted = false;
};

struct Range {
    std::int64_t low = 0;
    std::int64_t high = 0;

    bool operator==(const Range&) const = default;
};

/// INT 1..20 CLAMP, REF items, VARCHAR(30).
struct TypeName {
    Name name;
    Name table;
    std::optional<Range> range;
    bool clamp = false;
    Span span;
};

enum class UnaryOp : std::uint8_t { negate, plus, logical_not, bit_not };

enum class BinaryOp : std::uint8_t {
    logical_or,
    logical_and,
    equal,
    unequal,
    is,
    is_not,
    less,
    less_equal,
    greater,
    greater_equal,
    concat,
    bit_and,
    bit_or,
    shift_left,
    shift_right,
    add,
    subtract,
    multiply,
    divide,
    remainder,
};

struct Select;
using SelectPtr = std::shared_ptr<const Select>;

struct Null {};
struct Boolean {
    bool value = false;
};
struct Integer {
    std::int64_t value = 0;
};
struct Real {
    double value = 0;
};
struct Text {
    std::string value;
};
/// 2d6. A bonus after it is an ordinary addition.
struct Dice {
    std::string value;
};
/// operand.name
struct Dot {
    Name name;
};
/// table[operands], or play.table[operands]
struct RowOf {
    Name table;
    bool in_play = false;
};
struct Call {
    Name function;
    bool distinct = false;
    bool star = false;
};
/// Operands: the subject if there is one, pairs of WHEN and THEN, the ELSE if there is one.
struct Case {
    bool has_subject = false;
    bool has_else = false;

    bool operator==(const Case&) const = default;
};
/// Operands: value, low, high.
struct Between {
    bool operator==(const Between&) const = default;
};
/// Operands: the value, then the list.
struct InList {
    bool operator==(const InList&) const = default;
};
/// Operands: text, pattern, and the escape letter if there is one.
struct Like {};
/// Operands: the call, what follows PARTITION BY, and what follows ORDER BY.
struct Over {
    /// For each term of ORDER BY.
    std::vector<bool> descending;

    bool operator==(const Over&) const = default;
};
struct Cast {
    std::shared_ptr<const TypeName> type;
};

enum class SubqueryUse : std::uint8_t { value, exists, in };

/// With IN, the one operand is the value sought.
struct Subquery {
    SubqueryUse use = SubqueryUse::value;
    SelectPtr select;
};

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

/// NOT IN, NOT BETWEEN and NOT LIKE are a NOT around the plain form.
struct Expr {
    using Node = std::variant<Null, Boolean, Integer, Real, Text, Dice, Name, Dot, RowOf, UnaryOp, BinaryOp, Call, Case,
                              Between, InList, Like, Cast, Subquery, Over>;
    Node node;
    std::vector<ExprPtr> operands;
    Span span;
    /// Of the tree below; the parser keeps it within limits::expression_height, so recursion over it is safe.
    int height = 1;
};

enum class Join : std::uint8_t { inner, left, right, full };

/// One item of FROM: a table, a table function, or a SELECT in brackets.
struct TableRef {
    /// `play` in play.heroes.
    Name schema;
    Name name;
    bool is_call = false;
    std::vector<ExprPtr> arguments;
    SelectPtr select;
    Name alias;

    Join join = Join::inner;
    ExprPtr on;
    std::vector<Name> using_columns;
    Span span;
};

/// An expression; or, without one, `*` or `table.*`.
struct SelectItem {
    ExprPtr expr;
    Name alias;
    Name star_of;
    Span span;
};

enum class SetOp : std::uint8_t { union_all, union_distinct, intersect, except };

/// One SELECT ... HAVING, or one VALUES.
struct SelectArm {
    /// How it joins the arms before it.
    SetOp op = SetOp::union_all;
    bool distinct = false;
    std::vector<SelectItem> items;
    std::vector<TableRef> from;
    ExprPtr where;
    std::vector<ExprPtr> group_by;
    ExprPtr having;
    std::vector<std::vector<ExprPtr>> values;
    Span span;
};

struct OrderTerm {
    ExprPtr expr;
    bool descending = false;
    std::optional<bool> nulls_first;
};

/// An item of WITH, or the body of a view.
struct NamedSelect {
    Name name;
    std::vector<Name> columns;
    SelectPtr select;
};

struct Select {
    std::vector<NamedSelect> with;
    std::vector<SelectArm> arms;
    std::vector<OrderTerm> order_by;
    ExprPtr limit;
    ExprPtr offset;
    Span span;
};

struct Assignment {
    Name column;
    ExprPtr value;
};

/// The same in a query and in a rule.
struct Update {
    TableRef table;
    std::vector<Assignment> assignments;
    ExprPtr where;
};

} // namespace rpgdb::ast
