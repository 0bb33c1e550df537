#include "dbms/binder/change.hpp"
#include "dbms/binder/operators.hpp"
#include "dbms/binder/select.hpp"
#include "dbms/binder/sources.hpp"
#include "dbms/binder/typing.hpp"
#include "dbms/catalog/schema.hpp"
#include "dbms/query/sql.hpp"
#include "dbms/query/statements.hpp"
#include "dbms/query/writer.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::query {
namespace {

class Insertion {
public:
    Insertion(const Call& call, const ast::Insert& syntax, const catalog::Table& table)
        : call_(call), syntax_(syntax), table_(table), context_(call.catalog()), writer_(call.world.writer(table)) {}

    void run() {
        list_columns();
        std::vector<storage::Row> rows = syntax_.rows ? given_rows() : std::vector<storage::Row>(1);
        if (syntax_.upsert) {
            bind_upsert(*syntax_.upsert);
        }
        if (call_.statement.explain) {
            static_cast<void>(call_.explained((sql_.empty() ? "" : sql_ + ";\n") + insert_sql(table_)));
            return;
        }
        try {
            for (std::size_t tag = 0; tag < rows.size(); ++tag) {
                storage::heed_interrupt();
                storage::Row row = writer_.defaults();
                for (std::size_t i = 0; i < rows[tag].size(); ++i) {
                    assign(table_, row, columns_[i], std::move(rows[tag][i]));
                }
                rows[tag] = {};
                add(std::move(row), tag);
            }
            writer_.finish();
        } catch (const RowError& error) {
            throw error.at(place_of(error));
        }
    }

private:
    void list_columns() {
        columns_.reserve(table_.columns.size());
        for (const ast::Name& name : syntax_.columns) {
            const auto column = binder::assigned_column(table_, name);
            if (std::count(columns_.begin(), columns_.end(), column) > 0) {
                throw Error(name.span, fmt::format("'{}' is listed twice", name.text));
            }
            columns_.push_back(column);
        }
        for (std::size_t column = 0; syntax_.columns.empty() && column < table_.columns.size(); ++column) {
            columns_.emplace_back(column);
        }
    }

    [[nodiscard]] binder::Expected expected(std::size_t place) const {
        const catalog::Type& type = binder::assigned(table_, columns_[place]).domain.type;
        return {type, type.table == table_.name ? binder::Expected::Keys::fresh : binder::Expected::Keys::checked};
    }

    void require_width(std::size_t given, const Span& where) const {
        if (given != columns_.size()) {
            throw Error(where, fmt::format("{} values for {} columns", given, columns_.size()),
                        syntax_.columns.empty()
                            ? fmt::format("{} has {}", table_.name, text::join(names_of(table_.columns)))
                            : "");
        }
    }

    [[nodiscard]] const std::vector<std::vector<ast::ExprPtr>>* plain_values() const {
        const ast::Select& select = *syntax_.rows;
        const bool plain = select.with.empty() && select.arms.size() == 1 && select.order_by.empty() && !select.limit;
        return plain && !select.arms.front().values.empty() ? &select.arms.front().values : nullptr;
    }

    /// Constants need no SQL, and scripts are mostly those.
    storage::Value value_of(const ast::Expr& syntax, std::size_t place) {
        const catalog::Column& column = binder::assigned(table_, columns_[place]);
        const binder::ExprPtr value = columns_[place] ? binder::bind({context_}, syntax, expected(place))
                                                      : binder::bind_as({context_}, syntax, column.domain.type);
        binder::require_storable(value->type, syntax.span, column);
        if (const auto* literal = value->as<binder::Literal>()) {
            return literal->value;
        }
        const std::string sql = "SELECT " + SqlWriter().expression(*binder::without_aggregate(value, "in VALUES"));
        return rows_of(call_.world, sql, 1).front().front();
    }

    /// All are worked out before the first is stored.
    std::vector<storage::Row> given_rows() {
        if (const auto* values = plain_values()) {
            std::vector<storage::Row> rows;
            for (const std::vector<ast::ExprPtr>& syntax : *values) {
                require_width(syntax.size(), syntax.front()->span.through(syntax.back()->span));
                storage::Row& row = rows.emplace_back();
                row.reserve(syntax.size());
                for (const ast::ExprPtr& each : syntax) {
                    row.push_back(value_of(*each, row.size()));
                }
            }
            return rows;
        }
        std::vector<binder::Expected> wanted;
        for (std::size_t place = 0; place < columns_.size(); ++place) {
            wanted.push_back(expected(place));
        }
        const binder::SelectPtr select = binder::bind_select({context_}, *syntax_.rows, wanted);
        require_width(select->columns.size(), syntax_.rows->span);
        for (std::size_t place = 0; place < columns_.size(); ++place) {
            const auto& items = select->arms.front().items;
            binder::require_storable(select->columns[place].domain.type,
                                     items.empty() ? select->span : items[place]->span,
                                     binder::assigned(table_, columns_[place]));
        }
        sql_ = SqlWriter().select(*select);
        return call_.statement.explain ? std::vector<storage::Row>() : selected_rows();
    }

    [[nodiscard]] std::vector<storage::Row> selected_rows() const {
        if (table_.name != "zones") {
            return rows_of(call_.world, sql_, columns_.size());
        }
        auto rows = rows_of(call_.world, fmt::format("SELECT * FROM ({}) LIMIT {}", sql_, storage::max_zones + 1),
                            columns_.size());
        if (rows.size() > storage::max_zones) {
            throw Error(fmt::format("a world can have {} zones at most", storage::max_zones));
        }
        return rows;
    }

    void bind_upsert(const ast::Upsert& upsert) {
        for (const ast::Name& name : upsert.columns) {
            conflict_columns_.push_back(table_.column(name));
        }
        if (upsert.assignments.empty()) {
            return;
        }
        const auto stored = binder::source_of(context_, table_, syntax_.table.alias, {});
        const auto excluded = binder::source_of(context_, table_, {"excluded"}, {});
        const binder::Scope scope{.context = context_, .sources = {stored.get()}, .rows = {excluded.get()}};
        assignments_ = binder::bind_assignments(scope, table_, upsert.assignments);
        SqlWriter sql;
        const std::string values =
            text::join(assignments_, ", ", [&](const auto& each) { return sql.expression(*each.value); });
        update_.emplace(call_.world.connection(),
                        fmt::format("SELECT {} FROM {}, {}{}", values, SqlWriter::parameter_row(*stored),
                                    SqlWriter::parameter_row(*excluded, table_.columns.size() + 1),
                                    sql.where(binder::conjuncts(binder::bind_where(scope, upsert.where)))));
    }

    void add(storage::Row row, std::size_t tag) {
        if (!syntax_.upsert && syntax_.otherwise == ast::Insert::Or::fail) {
            writer_.insert(std::move(row), tag);
            return;
        }
        // A column that is missing matters only if the row turns out to be new.
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (!storage::is_null(row[column])) {
                writer_.conform(row, column, tag);
            }
        }
        std::vector<storage::Row> rivals = writer_.rivals(row, conflict_columns_);
        if (rivals.empty()) {
            writer_.insert(std::move(row), tag);
        } else if (update_) {
            update_rival(rivals.front(), row, tag);
        } else if (!syntax_.upsert && syntax_.otherwise == ast::Insert::Or::replace) {
            const bool same_key = std::all_of(table_.key.begin(), table_.key.end(),
                                              [&](std::size_t part) { return rivals.front()[part] == row[part]; });
            writer_.erase({rivals.begin() + (same_key ? 1 : 0), rivals.end()});
            same_key ? replace(rivals.front(), std::move(row), tag) : writer_.insert(std::move(row), tag);
        }
    }

    void update_rival(const storage::Row& rival, const storage::Row& excluded, std::size_t tag) {
        storage::Row both(rival.begin(), rival.begin() + std::ssize(table_.columns));
        both.insert(both.end(), excluded.begin(), excluded.end());
        if (update_->with(both).step()) {
            storage::Row values = update_->row();
            update_->reset();
            storage::Row after = rival;
            for (std::size_t i = 0; i < values.size(); ++i) {
                assign(table_, after, assignments_[i].column, std::move(values[i]));
            }
            replace(rival, std::move(after), tag);
        }
    }

    void replace(const storage::Row& before, storage::Row after, std::size_t tag) {
        try {
            writer_.replace({{before, std::move(after)}});
        } catch (const RowError& error) {
            throw RowError(error, tag, update_ ? std::nullopt : error.column);
        }
    }

    [[nodiscard]] Span place_of(const RowError& error) const {
        const auto* values = syntax_.rows ? plain_values() : nullptr;
        if (values == nullptr) {
            return call_.statement.span;
        }
        const std::vector<ast::ExprPtr>& row = values->at(error.tag);
        const auto place = std::find(columns_.begin(), columns_.end(), error.column);
        return error.column && place != columns_.end() ? row[place - columns_.begin()]->span
                                                       : row.front()->span.through(row.back()->span);
    }

    const Call& call_;
    const ast::Insert& syntax_;
    /// The writer's copy, which outlives the renaming of a key.
    const catalog::Table& table_;
    binder::Context context_;
    TableWriter& writer_;
    std::vector<std::optional<std::size_t>> columns_;
    std::string sql_;

    std::vector<std::size_t> conflict_columns_;
    std::vector<binder::Assignment> assignments_;
    std::optional<storage::Statement> update_;
};

} // namespace

void execute(const Call& call, const ast::Insert& insert) {
    const catalog::Table& table = binder::changed_table(call.catalog(), insert.table);
    if (table.form == catalog::Table::Form::cells) {
        throw Error(insert.table.span, "cells come and go with their zones", "INSERT INTO zones, then UPDATE geo");
    }
    Insertion(call, insert, call.world.writer(table).table()).run();
}

} // namespace rpgdb::query
