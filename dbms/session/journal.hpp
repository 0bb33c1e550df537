// What a transaction overwrote, and how to put it back. It works below the catalog, where rows, definitions and the
// map are all rows of SQLite's tables. SQLite's session extension would miss new tables and those without a key.
#pragma once

#include "dbms/storage/connection.hpp"

#include <map>
#include <memory>
#include <optional>

namespace rpgdb::session {

/// A table or an index, as SQLite keeps it.
struct Shape {
    std::string sql;
    /// Quoted. An index has none; a table without a primary key has its rowid first.
    std::vector<std::string> columns;
    /// Places in `columns`.
    std::vector<std::size_t> key;
    bool by_rowid = false;

    bool operator==(const Shape&) const = default;
};

using Shapes = std::map<std::string, Shape, std::less<>>;

/// The past, as far as it differs from the present.
struct Journal {
    /// By key. No row where the key was not in use.
    using Rows = std::map<storage::Row, std::optional<storage::Row>>;

    std::shared_ptr<const Shapes> shapes;
    std::map<std::string, Rows, std::less<>> tables;
};

[[nodiscard]] Shapes read_shapes(storage::Connection& connection);

/// Fills a journal for as long as it lives. It keeps each row as it first saw it, so rollbacks do not mislead it.
class Recorder {
public:
    Recorder(storage::Connection& connection, Journal& journal);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// Throws what went wrong while SQLite was calling.
    void finish() const;

private:
    void note(int operation, std::string_view table, std::int64_t old_rowid, std::int64_t new_rowid);

    storage::Connection& connection_;
    Journal& journal_;
    std::exception_ptr failure_;
};

/// Empty if there is none.
[[nodiscard]] std::optional<storage::Row> present_row(storage::Connection& connection, std::string_view table,
                                                      const Shape& shape, const storage::Row& key);

void restore(storage::Connection& connection, const Journal& journal);

} // namespace rpgdb::session
