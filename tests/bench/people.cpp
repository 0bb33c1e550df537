// What living people cost: a second of the park on the Z80, and many people for a long time on the host.
#include "dbms/machine/script.hpp"
#include "tests/bench/bench.hpp"
#include "tests/z80/harness/twins.hpp"
#include "tests/z80/harness/worlds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

namespace rpgdb::bench {
namespace {

/// The park, with its sixteen visitors several times over. The spy never leaves, so the game goes on.
image::Image crowded_park(int copies) {
    return test::image_of("park", fmt::format(R"(
        DROP RULE slip_away;
        CREATE TABLE twins AS SELECT v.id || '_' || s.n AS twin, v.id AS model FROM npcs v, series(2, {}) s;
        INSERT INTO npcs (id, name, zone, x, y) SELECT twin, model.name, park, model.x, model.y FROM twins;
        INSERT INTO wishes SELECT t.twin, w.need, w.level FROM twins t JOIN wishes w ON w.npc = t.model;)",
                                              copies));
}

/// A game lasts about six minutes, and in the first of them each place's way is searched for.
void time_the_spectrum(const image::Image& park) {
    const Table table("A second of `park` on the Z80, in T-states: 16 people, 64 wishes",
                      {"minutes", "tick, mean", "median", "worst", "mean with the new view"});
    test::Twins twins(park);
    constexpr int seconds = 360;
    for (const char* minutes : {"0 to 6", "6 to 12"}) {
        twins.play(fmt::format("tick {}", seconds));
        const zx::Timings timings = twins.player().timings();
        const std::vector ticks(timings.ticks.end() - seconds, timings.ticks.end());
        const auto mean = [](const std::vector<zx::TStates>& times) {
            return std::to_string(std::accumulate(times.end() - seconds, times.end(), zx::TStates{}) / seconds);
        };
        table.add({minutes, mean(ticks), std::to_string(zx::median(ticks)), std::to_string(std::ranges::max(ticks)),
                   mean(timings.ticks_with_view)});
    }
}

/// Taps left and right in turn, at uneven times, while the clock and the animation run.
void count_lost_keys(const image::Image& park) {
    constexpr int presses = 600;
    test::Twins twins(park);
    zx::Player& player = twins.player();
    zx::Spectrum& spectrum = player.spectrum();
    const auto peek = [&](std::string_view table, std::string_view name) {
        const auto column = std::ranges::find_if(
            park.columns, [&](const image::ColumnLayout& each) { return each.table == table && each.column == name; });
        return spectrum.peek(static_cast<int>(column->address) +
                             (column->width == image::ColumnLayout::Width::word ? 2 : 1));
    };
    const zx::TStates start = spectrum.time();
    int steps = 0;
    int last_x = peek("party", "x");
    const auto run_frames = [&](int frames) {
        while (frames-- > 0) {
            spectrum.run_frame();
            const int now = peek("party", "x");
            steps += std::abs(now - std::exchange(last_x, now));
        }
    };
    player.release_clocks();
    std::mt19937 random(1);
    for (int press = 0; press < presses; ++press) {
        spectrum.press(press % 2 == 0 ? 'a' : 'd');
        run_frames(2);
        spectrum.release_keys();
        run_frames(2 + static_cast<int>(random() % 10));
    }
    run_frames(250);
    Table("Keys in `park`, about six a second, in real time",
          {"pressed", "lost", "seconds passed", "on the game's clock"})
        .add({std::to_string(presses), std::to_string(presses - steps),
              std::to_string((spectrum.time() - start) / (50 * zx::frame_time)),
              std::to_string(peek("clock", "minute") * 60 + peek("clock", "second"))});
}

void time_the_host() {
    const Table table("People on the host", {"people", "ticks", "time", "ns a person and tick"});
    for (const int copies : {1, 4, 16}) {
        const machine::Program program(crowded_park(copies));
        for (const int hours : {1, 4}) {
            const double seconds = best_time([&] {
                machine::Machine machine(program, 1, machine::Audience::none);
                for (int hour = 0; hour < hours; ++hour) {
                    machine::play_line(machine, machine::parse_script_line("wait 3600", 1));
                }
                if (machine.fault() || machine.awaiting() != machine::Awaiting::command) {
                    throw std::runtime_error("the game has stopped early");
                }
            });
            table.add({std::to_string(16 * copies), std::to_string(3600 * hours), milliseconds(seconds),
                       fmt::format("{:.0f}", seconds * 1e9 / (16.0 * copies * 3600 * hours))});
        }
    }
}

const Benchmark living_people("people", [] {
    time_the_host();
    const image::Image park = crowded_park(1);
    time_the_spectrum(park);
    count_lost_keys(park);
});

} // namespace
} // namespace rpgdb::bench
