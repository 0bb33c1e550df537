#define SQLITE_ENABLE_PREUPDATE_HOOK
#include "dbms/session/journal.hpp"

#include "dbms/storage/callbacks.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

namespace rpgdb::session {
namespace {

std::string keyed_table(std::string_view table, const Shape& shape) {
    return fmt::format("main.{} WHERE {}", storage::quote_name(table),
                       text::join(shape.key, " AND ", [&](std::size_t part) { return shape.columns[part] + " = ?"; }));
}

bool has_same(const Shapes& shapes, const std::string& name, const Shape& shape) {
    const auto found = shapes.find(name);
    return found != shapes.end() && found->second == shape;
}

} // namespace

Shapes read_shapes(storage::Connection& connection) {
    Shapes shapes;
    for (const storage::Row& row : connection.rows("SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND "
                                                   "type IN ('table', 'index') AND substr(name, 1, 7) <> 'sqlite_'")) {
        Shape& shape = shapes[storage::to_text(row[0])];
        shape.sql = storage::to_text(row[1]);
        for (const storage::Row& column :
             connection.rows("SELECT name, pk FROM pragma_table_info(?, 'main')", storage::Row{row[0]})) {
            if (column[1] != storage::Value(0)) {
                shape.key.push_back(shape.columns.size());
            }
            shape.columns.push_back(storage::quote_name(storage::to_text(column[0])));
        }
        shape.by_rowid = shape.key.empty() && !shape.columns.empty();
        if (shape.by_rowid) {
            shape.columns.insert(shape.columns.begin(), "_rowid_");
            shape.key = {0};
        }
    }
    return shapes;
}

Recorder::Recorder(storage::Connection& connection, Journal& journal) : connection_(connection), journal_(journal) {
    connection.on_write = [this](int operation, std::string_view table, std::int64_t old_rowid,
                                 std::int64_t new_rowid) {
        try {
            note(operation, table, old_rowid, new_rowid);
        } catch (...) {
            failure_ = std::current_exception();
        }
    };
}

Recorder::~Recorder() {
    connection_.on_write = nullptr;
}

void Recorder::finish() const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void Recorder::note(int operation, std::string_view table, std::int64_t old_rowid, std::int64_t new_rowid) {
    const auto found = journal_.shapes->find(table);
    if (found == journal_.shapes->end()) {
        return;
    }
    // A table that was made anew is read in its old shape. That is harmless: its old rows were all seen to go, and
    // each new one is seen to come.
    const Shape& shape = found->second;
    const auto value = [&](auto read, std::int64_t rowid, std::size_t place) -> storage::Value {
        sqlite3_value* handle = nullptr;
        const int column = static_cast<int>(place) - (shape.by_rowid ? 1 : 0);
        if (column < 0) {
            return rowid;
        }
        const bool known =
            column < sqlite3_preupdate_count(connection_.handle()) && read(connection_.handle(), column, &handle) == 0;
        return known ? storage::Argument(handle).value() : storage::Value();
    };
    Journal::Rows& rows = journal_.tables[found->first];
    const auto touch = [&](auto read, std::int64_t rowid) {
        storage::Row key;
        for (const std::size_t part : shape.key) {
            key.push_back(value(read, rowid, part));
        }
        return rows.try_emplace(std::move(key));
    };
    if (operation != SQLITE_INSERT) {
        if (const auto [entry, is_first] = touch(sqlite3_preupdate_old, old_rowid); is_first) {
            storage::Row& row = entry->second.emplace();
            for (std::size_t place = 0; place < shape.columns.size(); ++place) {
                row.push_back(value(sqlite3_preupdate_old, old_rowid, place));
            }
        }
    }
    if (operation != SQLITE_DELETE) {
        touch(sqlite3_preupdate_new, new_rowid);
    }
}

std::optional<storage::Row> present_row(storage::Connection& connection, std::string_view table, const Shape& shape,
                                        const storage::Row& key) {
    auto rows =
        connection.rows(fmt::format("SELECT {} FROM {}", text::join(shape.columns), keyed_table(table, shape)), key);
    return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

void restore(storage::Connection& connection, const Journal& journal) {
    const Shapes& past = *journal.shapes;
    for (const auto& [name, shape] : read_shapes(connection)) {
        if (has_same(past, name, shape)) {
            continue;
        }
        if (shape.columns.empty()) {
            connection.script("DROP INDEX IF EXISTS main." + storage::quote_name(name));
        } else {
            connection.drop_table("main." + storage::quote_name(name));
        }
    }
    const Shapes left = read_shapes(connection);
    const auto create = [&](bool indexes) {
        for (const auto& [name, shape] : past) {
            if (shape.columns.empty() == indexes && !left.contains(name)) {
                storage::Statement(connection, shape.sql).step(); // One statement, whatever the file has after it.
            }
        }
    };
    create(false);
    for (const auto& [name, rows] : journal.tables) {
        const Shape& shape = past.at(name);
        // All go before any comes back, since two rows may have swapped a unique value.
        storage::Statement erase(connection, "DELETE FROM " + keyed_table(name, shape));
        for (const auto& [key, row] : rows) {
            erase.with(key).step();
        }
        storage::Statement insert(connection, fmt::format("INSERT INTO main.{} ({}) VALUES ({})",
                                                          storage::quote_name(name), text::join(shape.columns),
                                                          text::join(shape.columns, ", ", [](auto&) { return "?"; })));
        for (const auto& [key, row] : rows) {
            if (row) {
                insert.with(*row).step();
            }
        }
    }
    create(true);
}

} // namespace rpgdb::session
