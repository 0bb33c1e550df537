// Where on the map the rows of a result lie.
#pragma once

#include "dbms/catalog/catalog.hpp"
#include "shell/screens/result_set.hpp"

namespace rpgdb::screens {

/// Some cells: for each zone that has any, a word a row, with bit x set.
class Places {
public:
    using Rows = std::array<std::uint64_t, storage::zone_side>;

    void add(const storage::CellName& cell);
    [[nodiscard]] const Rows* in(std::string_view zone) const;
    [[nodiscard]] const std::map<std::string, Rows, std::less<>>& zones() const { return zones_; }
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    std::map<std::string, Rows, std::less<>> zones_;
    std::size_t size_ = 0;
};

/// A row's place is given by the first that it has of: zone, x and y; a CELL; wx and wy; the key of a placed row.
class Locator {
public:
    Locator(const catalog::Catalog& catalog, const ResultSet& rows);

    [[nodiscard]] bool finds_any() const { return static_cast<bool>(find_); }
    /// The name is good until the row changes, or the next call.
    [[nodiscard]] std::optional<storage::CellName> operator()(const storage::Row& row) const {
        return find_ ? find_(row) : std::nullopt;
    }

private:
    std::function<std::optional<storage::CellName>(const storage::Row&)> find_;
};

[[nodiscard]] Places places_of(const catalog::Catalog& catalog, const ResultSet& rows);

} // namespace rpgdb::screens
