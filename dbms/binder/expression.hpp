// Bound expressions and queries: every name is resolved and every type checked. One tree serves both back ends,
// SQL and bytecode. It points into the catalog and the source text, and is good while neither changes.
#pragma once

#include "dbms/catalog/table.hpp"
#include "dbms/storage/cell.hpp"

#include <functional>
#include <memory>

namespace rpgdb::binder {

struct Expr;
struct Select;
struct Function;
using ExprPtr = std::shared_ptr<const Expr>;
using SelectPtr = std::shared_ptr<const Select>;

/// A parameter, or a local of a rule.
struct Variable {
    std::string name;
    /// Without a declared type, only `domain.type` means anything.
    catalog::Domain domain;
    bool declared = false;
    /// Some SET writes it.
    bool reassigned = false;
    Span span;
};
using VariablePtr = std::shared_ptr<const Variable>;

/// An item of WITH.
struct CommonTable {
    /// Unique among sources and common tables.
    int id = 0;
    SelectPtr select;
    bool recursive = false;
};

/// One appearance of a table: in FROM, as the target of an UPDATE, or as the rows of a FOR.
struct Source {
    /// Unique within a statement, the functions that it calls included.
    int id = 0;
    std::string alias;
    std::vector<catalog::Column> columns;

    /// Exactly one of these three is set. A view is a `select`.
    const catalog::Table* table = nullptr;
    SelectPtr select;
    const CommonTable* common = nullptr;
    /// Of a table function.
    std::vector<ExprPtr> arguments;

    ast::Join join = ast::Join::inner;
    ExprPtr on;
    Span span;
};
using SourcePtr = std::shared_ptr<const Source>;

/// With the type of a `ref`, the value is a key that exists; dice are in their stored form.
struct Literal {
    storage::Value value;

    bool operator==(const Literal&) const = default;
};

/// A column of the current row of a source. A source's bare alias is its key column.
struct ColumnOf {
    const Source* source = nullptr;
    std::size_t column = 0;

    bool operator==(const ColumnOf&) const = default;
};

struct VariableOf {
    const Variable* variable = nullptr;

    bool operator==(const VariableOf&) const = default;
};

/// A column of the row whose key is the operands: `monster.name`, `items[bread].name`, `scenery[t, s].picture`, and
/// with no operands `party.gold`. NULL if an operand is NULL or there is no such row.
struct Field {
    const catalog::Table* table = nullptr;
    std::size_t column = 0;

    bool operator==(const Field&) const = default;
};

/// A field of the cell that is the one operand. NULL if the cell is.
struct CellPart {
    storage::CellField field = storage::CellField::zone;

    bool operator==(const CellPart&) const = default;
};

/// The functions that both back ends need to tell apart. The column `cell` of a table is Builtin::cell of its zone,
/// x and y. builtins.cpp has the signatures.
enum class Builtin : std::uint8_t {
    /// One that only queries have; Call::name says which.
    other,
    abs,
    least,
    greatest,
    coalesce,
    nullif,
    cell,
    offset,
    distance,
    roll,
    min_roll,
    max_roll,
    toward,
    beat,
};

struct Call {
    Builtin function = Builtin::other;
    /// Its name in SQL.
    std::string_view name;

    bool operator==(const Call&) const = default;
};

/// count(*) has no operands. group_concat has the value and the separator.
struct Aggregate {
    enum class Function : std::uint8_t { count, sum, total, avg, min, max, group_concat };

    Function function = Function::count;
    bool distinct = false;

    bool operator==(const Aggregate&) const = default;
};

/// A call of a function written in RQL; the operands are its arguments.
struct Apply {
    std::shared_ptr<const Function> function;

    bool operator==(const Apply&) const = default;
};

/// To the expression's own type.
struct Cast {
    bool operator==(const Cast&) const = default;
};

/// With IN, the one operand is the value sought. As a value it is NULL for no row, and an error for several.
struct Subquery {
    ast::SubqueryUse use = ast::SubqueryUse::value;
    SelectPtr select;

    bool operator==(const Subquery&) const = default;
};

/// `x IS NULL` is BinaryOp::is with a NULL literal on the right. UnaryOp::plus never appears. iif() is a Case.
/// The call under an Over is a Call, even of sum or count.
struct Expr {
    using Node = std::variant<Literal, ColumnOf, VariableOf, Field, CellPart, ast::UnaryOp, ast::BinaryOp, ast::Case,
                              ast::Between, ast::InList, Call, Aggregate, Apply, Cast, Subquery, ast::Over>;
    Node node;
    std::vector<ExprPtr> operands;
    catalog::Type type;
    Span span;

    template <class T>
    [[nodiscard]] const T* as() const {
        return std::get_if<T>(&node);
    }
};

struct Function {
    std::string name;
    std::vector<VariablePtr> parameters;
    ExprPtr body;
    /// What RETURNS says, if it was given.
    std::optional<catalog::Domain> result;
    Span span;
};

struct OrderTerm {
    ExprPtr expr;
    bool descending = false;
    std::optional<bool> nulls_first;
};

struct Arm {
    ast::SetOp op = ast::SetOp::union_all;
    bool distinct = false;
    std::vector<ExprPtr> items;
    std::vector<SourcePtr> from;
    ExprPtr where;
    /// It has GROUP BY or an aggregate.
    bool grouped = false;
    std::vector<ExprPtr> group_by;
    ExprPtr having;
    /// For VALUES, which has nothing else.
    std::vector<std::vector<ExprPtr>> values;
};

struct Select {
    std::vector<std::shared_ptr<const CommonTable>> with;
    std::vector<Arm> arms;
    std::vector<catalog::Column> columns;
    /// The columns' names in the letter case that they were given.
    std::vector<std::string> headings;
    /// As written: the back end breaks ties by key. With several arms, or VALUES, each term is a Literal: the index
    /// of a column.
    std::vector<OrderTerm> order_by;
    ExprPtr limit;
    ExprPtr offset;
    Span span;
};

/// An UPDATE of the column `cell` stays one assignment, with no `column`.
struct Assignment {
    std::optional<std::size_t> column;
    ExprPtr value;
};

/// Every value is computed from the rows as they were before the statement.
struct Update {
    SourcePtr target;
    std::vector<Assignment> assignments;
    ExprPtr where;
};

/// A column of a source.
[[nodiscard]] ExprPtr column_of(const Source& source, std::size_t column, const Span& span = {});

[[nodiscard]] ExprPtr make(Expr::Node node, catalog::Type type, const Span& span, std::vector<ExprPtr> operands = {});

/// Whether two expressions are the same but for their spelling.
[[nodiscard]] bool same(const Expr& a, const Expr& b);

/// Calls `visit` on an expression and, where it returns true, on all below it: operands and subqueries, but not the
/// bodies of functions.
using Visitor = std::function<bool(const Expr&)>;
void walk(const ExprPtr& expr, const Visitor& visit);
void walk(const Select& select, const Visitor& visit);

/// The first aggregate that belongs to the expression's own query, or null.
[[nodiscard]] const Expr* find_aggregate(const Expr& expr);

/// The terms of `a AND b AND c`; none for a null pointer.
[[nodiscard]] std::vector<ExprPtr> conjuncts(const ExprPtr& condition);

} // namespace rpgdb::binder
