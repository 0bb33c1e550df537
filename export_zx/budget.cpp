#include "export_zx/budget.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace rpgdb::zx {

namespace {

/// Summed by kind, or by kind and name.
std::string largest_consumers(const Space& space, bool by_name) {
    constexpr std::size_t most = 5;
    std::map<std::string, std::size_t> sums;
    for (const Consumer& consumer : space.consumers) {
        const bool says_kind = consumer.kind == "rule" && !consumer.name.empty();
        sums[!by_name || consumer.name.empty() ? consumer.kind
             : says_kind                       ? consumer.name
                                               : consumer.kind + " " + consumer.name] += consumer.bytes;
    }
    std::vector<std::pair<std::string, std::size_t>> largest(sums.begin(), sums.end());
    std::ranges::stable_sort(largest, std::greater{}, [](const auto& sum) { return sum.second; });
    largest.resize(std::min(largest.size(), most));
    return text::join(largest, ", ",
                      [](const auto& sum) { return fmt::format("{} {}", text::printable(sum.first), sum.second); });
}

} // namespace

std::size_t Space::used() const {
    std::size_t sum = 0;
    for (const Consumer& consumer : consumers) {
        sum += consumer.bytes;
    }
    return sum;
}

std::string to_text(const Budget& budget) {
    std::string lines;
    for (const Space* space : {&budget.ram, &budget.banks, &budget.disk}) {
        const std::size_t used = std::min(space->used(), space->capacity);
        lines += fmt::format("{:<5} {:>6} bytes used, {:>6} free  ({})\n", space->name, used, space->capacity - used,
                             largest_consumers(*space, false));
    }
    if (const std::size_t needed = budget.banks.used(); needed > budget.banks.capacity) {
        lines +=
            fmt::format("{} more bytes are read from the disk as play needs them\n", needed - budget.banks.capacity);
    }
    return lines;
}

void require_fit(const Space& space, const std::string& advice) {
    if (space.used() > space.capacity) {
        throw Error(fmt::format("the game needs {} bytes more than the {} of the Spectrum's {}; it has {}, and the "
                                "largest parts are {}",
                                space.used() - space.capacity, space.capacity, space.name,
                                largest_consumers(space, false), largest_consumers(space, true)),
                    advice + "; SELECT * FROM budget lists every part");
    }
}

} // namespace rpgdb::zx
