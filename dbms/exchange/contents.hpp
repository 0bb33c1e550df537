// All that a world holds, as plain values that can be compared.
#pragma once

#include "dbms/exchange/folder.hpp"
#include "dbms/query/world.hpp"

namespace rpgdb::exchange {

using Rows = std::vector<storage::Row>;
using Names = std::set<std::string, std::less<>>;

struct Contents {
    struct Table {
        std::vector<std::string> columns;
        Rows rows;

        bool operator==(const Table&) const = default;
    };

    Contents() = default;
    /// Of all tables, or of those that SQLite calls by these names.
    Contents(query::World& world, const std::optional<Names>& only);

    /// The definitions, by file.
    [[nodiscard]] static Files texts_of(query::World& world);

    /// In the shape that the table has now.
    [[nodiscard]] Rows rows(const catalog::Table& table) const;
    [[nodiscard]] storage::Cells cells(const std::string& zone) const {
        return zones.contains(zone) ? zones.at(zone) : storage::Cells{};
    }

    Files texts;
    std::map<std::string, Table> tables;
    std::map<std::string, storage::Cells> zones;
};

/// The tables of `wanted`, "geo" among them, whose rows are not the same in the two.
[[nodiscard]] Names differing_tables(query::World& world, const Contents& wanted, const Contents& found);

/// `filed`, with the changes that lead from `whole` to `now`. A row that only `whole` and `now` have stays out.
[[nodiscard]] Rows carried_over(const catalog::Table& table, const Rows& filed, const Rows& whole, const Rows& now);

} // namespace rpgdb::exchange
