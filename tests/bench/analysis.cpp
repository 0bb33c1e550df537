#include "tests/bench/bench.hpp"

#include <fmt/core.h>

namespace rpgdb::bench {
namespace {

std::string bench_file(const std::string& name) {
    return RPGDB_SOURCE_DIR "/tests/bench/" + name;
}

const Benchmark simulated_fights("simulate", [] {
    constexpr int runs = 400'000;
    constexpr int python_runs = 10'000;
    const test::Scratch folder;
    const std::string world = folder / "fight.rpgdb";
    run(fmt::format("{0} new {1} 2>&1 && {0} query {1} {2}", program("rpgdb"), world, bench_file("fight.rql")));

    const Table table("Four heroes against four orcs; whole programs, start to exit",
                      {"", "fights a second", "won, rounds", "ratio"});
    const auto rate_of = [&](const std::string& name, const std::string& command, int fights, double baseline) {
        std::string odds;
        const double rate = fights / best_time([&] { odds = run(command); });
        odds.pop_back();
        table.add({name, fmt::format("{:.0f}", rate), odds.substr(odds.rfind('\n') + 1),
                   baseline > 0 ? times(rate / baseline) : ""});
        return rate;
    };
    const auto simulate = [&](int threads) {
        return fmt::format("{} query {} --threads {} --format csv -c \"SELECT round(avg(won), 4), round(avg(round), 4) "
                           "FROM (SIMULATE {} RUNS "
                           "DO CALL fight(NULL, orcs); END MEASURE party.outcome IS NULL AS won, battle.round)\"",
                           program("rpgdb"), world, threads, runs);
    };
    const double python =
        rate_of("Python", fmt::format("/usr/bin/python3 {} {}", bench_file("fight.py"), python_runs), python_runs, 0);
    const double one = rate_of("SIMULATE, one thread, over Python", simulate(1), runs, python);
    rate_of("SIMULATE, two threads, over one", simulate(2), runs, one);
});

const Benchmark solved_samples("solve", [] {
    const test::Scratch folder;
    const Table table("The sample worlds", {"world", "check", "solve", "lines", "on the disk"});
    for (const char* sample : {"manor", "wilds"}) {
        const std::string world = folder / sample;
        const auto command = [&](const char* line) {
            return fmt::format(fmt::runtime(line), program("rpgdb"), world, sample, program("rpgdb-zx"));
        };
        run(command("{0} new {1} --from {2} 2>&1"));
        const double checking = best_time([&] { run(command("{0} check {1}")); });
        const double solving = best_time([&] { run(command("{0} solve {1} -o {1}.txt")); });
        run(command("{0} export {1} -o {1}.trd --seed 1 2>&1"));
        table.add({sample, milliseconds(checking), milliseconds(solving), run(command("wc -l <{1}.txt | tr -d '\\n'")),
                   run(command("{3} {1}.trd --script {1}.txt 2>&1 | tail -n 1 | tr -d '\\n'"))});
    }
});

} // namespace
} // namespace rpgdb::bench
