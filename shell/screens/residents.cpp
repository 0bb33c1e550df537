#include "shell/screens/residents.hpp"

#include "dbms/catalog/schema.hpp"

#include <fmt/core.h>

namespace rpgdb::screens {
namespace {

/// The kind, the key and a note.
std::string resident_columns(const catalog::Table& table) {
    if (table.name == "encounters") {
        return "kind, id, trim(iif(done, 'done ', '') || iif(hidden, 'hidden ', '') || coalesce(monster, item, figure, "
               "''))";
    }
    const std::string name = storage::to_literal(table.name);
    return table.has_named_rows() ? fmt::format("{0}, {1}, {0}", name, catalog::identity_sql(table).front())
                                  : fmt::format("{0}, {0}, ''", name);
}

} // namespace

void Residents::read(const catalog::Table& table) {
    const std::string sql =
        fmt::format("SELECT zone, y * {} + x, {} FROM {} WHERE x BETWEEN 0 AND {} AND y IS NOT NULL",
                    storage::zone_side, resident_columns(table), table.sql_name, storage::zone_side - 1);
    for (storage::Statement rows(desk_.world().connection(), sql); rows.step();) {
        if (const auto zone = desk_.atlas().find(rows.bytes(0))) {
            all_.emplace(std::pair(*zone, static_cast<int>(rows.integer(1))),
                         Resident{std::string(rows.bytes(2)), std::string(rows.bytes(3)), std::string(rows.bytes(4))});
        }
    }
}

std::vector<Resident> Residents::in(const storage::Spot& spot) {
    if (edition_ != desk_.rows_edition()) {
        all_.clear();
        for (const catalog::Table* table : desk_.catalog().tables()) {
            if (position_in(table->columns)) {
                read(*table);
            }
        }
        edition_ = desk_.rows_edition();
    }
    std::vector<Resident> found;
    for (auto [each, end] = all_.equal_range({spot.zone, spot.offset()}); each != end; ++each) {
        found.push_back(each->second);
    }
    return found;
}

} // namespace rpgdb::screens
