#include "dbms/analysis/histogram.hpp"

#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace rpgdb::analysis {
namespace {

constexpr std::int64_t most_bars = 16;
constexpr std::size_t longest_bar = 40;

using Bars = std::vector<std::pair<std::string, std::size_t>>;

/// In stretches of 1, 2, 5, 10, 20, ... The tally has numbers only.
Bars stretches(const Tally& tally) {
    const auto low = std::get<std::int64_t>(tally.front().first);
    const auto high = std::get<std::int64_t>(tally.back().first);
    std::int64_t width = 1;
    for (int i = 0; (high - low) / width >= most_bars; ++i) {
        width = i % 3 == 1 ? width * 5 / 2 : width * 2;
    }
    const std::int64_t first = low - (low % width + width) % width;
    Bars bars;
    for (std::int64_t from = first; from <= high; from += width) {
        bars.emplace_back(width == 1 ? std::to_string(from) : fmt::format("{}..{}", from, from + width - 1), 0);
    }
    for (const auto& [value, count] : tally) {
        bars[(std::get<std::int64_t>(value) - first) / width].second += count;
    }
    return bars;
}

} // namespace

std::string histogram(const catalog::Column& column, const Tally& tally) {
    Bars bars;
    Tally numbers;
    std::size_t total = 0;
    double sum = 0;
    double counted = 0;
    for (const auto& [value, count] : tally) {
        total += count;
        const auto* number = std::get_if<std::int64_t>(&value);
        if (number == nullptr) {
            bars.emplace_back(storage::is_null(value) ? "NULL" : text::printable(storage::to_text(value)), count);
        } else if (column.domain.type.is(catalog::Type::Kind::boolean)) {
            bars.emplace_back(*number != 0 ? "true" : "false", count);
        } else {
            numbers.emplace_back(value, count);
            sum += static_cast<double>(*number) * static_cast<double>(count);
            counted += static_cast<double>(count);
        }
    }
    std::string chart = text::printable(column.name);
    if (!numbers.empty()) {
        const Bars more = stretches(numbers);
        bars.insert(bars.end(), more.begin(), more.end());
        chart += fmt::format(": mean {:.2f}", sum / counted);
    }
    std::size_t widest = 0;
    std::size_t most = 1;
    for (const auto& [label, count] : bars) {
        widest = std::max(widest, text::letters(label).size());
        most = std::max(most, count);
    }
    for (const auto& [label, count] : bars) {
        constexpr std::array parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
        const std::size_t eighths = (count * longest_bar * 8 + most - 1) / most;
        chart += fmt::format("\n  {:>{}} {:5.1f}% ", label, widest,
                             100 * static_cast<double>(count) / static_cast<double>(total));
        for (std::size_t i = 0; i < eighths / 8; ++i) {
            chart += "█";
        }
        chart += parts.at(eighths % 8);
    }
    return chart + "\n";
}

} // namespace rpgdb::analysis
