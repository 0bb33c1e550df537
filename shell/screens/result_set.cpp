#include "shell/screens/result_set.hpp"

#include "dbms/catalog/values.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/overloaded.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace rpgdb::screens {
namespace {

// A value is its index in storage::Value, a number in groups of seven bits, and for a text that many bytes.

void pack_number(std::string& bytes, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) {
        bytes += static_cast<char>(number | 0x80U);
    }
    bytes += static_cast<char>(number);
}

std::uint64_t unpack_number(const char*& next) {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const auto byte = static_cast<std::uint8_t>(*next++);
        number |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) {
            return number;
        }
    }
}

void unpack(const char*& next, storage::Value& value) {
    const int index = static_cast<std::uint8_t>(*next++);
    const std::uint64_t number = unpack_number(next);
    switch (index) {
    case 0: value = storage::Null{}; return;
    case 1: value = static_cast<std::int64_t>(number); return;
    case 2: value = std::bit_cast<double>(number); return;
    case 3: value = std::string(next, number); break;
    default: value = storage::Blob{{next, number}};
    }
    next += number;
}

} // namespace

ResultSet::ResultSet(std::vector<query::Heading> headings) : headings_(std::move(headings)) {
    for (const query::Heading& heading : headings_) {
        widths_.push_back(std::clamp(columns_of(heading.name), 1, max_column_width));
    }
}

void ResultSet::add(const storage::Row& row) {
    if (bytes_.size() + starts_.size() * sizeof(std::uint32_t) > max_bytes) {
        throw Error("the result is larger than the 1 GiB that the shell keeps", "add a LIMIT, or use rpgdb query");
    }
    starts_.push_back(static_cast<std::uint32_t>(bytes_.size()));
    const auto pack_text = [&](const std::string& text) {
        pack_number(bytes_, text.size());
        bytes_ += text;
    };
    for (int column = 0; column < columns(); ++column) {
        bytes_ += static_cast<char>(row[column].index());
        std::visit(Overloaded{[&](storage::Null) { pack_number(bytes_, 0); },
                              [&](std::int64_t integer) { pack_number(bytes_, integer); },
                              [&](double real) { pack_number(bytes_, std::bit_cast<std::uint64_t>(real)); }, pack_text,
                              [&](const storage::Blob& blob) { pack_text(blob.bytes); }},
                   row[column]);
    }
}

std::optional<int> ResultSet::column_named(std::string_view name) const {
    for (int column = 0; column < columns(); ++column) {
        if (text::lower(headings_[column].name) == name) {
            return column;
        }
    }
    return std::nullopt;
}

void ResultSet::read(int index, storage::Row& row) const {
    row.resize(headings_.size());
    const char* next = &bytes_[starts_.at(index)];
    for (storage::Value& value : row) {
        unpack(next, value);
    }
}

storage::Row ResultSet::row(int index) const {
    storage::Row values;
    read(index, values);
    return values;
}

void ResultSet::sort(int column, bool descending) {
    std::vector<std::pair<storage::Value, std::uint32_t>> keyed;
    keyed.reserve(starts_.size());
    storage::Row values;
    for (int index = 0; index < size(); ++index) {
        read(index, values);
        if (const auto* whole = std::get_if<std::int64_t>(&values[column]);
            whole != nullptr && headings_[column].type.is(catalog::Type::Kind::real)) {
            values[column] = static_cast<double>(*whole);
        }
        keyed.emplace_back(std::move(values[column]), starts_[index]);
    }
    std::stable_sort(keyed.begin(), keyed.end(),
                     [&](const auto& a, const auto& b) { return descending ? b.first < a.first : a.first < b.first; });
    std::transform(keyed.begin(), keyed.end(), starts_.begin(), [](const auto& each) { return each.second; });
}

void ResultSet::fit(int first, int count) {
    constexpr std::size_t enough_bytes = std::size_t{max_column_width} * 4;
    for (int index = first; index < std::min(first + count, size()); ++index) {
        const storage::Row values = row(index);
        for (int column = 0; column < columns(); ++column) {
            const int needed = columns_of(shown(column, values[column]).text.substr(0, enough_bytes));
            widths_[column] = std::clamp(needed, widths_[column], max_column_width);
        }
    }
}

Run ResultSet::shown(int column, const storage::Value& value) const {
    const catalog::Type& type = headings_[column].type;
    if (storage::is_null(value)) {
        return {"NULL", theme::faint};
    }
    if (const auto* blob = std::get_if<storage::Blob>(&value)) {
        return {fmt::format("PNG, {}", counted(blob->bytes.size(), "byte")), theme::faint};
    }
    return {catalog::to_text(type, value), type.is(catalog::Type::Kind::ref)    ? theme::key
                                           : type.is(catalog::Type::Kind::text) ? theme::plain
                                                                                : theme::number};
}

Run ResultSet::padded(int column, Run run) const {
    const catalog::Type& type = headings_[column].type;
    const bool is_amount = type.is_number() && !type.is(catalog::Type::Kind::boolean);
    run.text = " " + fitted(run.text, widths_[column], is_amount ? Align::right : Align::left) + " ";
    return run;
}

Run ResultSet::cell(int column, const storage::Value& value) const {
    return padded(column, shown(column, value));
}

Run ResultSet::heading(int column) const {
    return padded(column, {headings_[column].name, theme::strong});
}

std::vector<Line> ResultSet::table(int rows) {
    rows = std::min(rows, size());
    fit(0, rows);
    std::vector<Line> lines(rows + 2);
    for (int index = -2; index < rows; ++index) {
        const storage::Row values = index < 0 ? storage::Row() : row(index);
        for (int column = 0; column < columns(); ++column) {
            const Run joint{column == 0 ? "" : index == -1 ? "┼" : "│", theme::faint};
            const Run rule{fmt::format("{:─<{}}", "", index == -1 ? widths_[column] + 2 : 0), theme::faint};
            lines[index + 2] += {joint, index == -2   ? heading(column)
                                        : index == -1 ? rule
                                                      : cell(column, values[column])};
        }
    }
    return lines;
}

} // namespace rpgdb::screens
