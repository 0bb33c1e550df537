// Where a value of a result is stored, so that an edit of it can be written as a statement.
#pragma once

#include "dbms/catalog/catalog.hpp"
#include "shell/screens/result_set.hpp"

namespace rpgdb::screens {

struct Origin {
    std::string table;
    catalog::Column column;
    bool is_key = false;
    /// " WHERE id = wolf"; empty for a table of a single row.
    std::string where;
};

/// Throws Error, saying why, if the value is computed or the result lacks its row's key.
[[nodiscard]] Origin origin_of(const catalog::Catalog& catalog, const ResultSet& rows, int row, int column);

} // namespace rpgdb::screens
