// The productions that more than one part of the grammar uses. docs/rql.md has the whole grammar.
#pragma once

#include "grammar/ast.hpp"
#include "grammar/cursor.hpp"

namespace rpgdb::grammar {

// words.cpp
bool name(Cursor& at, ast::Name& out);
/// Where nothing else can stand, as after a dot, a reserved word is a name too.
bool any_word(Cursor& at, ast::Name& out);
bool signed_integer(Cursor& at, std::int64_t& out);
/// A number, dice, a text, TRUE, FALSE or NULL.
bool literal(Cursor& at, ast::Expr::Node& out);
bool type_name(Cursor& at, ast::TypeName& out);
/// What stands between the quotes, with doubled quotes halved and every line ending as \n.
[[nodiscard]] std::string unquote(std::string_view inside, char mark);

// expression.cpp
bool expression(Cursor& at, ast::ExprPtr& out);
/// An expression without comparisons or logic.
bool arithmetic(Cursor& at, ast::ExprPtr& out);

// select.cpp
bool select(Cursor& at, ast::SelectPtr& out);
bool with_clause(Cursor& at, std::vector<ast::NamedSelect>& out);
bool order_term(Cursor& at, ast::OrderTerm& out);
/// A table by name, with its alias.
bool target(Cursor& at, ast::TableRef& out);

// change.cpp: each of these starts after its first keyword.
bool insert(Cursor& at, ast::Insert& out);
bool update(Cursor& at, ast::Update& out);
bool delete_from(Cursor& at, ast::Delete& out);

// schema.cpp
bool create_table(Cursor& at, ast::CreateTable& out);
bool alter_table(Cursor& at, ast::AlterTable& out);
bool create_index(Cursor& at, ast::CreateIndex& out);
bool create_view(Cursor& at, ast::CreateView& out);

// rule.cpp
bool create_function(Cursor& at, ast::CreateFunction& out);
bool create_procedure(Cursor& at, ast::CreateProcedure& out);
bool create_event(Cursor& at, ast::CreateEvent& out);
bool create_rule(Cursor& at, ast::CreateRule& out);

// test.cpp
bool create_test(Cursor& at, ast::CreateTest& out);

// action.cpp
bool action(Cursor& at, ast::Action& out);
/// DO ... END
bool body(Cursor& at, ast::Block& out);

// statement.cpp
bool statement(Cursor& at, ast::Statement& out);

} // namespace rpgdb::grammar
