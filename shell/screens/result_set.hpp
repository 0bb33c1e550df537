// The rows of a query, packed so that millions fit, and how they look as a table.
#pragma once

#include "dbms/query/result.hpp"
#include "shell/screens/style.hpp"

namespace rpgdb::screens {

class ResultSet {
public:
    static constexpr std::size_t max_bytes = std::size_t{1} << 30U;
    static constexpr int max_column_width = 40;

    explicit ResultSet(std::vector<query::Heading> headings);

    /// Throws Error past max_bytes.
    void add(const storage::Row& row);

    [[nodiscard]] const std::vector<query::Heading>& headings() const { return headings_; }
    [[nodiscard]] int size() const { return static_cast<int>(starts_.size()); }
    [[nodiscard]] int columns() const { return static_cast<int>(headings_.size()); }
    [[nodiscard]] std::optional<int> column_named(std::string_view name) const;
    /// Reuses the memory that `row` holds.
    void read(int index, storage::Row& row) const;
    [[nodiscard]] storage::Row row(int index) const;

    /// Ties keep their order. NULL comes first, as in a query.
    void sort(int column, bool descending);

    /// Columns are as wide as the rows that they have been asked to fit.
    void fit(int first, int count);
    [[nodiscard]] int width(int column) const { return widths_[column]; }
    [[nodiscard]] Run shown(int column, const storage::Value& value) const;
    /// These two have the column's width, and a space on either side.
    [[nodiscard]] Run cell(int column, const storage::Value& value) const;
    [[nodiscard]] Run heading(int column) const;
    /// The headings, a rule, and the first rows.
    [[nodiscard]] std::vector<Line> table(int rows);

    /// The statement that gives these rows, if it can be run again, and the edition of the world that it saw.
    std::string query;
    std::uint64_t edition = 0;

private:
    [[nodiscard]] Run padded(int column, Run run) const;

    std::vector<query::Heading> headings_;
    std::vector<int> widths_;
    std::string bytes_;
    std::vector<std::uint32_t> starts_;
};

} // namespace rpgdb::screens
