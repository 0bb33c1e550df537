// A world's bound rules. The binder has checked names and types; ranges, NULLs, recursion and what a machine can
// do at all are the compiler's to check.
#pragma once

#include "dbms/binder/expression.hpp"

#include <map>

namespace rpgdb::binder {

struct Action;
using Block = std::vector<Action>;

/// One more piece than values.
struct Template {
    std::vector<std::string> pieces;
    std::vector<ExprPtr> values;
    Span span;
};

struct Let {
    VariablePtr variable;
    ExprPtr value;
};

/// The target is a VariableOf, a ColumnOf, a Field, a CellPart (terrain or marked), or the `cell` of a row: a
/// Builtin::cell of three such columns.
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

/// Rows of one table, in key order unless told otherwise; key order breaks ties.
struct Rows {
    SourcePtr source;
    ExprPtr where;
    std::vector<OrderTerm> order_by;
    ExprPtr limit;
};

struct ForRows {
    Rows rows;
    Block body;
};

struct ForRange {
    VariablePtr variable;
    ExprPtr low;
    ExprPtr high;
    Block body;
};

struct While {
    ExprPtr condition;
    Block body;
};

/// `procedure` is a key of Program::procedures.
struct CallProcedure {
    std::string procedure;
    std::vector<ExprPtr> arguments;
};

/// `event` is a key of Program::events.
struct Raise {
    std::string event;
    std::vector<ExprPtr> arguments;
    bool later = false;
};

/// Leaves this rule or procedure.
struct Return {};
/// Leaves this rule, and the event's later rules do not run. Only in a rule.
struct Stop {};

struct Say {
    Template text;
};

/// One option for each of the rows; or, where `rows.source` is null, one called `name`, offered if `rows.where` holds.
struct Option {
    std::string name;
    Rows rows;
    Template label;
    Block body;
};

/// `otherwise` runs if nothing is offered, or the menu is cancelled. Only a menu with ELSE can be cancelled.
struct Choose {
    std::vector<Option> options;
    bool cancellable = false;
    /// The options are not shown: the player types one's label.
    bool typed = false;
    /// A script that names no option cancels it.
    bool has_default = false;
    Block otherwise;
};

struct Ask {
    VariablePtr variable;
    ExprPtr low;
    ExprPtr high;
};

/// Ends the game. `FINISH won` is bound as a Set of party.outcome, and then this.
struct Finish {};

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
    /// A column of `terrains`.
    std::size_t tile = 0;
    ExprPtr column;
    ExprPtr y;
};

/// A value for each column.
struct Log {
    const catalog::Table* table = nullptr;
    std::vector<ExprPtr> values;
};

struct Action {
    using Node = std::variant<Return, Stop, Update, Let, Set, If, ForRows, ForRange, While, CallProcedure, Raise, Say,
                              Choose, Ask, Finish, Draw, Print, Sound, Clear, DrawMap, Log>;
    Node node;
    Span span;
};

struct Procedure {
    std::string name;
    std::vector<VariablePtr> parameters;
    Block body;
    Span span;
};

struct Rule {
    std::string name;
    bool once = false;
    /// The pattern after ON and the WHEN, as one condition; null for none.
    ExprPtr condition;
    Block body;
    Span span;
};

/// Its rules read its parameters, and are in the order they run.
struct Event {
    std::string name;
    std::vector<VariablePtr> parameters;
    std::vector<Rule> rules;
    Span span;
};

struct Program {
    std::map<std::string, std::shared_ptr<const Function>> functions;
    std::map<std::string, Procedure> procedures;
    std::map<std::string, Event> events;
};

} // namespace rpgdb::binder
