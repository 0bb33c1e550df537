#include "dbms/binder/select.hpp"

#include "dbms/binder/operators.hpp"
#include "dbms/binder/typing.hpp"
#include "dbms/catalog/values.hpp"
#include "dbms/query/sql.hpp"
#include "dbms/query/statements.hpp"

#include <fmt/core.h>

namespace rpgdb::query {

bool Call::explained(const std::string& sql) const {
    if (statement.explain) {
        Result{text_headings({"sql"}), {{sql}}}.send(sink);
    }
    return statement.explain;
}

std::vector<storage::Row> rows_of(World& world, const std::string& sql, std::size_t width) {
    std::vector<storage::Row> rows;
    for (storage::Statement query(world.connection(), sql); query.step();) {
        query.read(rows.emplace_back(width));
    }
    return rows;
}

void execute(const Call& call, const ast::Query& query) {
    binder::Context context(call.catalog());
    const binder::SelectPtr select = binder::bind_select({context}, *query.select);
    const std::string sql = SqlWriter().select(*select);
    if (call.explained(sql)) {
        return;
    }
    std::vector<Heading> headings;
    for (std::size_t i = 0; i < select->columns.size(); ++i) {
        headings.push_back({select->headings[i], select->columns[i].domain.type});
    }
    storage::Statement statement(call.world.connection(), sql);
    storage::Row row(headings.size());
    bool more = statement.step(); // Most faults show now, before anything is printed.
    call.sink.begin(headings);
    for (; more; more = statement.step()) {
        statement.read(row);
        call.sink.row(row);
    }
    call.sink.end();
}

void execute(const Call& call, const ast::Assert& assertion) {
    binder::Context context(call.catalog());
    const auto bound = [&](const ast::Expr& syntax, catalog::Type::Kind kind) -> binder::ExprPtr {
        return binder::without_aggregate(binder::bind_as({context}, syntax, {kind}), "in ASSERT");
    };
    const auto value = [&](const binder::Expr& expr, std::string_view test = {}) {
        return rows_of(call.world, fmt::format("SELECT ({}){}", SqlWriter().expression(expr), test), 1).front().front();
    };
    const binder::ExprPtr condition = bound(*assertion.condition, catalog::Type::Kind::boolean);
    const binder::ExprPtr message = assertion.message ? bound(*assertion.message, catalog::Type::Kind::text) : nullptr;
    const storage::Value holds = value(*condition, " <> 0");
    if (holds == storage::Value(1)) {
        return;
    }
    std::string hint = storage::is_null(holds) ? "this is NULL" : "";
    const auto* op = condition->as<ast::BinaryOp>();
    if (condition->as<ast::Between>() != nullptr ||
        (op != nullptr && *op >= ast::BinaryOp::equal && *op <= ast::BinaryOp::greater_equal)) {
        const binder::Expr& left = *condition->operands.front();
        hint = "the left side is " + catalog::to_literal(left.type, value(left));
    }
    throw Error(assertion.condition->span,
                "assertion failed" + (message ? ": " + storage::to_text(value(*message)) : ""), hint);
}

} // namespace rpgdb::query
