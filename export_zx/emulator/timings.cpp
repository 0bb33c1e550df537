#include "export_zx/emulator/timings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace rpgdb::zx {

namespace {

std::string spread(std::string_view name, std::vector<TStates> times) {
    if (times.empty()) {
        return "";
    }
    std::ranges::sort(times);
    return fmt::format("{}: median {} T, worst {} T, over {} commands\n", name, times[times.size() / 2], times.back(),
                       times.size());
}

} // namespace

std::map<std::string, TStates> time_by_part(const std::vector<TStates>& profile, const Symbols& symbols) {
    constexpr std::string_view prefix = "part_";
    std::map<int, std::string, std::greater<>> parts;
    for (const auto& [name, address] : symbols.values) {
        if (name.starts_with(prefix)) {
            parts[address] = name.substr(prefix.size());
        }
    }
    std::map<std::string, TStates> times;
    auto end = profile.begin() + symbols["code_end"];
    for (const auto& [address, name] : parts) {
        const auto start = std::min(end, profile.begin() + address);
        times[name] = std::accumulate(start, end, TStates{0});
        end = start;
    }
    return times;
}

std::string to_text(const Timings& timings) {
    std::string text = fmt::format("boot to title: {:.1f} s\n", static_cast<double>(timings.boot) / one_second);
    text += spread("key to finished view", timings.views);
    text += spread("key to finished view, with disk", timings.views_with_disk);
    text += fmt::format("disk reads in play: {}\nletters of story: {}\n", timings.disk_reads, timings.letters);

    std::multimap<TStates, std::string, std::greater<>> parts;
    TStates total = 0;
    for (const auto& [name, time] : timings.by_part) {
        parts.emplace(time, name);
        total += time;
    }
    for (const auto& [time, name] : parts) {
        if (time != 0) {
            text += fmt::format("  {:<12}{:>12} T {:>3}%\n", name, time, time * 100 / total);
        }
    }
    return text;
}

} // namespace rpgdb::zx
