#include "export_zx/budget.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::zx {

namespace {

std::string largest_consumers(const Space& space) {
    constexpr std::size_t most = 5;
    std::vector<Consumer> largest = space.consumers;
    std::ranges::stable_sort(largest, std::greater{}, &Consumer::bytes);
    largest.resize(std::min(largest.size(), most));
    return text::join(largest, ", ", [](const Consumer& consumer) {
        return fmt::format("{} {}", text::printable(consumer.name), consumer.bytes);
    });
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
                             largest_consumers(*space));
    }
    if (const std::size_t needed = budget.banks.used(); needed > budget.banks.capacity) {
        lines +=
            fmt::format("{} more bytes are read from the disk as play needs them\n", needed - budget.banks.capacity);
    }
    return lines;
}

void require_fit(const Space& space, const std::string& advice) {
    if (space.used() > space.capacity) {
        throw Error(
            fmt::format("the game needs {} bytes more than the {} of the Spectrum's {}; the largest parts are {}",
                        space.used() - space.capacity, space.capacity, space.name, largest_consumers(space)),
            advice);
    }
}

} // namespace rpgdb::zx
