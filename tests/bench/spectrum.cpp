// The Spectrum: T-states, disk reads, sizes, and the time that an export takes.
#include "export_zx/packed_text.hpp"
#include "tests/bench/bench.hpp"
#include "tests/z80/draft.hpp"
#include "tests/z80/harness/twins.hpp"
#include "tests/z80/harness/worlds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <numeric>
#include <valarray>

namespace rpgdb::bench {
namespace {

using test::Twins;

std::string t_states(zx::TStates time) {
    return time == 0 ? "" : std::to_string(time);
}

void add_play(const Table& table, const std::string& name, Twins& twins) {
    const zx::Timings timings = twins.player().timings();
    const zx::TStates ticks = std::accumulate(timings.ticks.begin(), timings.ticks.end(), zx::TStates{0});
    const auto spread = [](const std::vector<zx::TStates>& times) {
        return times.empty() ? "" : fmt::format("{} / {}", zx::median(times), std::ranges::max(times));
    };
    table.add({name, std::to_string(twins.commands()), spread(timings.views), spread(timings.moves),
               t_states(zx::median(timings.screens)), t_states(ticks / std::max<std::size_t>(timings.ticks.size(), 1)),
               std::to_string(timings.disk_reads), std::to_string(timings.views_with_disk.size())});
}

const Benchmark play("spectrum", [] {
    const Table table("Playing on the Spectrum, in T-states",
                      {"play", "commands", "key to view, median / worst", "of moves", "to labels and story, median",
                       "tick, mean", "disk reads", "commands that read"});
    for (const auto& [model, name] : {std::pair{zx::Model::with_128k, "128K"}, {zx::Model::with_48k, "48K"}}) {
        Twins walk(test::image_of("wilds", test::peaceful_wilds), 1, {}, model);
        static_cast<void>(walk.wander(model == zx::Model::with_48k ? 1000 : 5000, 1));
        add_play(table, fmt::format("wilds, a walk with no enemies, {}", name), walk);
        for (const std::string sample : test::winnable_samples) {
            if (sample == "wilds" && model == zx::Model::with_48k) {
                continue; // It takes minutes.
            }
            Twins twins(test::image_of(sample), 1, {}, model);
            twins.play(test::winning_script(sample));
            add_play(table, fmt::format("{}, won, {}", sample, name), twins);
        }
        Twins park(test::image_of("park"), 1, {}, model);
        park.play("tick 200");
        add_play(table, fmt::format("park, 200 seconds, {}", name), park);
    }
    Twins large(test::image_of("empty", test::large_world(10)), 1);
    static_cast<void>(large.wander(2000, 2));
    add_play(table, "200 zones, a walk with fights, 128K", large);
});

/// Commands, games, paragraphs and faults. When a game ends, another begins.
using Tally = std::valarray<std::size_t>;

Tally play_at_random(const image::Image& world, int seed, std::size_t commands, zx::Model model) {
    Tally tally(4);
    for (int game = 0; tally[0] < commands; ++game) {
        Twins twins(world, seed + 100 * game, {}, model);
        while (tally[0] + twins.commands() < commands && twins.awaiting() != machine::Awaiting::nothing) {
            twins.play_at_random(1, seed * 1'000'000 + game * 10'000 + twins.inputs());
        }
        tally += Tally{static_cast<std::size_t>(twins.commands()), 1, twins.story().size(),
                       static_cast<std::size_t>(twins.faults())};
    }
    return tally;
}

const Benchmark parity("parity", [] {
    const Table table("Random play of wilds on both machines, compared after every input",
                      {"seeds", "commands", "games", "paragraphs", "faults"});
    const image::Image wilds = test::image_of("wilds");
    constexpr int at_once = 4;
    Tally sums(4);
    for (int first = 1; first <= 20; first += at_once) {
        std::vector<std::future<Tally>> runs;
        for (int seed = first; seed < first + at_once; ++seed) {
            runs.push_back(
                std::async(std::launch::async, play_at_random, std::cref(wilds), seed, 2500, zx::Model::with_128k));
        }
        for (std::future<Tally>& result : runs) {
            sums += result.get();
        }
        table.add({fmt::format("1 to {}", first + at_once - 1), std::to_string(sums[0]), std::to_string(sums[1]),
                   std::to_string(sums[2]), std::to_string(sums[3])});
    }
});

/// Lines of prose, as Windows-1251.
void add_text(const Table& table, const std::string& name, const std::vector<image::Text>& texts) {
    test::Draft draft;
    std::vector<zx::Bytes> strings;
    std::size_t letters = 0;
    for (const image::Text& text : texts) {
        letters += strings.emplace_back(zx::from_utf8(text.content)).size();
        if (text.content.size() > 40 && draft.code.size() < 2000 && text.content.find('~') == std::string::npos &&
            std::ranges::none_of(text.content, [](char letter) { return letter >= 0 && letter < ' '; })) {
            draft.say(text.content);
        }
    }
    const zx::PackedText packed = zx::pack_text(strings);
    std::size_t size = packed.dictionary.pairs.size() + 2 * packed.dictionary.code_counts.size();
    for (const zx::PackedGroup& group : packed.groups) {
        size += group.bytes.size();
    }
    Twins twins(draft.finish());
    twins.play("go");
    zx::Timings timings = twins.player().timings();
    const auto each = [&](zx::TStates time) { return std::to_string(time / timings.letters); };
    table.add({name, std::to_string(letters),
               fmt::format("{:.1f}%", 100.0 * static_cast<double>(size) / static_cast<double>(letters)),
               each(timings.by_part["text"] + timings.by_part["letters"] + timings.by_part["story"] +
                    timings.by_part["pool"])});
}

const Benchmark text("text", [] {
    const Table table("Text on the Spectrum",
                      {"text", "letters", "packed, with its dictionary", "T-states a letter printed"});
    add_text(table, "wilds", test::image_of("wilds").texts);
    // The packages fortunes-min and fortunes-ru, if they are installed or unpacked at $FORTUNES.
    for (const std::string file : {"literature", "ru/knowledge"}) {
        std::vector<image::Text> texts(1);
        const char* folder = std::getenv("FORTUNES");
        std::ifstream lines(std::string(folder == nullptr ? "/usr/share/games/fortunes" : folder) + "/" + file);
        for (std::string line; std::getline(lines, line) && texts.size() < 400;) {
            if (line == "%") {
                texts.emplace_back();
            } else if (!line.starts_with('\t')) {
                texts.back().content += (texts.back().content.empty() ? "" : " ") + zx::to_utf8(zx::from_utf8(line));
            }
        }
        if (texts.size() > 1) {
            add_text(table, "fortunes: " + file, texts);
        }
    }
});

const Benchmark exporting("export", [] {
    const Table table("rpgdb export", {"world", "time", "bytes on the disk"});
    const test::Scratch folder;
    const std::string rpgdb = program("rpgdb");
    for (const int scale : {0, 1, 10}) {
        const std::string world = folder / fmt::format("{}.rpgdb", scale);
        run(fmt::format("{} new {} --from {} 2>&1", rpgdb, world, scale == 0 ? "wilds" : "empty"));
        std::ofstream(folder / "more.rql") << (scale == 0 ? "" : test::large_world(scale));
        run(fmt::format("{} query {} {}", rpgdb, world, folder / "more.rql"));
        const double time =
            best_time([&] { run(fmt::format("{} export {} -o {}", rpgdb, world, folder / "game.scl")); });
        table.add({scale == 0 ? "wilds" : fmt::format("{} zones, {} KB of text", 20 * scale, 20 * scale),
                   milliseconds(time), std::to_string(std::filesystem::file_size(folder / "game.scl"))});
    }
});

} // namespace
} // namespace rpgdb::bench
