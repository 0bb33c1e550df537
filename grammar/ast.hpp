// Statements, as they were written.
#pragma once

#include "grammar/ast_rule.hpp"

namespace rpgdb::ast {

struct ColumnDefinition {
    Name name;
    TypeName type;
    bool key = false;
    /// Empty if neither NULL nor NOT NULL was said.
    std::optional<bool> nullable;
    bool unique = false;
    ExprPtr default_value;
    std::vector<ExprPtr> checks;
};

struct CreateTable {
    Name name;
    bool if_not_exists = false;
    std::vector<ColumnDefinition> columns;
    std::vector<Name> key;
    std::vector<std::vector<Name>> uniques;
    std::vector<ExprPtr> checks;
    bool single_row = false;
    /// CREATE TABLE ... AS SELECT
    SelectPtr select;
};

struct AlterTable {
    enum class Change : std::uint8_t { add, drop, rename, redefine, rename_table };

    Name table;
    Change change = Change::add;
    /// What a redefined column may lose.
    enum class Trait : std::uint8_t { none, default_value, not_null, clamp, unique, checks };

    /// To drop or rename a column takes only its name. To redefine one takes only what changes.
    ColumnDefinition column;
    Trait dropped = Trait::none;
    Name new_name;
};

struct CreateIndex {
    Name name;
    bool unique = false;
    Name table;
    std::vector<Name> columns;
};

struct CreateView {
    NamedSelect view;
};

/// What CREATE makes, and DROP and SHOW name.
enum class Kind : std::uint8_t { table, view, index, function, procedure, event, rule, test };

struct Drop {
    Kind kind = Kind::table;
    bool if_exists = false;
    Name name;
};

/// ON CONFLICT: without assignments, DO NOTHING.
struct Upsert {
    std::vector<Name> columns;
    std::vector<Assignment> assignments;
    ExprPtr where;
};

struct Insert {
    /// INSERT OR REPLACE and INSERT OR IGNORE.
    enum class Or : std::uint8_t { fail, replace, ignore };

    Or otherwise = Or::fail;
    TableRef table;
    std::vector<Name> columns;
    /// Null for DEFAULT VALUES.
    SelectPtr rows;
    std::optional<Upsert> upsert;
};

struct Delete {
    TableRef table;
    ExprPtr where;
};

struct Query {
    SelectPtr select;
};

struct Use {
    std::vector<Name> modules;
};

struct Assert {
    ExprPtr condition;
    ExprPtr message;
};

/// SHOW TABLES, or with a name SHOW TABLE items.
struct Show {
    Kind kind = Kind::table;
    Name name;
};

struct Describe {
    TableRef table;
};

struct Transaction {
    enum class Step : std::uint8_t { begin, commit, rollback };

    Step step = Step::begin;
    /// Of a savepoint.
    Name name;
};

/// EXPLAIN RULE night_march
struct ExplainCode {
    Kind kind = Kind::rule;
    Name name;
};

struct TestStep;

struct CreateTest {
    Name name;
    std::int64_t seed = 1;
    std::vector<TestStep> steps;
};

struct Statement {
    using Node = std::variant<Query, Insert, Update, Delete, Assert, CreateTable, AlterTable, CreateIndex, CreateView,
                              CreateFunction, CreateProcedure, CreateEvent, CreateRule, CreateTest, Drop, Use, Show,
                              Describe, Transaction, ExplainCode>;
    Node node;
    bool or_replace = false;
    bool explain = false;
    /// The statement without its semicolon.
    Span span;
    /// With the comments before it, its semicolon, and the rest of that line if it is blank or a comment.
    Span as_typed;
};

/// PLAY 'forward; rest'
struct Play {
    /// What stands between the quotes, as typed.
    Span script;
};

/// EXPECT NOT SAID 'Night falls'
struct Expect {
    enum class What : std::uint8_t { said, shown, offered, drawn, fault };

    What what = What::said;
    bool negated = false;
    std::string text;
};

struct TestStep {
    std::variant<Play, Expect, Statement, Action> node;
    Span span;
};

} // namespace rpgdb::ast
