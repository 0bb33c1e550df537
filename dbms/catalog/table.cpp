#include "dbms/catalog/table.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::catalog {

std::optional<std::size_t> find_column(const std::vector<Column>& columns, std::string_view name) {
    const auto found =
        std::find_if(columns.begin(), columns.end(), [&](const Column& each) { return each.name == name; });
    return found == columns.end() ? std::nullopt : std::optional(found - columns.begin());
}

std::optional<std::size_t> Table::find(std::string_view column) const {
    return find_column(columns, column);
}

std::size_t Table::column(const ast::Name& column) const {
    if (const auto found = find(column.text)) {
        return *found;
    }
    throw Error(column.span, fmt::format("{} has no column '{}'", name, column.text),
                suggest(column.text, names_of(columns)));
}

bool Table::has_named_rows() const {
    return key.size() == 1 && names_rows(key.front());
}

bool Table::names_rows(std::size_t column) const {
    const Type& type = columns[column].domain.type;
    return key.size() == 1 && key.front() == column && type.is(Type::Kind::ref) && type.table == name;
}

std::string Table::row_name(const storage::Row& row) const {
    if (key.empty()) {
        return name;
    }
    return fmt::format("{}[{}]", name,
                       text::join(key, ", ", [&](std::size_t part) { return storage::to_text(row[part]); }));
}

std::optional<Position> position_in(const std::vector<Column>& columns) {
    const auto zone = find_column(columns, "zone");
    const auto x = find_column(columns, "x");
    const auto y = find_column(columns, "y");
    const auto is_whole = [&](std::size_t column) { return columns[column].domain.type.is(Type::Kind::integer); };
    if (zone && x && y && columns[*zone].domain.type == Type::ref("zones") && is_whole(*x) && is_whole(*y) &&
        !find_column(columns, "cell")) {
        return Position{*zone, *x, *y};
    }
    return std::nullopt;
}

std::vector<std::string> names_of(const std::vector<Column>& columns) {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const Column& column : columns) {
        names.push_back(column.name);
    }
    return names;
}

} // namespace rpgdb::catalog
