#include "export_zx/emulator/timings.hpp"

#include "export_zx/native.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace rpgdb::zx {

namespace {

std::string spread(std::string_view name, const std::vector<TStates>& times) {
    return times.empty() ? ""
                         : fmt::format("{}: median {} T, mean {} T, worst {} T, of {}\n", name, median(times),
                                       std::accumulate(times.begin(), times.end(), TStates{0}) / times.size(),
                                       std::ranges::max(times), times.size());
}

/// Those that take a hundredth of the time or more.
std::string shares(std::string_view title, const std::map<std::string, TStates>& times) {
    std::multimap<TStates, std::string, std::greater<>> sorted;
    TStates total = 0;
    for (const auto& [name, time] : times) {
        sorted.emplace(time, name);
        total += time;
    }
    std::string text = total == 0 ? "" : fmt::format("{}:\n", title);
    for (const auto& [time, name] : sorted) {
        if (time * 100 > total) {
            text += fmt::format("{:>14} T {:>3}%  {}\n", time, time * 100 / total, text::printable(name));
        }
    }
    return text;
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
    times["compiled rules"] = std::accumulate(profile.begin() + native_address, profile.end(), TStates{0});
    return times;
}

TStates median(std::vector<TStates> times) {
    std::ranges::sort(times);
    return times.empty() ? 0 : times[times.size() / 2];
}

std::string to_text(const Timings& timings) {
    std::string text = fmt::format("boot to title: {:.1f} s\n", static_cast<double>(timings.boot) / one_second);
    text += spread("key to finished view", timings.views);
    text += spread("key to finished view, moves that open no menu", timings.moves);
    text += spread("key to labels and story", timings.screens);
    text += spread("key to finished view, with disk", timings.views_with_disk);
    text += spread("tick", timings.ticks);
    text += spread("tick with its view", timings.ticks_with_view);
    text += fmt::format("disk reads in play: {}\nletters of story: {}\n", timings.disk_reads, timings.letters);
    return text + shares("by part of the runtime", timings.by_part) + shares("by rule", timings.by_rule);
}

} // namespace rpgdb::zx
