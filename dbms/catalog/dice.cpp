#include "dbms/catalog/dice.hpp"

#include "grammar/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

namespace rpgdb::catalog {
namespace {

class DiceReader {
public:
    explicit DiceReader(std::string_view text) : rest_(text) {}

    bool take(std::string_view any_of) {
        skip_spaces();
        const bool found = !rest_.empty() && any_of.find(rest_.front()) != std::string_view::npos;
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::optional<int> number() {
        skip_spaces();
        int value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error != std::errc{} || rest_.front() == '-') {
            return std::nullopt;
        }
        rest_.remove_prefix(end - rest_.data());
        return value;
    }

    bool at_end() {
        skip_spaces();
        return rest_.empty();
    }

private:
    void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

    std::string_view rest_;
};

std::optional<Dice> read_dice(std::string_view text) {
    DiceReader reader(text);
    const bool negative = reader.take("-");
    const std::optional<int> first = reader.number();
    if (first && reader.at_end()) {
        return Dice{0, 1, negative ? -*first : *first};
    }
    const std::optional<int> sides = !negative && reader.take("dD") ? reader.number() : std::nullopt;
    const bool less = reader.take("-");
    const std::optional<int> bonus = less || reader.take("+") ? reader.number() : 0;
    if (!sides || !bonus || !reader.at_end()) {
        return std::nullopt;
    }
    return Dice{first.value_or(1), *sides, less ? -*bonus : *bonus};
}

} // namespace

double Dice::chance(double target) const {
    if (target <= least() || target > greatest()) {
        return target <= least() ? 1 : 0;
    }
    // ways[n] counts the throws that come to n above the least.
    std::vector<long double> ways{1};
    for (int die = 0; die < count; ++die) {
        std::vector<long double> next(ways.size() + sides - 1);
        long double window = 0;
        for (std::size_t n = 0; n < (next.size() + 1) / 2; ++n) { // The other half is its mirror.
            window += (n < ways.size() ? ways[n] : 0) - (n >= std::size_t(sides) ? ways[n - sides] : 0);
            next[n] = next[next.size() - 1 - n] = window;
        }
        ways = std::move(next);
    }
    const auto enough = ways.rend() - (std::lround(std::ceil(target)) - least());
    return static_cast<double>(std::accumulate(ways.rbegin(), enough, 0.0L) /
                               std::accumulate(ways.rbegin(), ways.rend(), 0.0L));
}

Dice parse_dice(std::string_view text) {
    const std::optional<Dice> dice = read_dice(text);
    if (!dice) {
        throw Error(fmt::format("'{}' is not dice", text), "write them like 2d6+1");
    }
    if (dice->count > Dice::max_count || dice->sides < 1 || dice->sides > Dice::max_sides ||
        std::abs(dice->bonus) > Dice::max_bonus) {
        throw Error(fmt::format("{} is beyond what dice can be", text),
                    fmt::format("up to {} dice of 1 to {} sides, and a bonus of up to {} either way", Dice::max_count,
                                Dice::max_sides, Dice::max_bonus));
    }
    return dice->count == 0 ? Dice{0, 1, dice->bonus} : *dice;
}

std::string to_text(const Dice& dice) {
    if (dice.count == 0) {
        return std::to_string(dice.bonus);
    }
    return fmt::format("{}d{}", dice.count, dice.sides) + (dice.bonus == 0 ? "" : fmt::format("{:+}", dice.bonus));
}

} // namespace rpgdb::catalog
