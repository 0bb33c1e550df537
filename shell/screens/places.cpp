#include "shell/screens/places.hpp"

#include "dbms/catalog/schema.hpp"

#include <fmt/core.h>

namespace rpgdb::screens {
namespace {

std::optional<storage::CellName> cell_of(const storage::Value& zone, const storage::Value& x, const storage::Value& y) {
    const auto* id = std::get_if<std::string>(&zone);
    const auto* east = std::get_if<std::int64_t>(&x);
    const auto* north = std::get_if<std::int64_t>(&y);
    if (id == nullptr || east == nullptr || north == nullptr || !storage::within_zone(*east) ||
        !storage::within_zone(*north)) {
        return std::nullopt;
    }
    return storage::CellName{*id, static_cast<int>(*east), static_cast<int>(*north)};
}

std::optional<storage::CellName> world_cell(storage::Atlas& atlas, const storage::Value& wx, const storage::Value& wy) {
    const auto* east = std::get_if<std::int64_t>(&wx);
    const auto* north = std::get_if<std::int64_t>(&wy);
    const auto zone = east == nullptr || north == nullptr
                          ? std::nullopt
                          : atlas.zone_at(storage::zone_of(*east), storage::zone_of(*north));
    const auto inside = [](std::int64_t at) {
        return static_cast<int>(at - storage::zone_of(at) * storage::zone_side);
    };
    return zone ? std::optional(atlas.name({*zone, inside(*east), inside(*north)})) : std::nullopt;
}

} // namespace

void Places::add(const storage::CellName& cell) {
    auto zone = zones_.find(cell.zone);
    if (zone == zones_.end()) {
        zone = zones_.emplace(cell.zone, Rows{}).first;
    }
    size_ += ~zone->second[cell.y] >> cell.x & 1U;
    zone->second[cell.y] |= std::uint64_t{1} << cell.x;
}

const Places::Rows* Places::in(std::string_view zone) const {
    const auto found = zones_.find(zone);
    return found == zones_.end() ? nullptr : &found->second;
}

Locator::Locator(const catalog::Catalog& catalog, const ResultSet& rows) {
    const auto zone = rows.column_named("zone");
    if (const auto x = rows.column_named("x"), y = rows.column_named("y"); zone && x && y) {
        find_ = [=](const storage::Row& row) { return cell_of(row[*zone], row[*x], row[*y]); };
    }
    for (int column = 0; column < rows.columns() && !find_; ++column) {
        if (rows.headings()[column].type.is(catalog::Type::Kind::cell)) {
            find_ = [=](const storage::Row& row) {
                const auto* name = std::get_if<std::string>(&row[column]);
                return name == nullptr ? std::nullopt : storage::parse_cell(*name);
            };
        }
    }
    if (const auto wx = rows.column_named("wx"), wy = rows.column_named("wy"); wx && wy && !find_) {
        find_ = [=, &catalog](const storage::Row& row) { return world_cell(catalog.atlas(), row[*wx], row[*wy]); };
    }
    for (int column = 0; column < rows.columns() && !find_; ++column) {
        const catalog::Type& type = rows.headings()[column].type;
        const catalog::Table* table = catalog.find_table(type.table);
        if (table != nullptr && table->has_named_rows() && catalog::position_in(table->columns)) {
            const std::string sql = fmt::format("SELECT zone, x, y FROM {} WHERE {} = ?",
                                                (type.in_play ? catalog.play_table(*table) : *table).sql_name,
                                                catalog::identity_sql(*table).front());
            find_ = [=, &catalog, found = std::vector<storage::Row>()](const storage::Row& row) mutable {
                found = catalog.connection().rows(sql, {&row[column], 1});
                return found.empty() ? std::nullopt : cell_of(found[0][0], found[0][1], found[0][2]);
            };
        }
    }
}

Places places_of(const catalog::Catalog& catalog, const ResultSet& rows) {
    const Locator locate(catalog, rows);
    Places places;
    storage::Row row;
    for (int index = 0; locate.finds_any() && index < rows.size(); ++index) {
        rows.read(index, row);
        if (const auto cell = locate(row)) {
            places.add(*cell);
        }
    }
    return places;
}

} // namespace rpgdb::screens
