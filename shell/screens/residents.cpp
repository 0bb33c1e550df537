#include "shell/screens/residents.hpp"

#include "dbms/catalog/schema.hpp"

#include <fmt/core.h>

#include <algorithm>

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

std::vector<Resident> Residents::in(const storage::Spot& spot) {
    if (edition_ != desk_.edition() || zone_ != spot.zone) {
        of_zone_.clear();
        for (const catalog::Table* table : desk_.catalog().tables()) {
            if (!position_in(table->columns)) {
                continue;
            }
            const std::string sql = fmt::format("SELECT x, y, {} FROM {} WHERE zone = ? AND x + y IS NOT NULL",
                                                resident_columns(*table), table->sql_name);
            const storage::Row zone{desk_.atlas().zones()[spot.zone].id};
            storage::Statement rows(desk_.world().connection(), sql);
            for (rows.with(zone); rows.step();) {
                of_zone_.push_back({{spot.zone, static_cast<int>(rows.integer(0)), static_cast<int>(rows.integer(1))},
                                    std::string(rows.bytes(2)),
                                    std::string(rows.bytes(3)),
                                    std::string(rows.bytes(4))});
            }
        }
        edition_ = desk_.edition();
        zone_ = spot.zone;
    }
    std::vector<Resident> found;
    std::copy_if(of_zone_.begin(), of_zone_.end(), std::back_inserter(found),
                 [&](const Resident& each) { return each.spot == spot; });
    return found;
}

} // namespace rpgdb::screens
