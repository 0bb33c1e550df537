#include "dbms/exchange/contents.hpp"

#include "dbms/exchange/table_file.hpp"
#include "dbms/storage/world_file.hpp"

namespace rpgdb::exchange {

Contents::Contents(query::World& world, const std::optional<Names>& only) {
    const catalog::Catalog& catalog = world.catalog();
    if (!only) {
        texts = texts_of(world);
    }
    for (const std::string& name : only ? std::vector(only->begin(), only->end())
                                        : catalog.definitions().names(catalog::Definition::Kind::table)) {
        if (const catalog::Table* table = catalog.find_table(name)) {
            tables[name] = {catalog::names_of(table->columns), catalog.rows(*table)};
        }
    }
    if (only && !only->contains("rpgdb_cells")) {
        return;
    }
    for (storage::Statement zone(world.connection(), "SELECT zone, cells FROM rpgdb_cells"); zone.step();) {
        zones[std::string(zone.bytes(0))] = storage::unpack_cells(zone.bytes(1));
    }
}

Files Contents::texts_of(query::World& world) {
    Files texts;
    for (const catalog::Definition& each : world.catalog().definitions().all()) {
        std::string& text = texts[each.file];
        text += text.empty() || text.ends_with('\n') || each.text.starts_with('\n') ? "" : "\n";
        text += each.text;
    }
    return texts;
}

Rows Contents::rows(const catalog::Table& table) const {
    const auto found = tables.find(table.name);
    if (found == tables.end() || found->second.columns == catalog::names_of(table.columns)) {
        return found == tables.end() ? Rows{} : found->second.rows;
    }
    Rows shaped;
    for (const storage::Row& row : found->second.rows) {
        shaped.push_back(reshaped(row, found->second.columns, table));
    }
    return shaped;
}

Names differing_tables(query::World& world, const Contents& wanted, const Contents& found) {
    Names names;
    for (const auto& [name, table] : wanted.tables) {
        if (!found.tables.contains(name) || found.rows(world.catalog().table(name)) != table.rows) {
            names.insert(name);
        }
    }
    if (found.zones != wanted.zones) {
        names.insert("geo");
    }
    return names;
}

Rows carried_over(const catalog::Table& table, const Rows& filed, const Rows& whole, const Rows& now) {
    if (filed == whole) {
        return now;
    }
    const auto by_identity = [&](const Rows& rows) {
        std::map<storage::Row, storage::Row> found;
        for (std::size_t place = 0; place < rows.size(); ++place) {
            found.emplace(identity_of(table, rows[place], place), rows[place]);
        }
        return found;
    };
    auto kept = by_identity(filed);
    auto gone = by_identity(whole);
    for (auto& [identity, row] : by_identity(now)) {
        const auto old = gone.extract(identity);
        if (!old) {
            kept[identity] = row;
        }
        for (std::size_t column = 0; old && kept.contains(identity) && column < row.size(); ++column) {
            kept[identity][column] = row[column] == old.mapped()[column] ? kept[identity][column] : row[column];
        }
    }
    Rows rows;
    for (auto& [identity, row] : kept) {
        if (!gone.contains(identity)) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

} // namespace rpgdb::exchange
