#pragma once

#include "dbms/catalog/table.hpp"
#include "dbms/storage/atlas.hpp"

namespace rpgdb::catalog {

class Catalog {
public:
    /// Null if there is none.
    [[nodiscard]] const Table* find_table(std::string_view name) const;
    /// The stored tables, by name.
    [[nodiscard]] std::vector<const Table*> tables() const;
    /// Every row, in key order.
    [[nodiscard]] std::vector<storage::Row> rows(const Table& table) const;
    [[nodiscard]] storage::Atlas& atlas() const;
};

} // namespace rpgdb::catalog
