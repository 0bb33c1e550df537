#include "dbms/storage/cell.hpp"

#include <fmt/core.h>

#include <charconv>

namespace rpgdb::storage {
namespace {

/// Takes ":12" off the end.
bool take_coordinate(std::string_view& text, int& value) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) {
        return false;
    }
    const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), value);
    const bool whole = error == std::errc{} && end == text.data() + text.size();
    text = text.substr(0, colon);
    return whole && within_zone(value);
}

} // namespace

std::optional<CellName> parse_cell(std::string_view text) {
    CellName cell;
    if (!take_coordinate(text, cell.y) || !take_coordinate(text, cell.x) || text.empty()) {
        return std::nullopt;
    }
    cell.zone = text;
    return cell;
}

std::string to_text(const CellName& cell) {
    return fmt::format("{}:{}:{}", cell.zone, cell.x, cell.y);
}

} // namespace rpgdb::storage
