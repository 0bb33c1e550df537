// Rules, procedures, functions and events, as they were written.
#pragma once

#include "grammar/ast_query.hpp"

namespace rpgdb::ast {

struct Action;
using Block = std::vector<Action>;

/// 'You find {item.name}.' has the pieces "You find " and ".", with one value between them.
struct Template {
    std::vector<std::string> pieces;
    std::vector<ExprPtr> values;
    Span span;
};

struct Let {
    Name name;
    std::optional<TypeName> type;
    bool nullable = false;
    ExprPtr value;
};

struct Set {
    ExprPtr target;
    ExprPtr value;
};

struct Branch {
    ExprPtr condition;
    Block body;
};

struct If {
    std::vector<Branch> branches;
    Block otherwise;
};

/// `hero IN heroes WHERE ... ORDER BY ... LIMIT ...`
struct Rows {
    Name alias;
    Name table;
    ExprPtr where;
    std::vector<OrderTerm> order_by;
    ExprPtr limit;
};

struct ForRows {
    Rows rows;
    Block body;
};

struct ForRange {
    Name name;
    ExprPtr low;
    ExprPtr high;
    Block body;
};

struct While {
    ExprPtr condition;
    Block body;
};

struct CallProcedure {
    Name name;
    std::vector<ExprPtr> arguments;
};

struct Raise {
    Name name;
    std::vector<ExprPtr> arguments;
    bool later = false;
};

struct Return {};
struct Stop {};

struct Say {
    Template text;
};

/// Without a table, `rows.alias` is the option's own name and `rows.where` its WHEN.
struct Option {
    Rows rows;
    Template label;
    Block body;
};

struct Choose {
    std::vector<Option> options;
    bool cancellable = false;
    bool typed = false;
    bool has_default = false;
    Block otherwise;
};

struct Ask {
    Name name;
    ExprPtr low;
    ExprPtr high;
};

struct Finish {
    ExprPtr outcome;
};

struct Draw {
    ExprPtr picture;
    ExprPtr column;
    ExprPtr y;
};

struct Print {
    Template text;
    ExprPtr line;
    ExprPtr column;
    ExprPtr width;
};

struct Sound {
    ExprPtr pitch;
    ExprPtr length;
};

struct Clear {};

struct DrawMap {
    ExprPtr corner;
    ExprPtr columns;
    ExprPtr rows;
    Name tile;
    ExprPtr column;
    ExprPtr y;
};

struct Log {
    Name table;
    std::vector<ExprPtr> values;
};

struct Action {
    using Node = std::variant<Return, Stop, Update, Let, Set, If, ForRows, ForRange, While, CallProcedure, Raise, Say,
                              Choose, Ask, Finish, Draw, Print, Sound, Clear, DrawMap, Log>;
    Node node;
    Span span;
};

struct Parameter {
    Name name;
    TypeName type;
    bool nullable = false;
};

struct CreateFunction {
    Name name;
    std::vector<Parameter> parameters;
    std::optional<TypeName> result;
    ExprPtr body;
};

struct CreateProcedure {
    Name name;
    std::vector<Parameter> parameters;
    Block body;
};

struct CreateEvent {
    Name name;
    std::vector<Parameter> parameters;
};

struct CreateRule {
    Name name;
    Name event;
    /// What the event's first arguments must equal; `_` matches anything.
    std::vector<ExprPtr> pattern;
    std::int64_t priority = 0;
    bool once = false;
    ExprPtr when;
    Block body;
};

} // namespace rpgdb::ast
