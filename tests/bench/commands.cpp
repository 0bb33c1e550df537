// Every command of the real program, from start to exit, on a small world, on wilds, and on a large one.
#include "tests/bench/bench.hpp"
#include "tests/bench/marches.hpp"
#include "tests/bench/shell_on_pty.hpp"

#include <fmt/core.h>

#include <fstream>
#include <optional>

namespace rpgdb::bench {
namespace {

/// Lines of sh, in a folder that has the world as w and as w.rpgdb. $W is the one in hand.
struct TimedCommand {
    const char* name;
    const char* arguments;
    /// Runs before each, untimed.
    const char* preparation = ":";
    bool needs_folder = false;
};

/// Those that change the world come last, and each run of them changes it again.
const std::array timed_commands{
    TimedCommand{"`new`, or the script that makes it", "$MAKE", "rm -rf new$W; $BEFORE_MAKE"},
    TimedCommand{"`query`: a SELECT", "query $W -c 'SELECT kind, cell.terrain, count(*) FROM encounters GROUP BY 1, 2'",
                 "$R query $W -c 'SELECT 1'"},
    TimedCommand{"`copy` to a file", "copy $W copy.rpgdb", "rm -f copy.rpgdb"},
    TimedCommand{"`copy` to a folder", "copy $W copy", "rm -rf copy"},
    TimedCommand{"`render` a PNG", "render $W $PART -o map.png"},
    TimedCommand{"`render` for Tiled", "render $W $PART -o map.tmx"},
    TimedCommand{"`play`: 1,000 commands", "play $W --script walk.script --save walk.save"},
    TimedCommand{"`query --resume`", "query $W --resume walk.save -c 'SELECT day FROM play.party'"},
    TimedCommand{"`test`: 10 tests", "test $W tests.rql"},
    TimedCommand{"`export`", "export $W -o game.trd"},
    TimedCommand{"`check`", "check $W"},
    TimedCommand{"`solve`", "solve $W --dead-ends 0 -o won.script"},
    TimedCommand{"`upgrade --dry-run`", "upgrade $W --dry-run"},
    TimedCommand{"`generate man`", "generate man"},
    TimedCommand{"`merge` its encounters", "merge base.csv ours.csv theirs.csv w/tables/encounters.csv",
                 "cp w/tables/encounters.csv base.csv; sed 2d base.csv >ours.csv; sed 4d base.csv >theirs.csv", true},
    TimedCommand{"a SELECT after a table's file was edited", "query $W -c 'SELECT count(*) FROM items'",
                 "echo >>w/tables/items.csv", true},
    TimedCommand{"a SELECT after a zone's file was edited", "query $W -c 'SELECT count(*) FROM items'",
                 "echo >>$(ls w/zones/* | head -n1)", true},
    TimedCommand{"a SELECT after a rule's file was edited", "query $W -c 'SELECT count(*) FROM items'",
                 "echo >>w/rules/main.rql", true},
    TimedCommand{"`query`: an UPDATE of one row", "query $W -c 'UPDATE party SET gold = gold + 1'"},
    TimedCommand{"`query`: painting a cell",
                 "query $W -c 'UPDATE geo SET marked = NOT marked WHERE cell = party.cell'"},
    TimedCommand{"`query`: a new rule", "query $W rule.rql",
                 "echo \"CREATE RULE r$$ ON rest DO SAY 'Good morning.'; END\" >rule.rql"},
    TimedCommand{"`import` 1,000 monsters", "import $W beasts.csv --into monsters",
                 "(echo name,hp; seq 1000 | sed \"s/.*/Newt &,$(($$ % 9999 + 1))/\") >beasts.csv"},
    TimedCommand{"`import` its Tiled map", "import $W map.tmx"},
    TimedCommand{"`translate`", "translate $W de"},
};

constexpr int most_seconds = 25;
constexpr double search_seconds = 2.5;

struct Timing {
    double cpu = 0;
    /// The time on the clock, the CPU's, and the peak of memory.
    std::array<std::string, 3> cells;
};

std::string megabytes(long kilobytes) {
    return fmt::format("{} MB", kilobytes / 1000);
}

class CommandTimer {
public:
    /// `script`, if there is one, is run on the sample. A world without a grid needs a `zone` to render.
    CommandTimer(const std::string& sample, const std::string& script, const std::string& zone = {}) {
        std::ofstream(folder_ / "make.rql") << script;
        std::ofstream walk(folder_ / "walk.script");
        std::ofstream tests(folder_ / "tests.rql");
        for (int n = 0; n < 1000; ++n) {
            walk << "left\n";
            tests << (n < 10 ? fmt::format("CREATE TEST t{} DO PLAY 'left'; ASSERT party.day = 1; END;\n", n) : "");
        }
        variables_ = script.empty() ? fmt::format("MAKE=\"new new$W --from {}\" BEFORE_MAKE=:", sample)
                                    : R"(MAKE="query new$W make.rql" BEFORE_MAKE="$R new new$W")";
        variables_ += zone.empty() ? "" : fmt::format(" PART='--zone {}'", zone);
        sh("w", fmt::format("$R new w.rpgdb --from {} && $R query w.rpgdb make.rql && $R copy w.rpgdb w", sample));
    }

    void time_all(const std::string& title) const {
        const Table table(title, {"command", "file", "CPU", "memory", "folder", "CPU", "memory"});
        for (const TimedCommand& command : timed_commands) {
            const Timing on_file = command.needs_folder ? Timing{} : time_one(command, "w.rpgdb");
            // The folder adds nothing that shows beside a search.
            const Timing on_folder = on_file.cpu > search_seconds ? Timing{} : time_one(command, "w");
            std::vector<std::string> cells{command.name};
            for (const Timing& each : {on_file, on_folder}) {
                cells.insert(cells.end(), each.cells.begin(), each.cells.end());
            }
            table.add(cells);
        }
        time_shell(table);
    }

private:
    void sh(const std::string& world, const std::string& line) const {
        run(fmt::format("cd {} && export XDG_CACHE_HOME=$PWD/cache R={} W={} && {} && ({}) >log 2>&1 || "
                        "{{ tail log; false; }}",
                        folder_.path(), program("rpgdb"), world, variables_, line));
    }

    [[nodiscard]] Timing time_one(const TimedCommand& command, const std::string& world) const {
        double cpu = 1e9;
        const auto work = [&] {
            const double before = children_cpu_time();
            sh(world, fmt::format("env time -qo used -f '%M %x' timeout --foreground -s KILL {} $R {} || :",
                                  most_seconds, command.arguments));
            cpu = std::min(cpu, children_cpu_time() - before);
        };
        const double clock = best_time(
            work, [&] { sh(world, command.preparation); }, 0.1);
        long kilobytes = 0;
        int status = 0;
        std::ifstream(folder_ / "used") >> kilobytes >> status;
        if (clock >= most_seconds) {
            return {cpu, {fmt::format("over {} s", most_seconds)}};
        }
        return {cpu, {milliseconds(clock) + (status == 0 ? "" : ", failing"), milliseconds(cpu), megabytes(kilobytes)}};
    }

    void time_shell(const Table& table) const {
        std::array<std::vector<std::string>, 3> rows{
            {{"`shell`: until its first screen"}, {"`shell`: a SELECT"}, {"`shell`: an UPDATE of one row"}}};
        for (const char* world : {"w.rpgdb", "w"}) {
            std::optional<ShellOnPty> shell;
            const auto note = [&](std::size_t row, double seconds) {
                rows[row].insert(rows[row].end(), {milliseconds(seconds), "", megabytes(shell->peak_kilobytes())});
            };
            note(0, best_time([&] { shell.emplace(folder_ / world, folder_.path()); }, [&] { shell.reset(); }, 0.1));
            shell->prepare("\0332", "Console");
            const auto time_of = [&](std::string_view statement, std::string_view answer) {
                double best = 1e9;
                for (int n = 0; n < 3; ++n) {
                    shell->prepare(fmt::format("\033[200~{}\033[201~", statement), "");
                    best = std::min(best, shell->press("\r", answer));
                }
                return best;
            };
            note(1, time_of("SELECT upper('counted'), count(*) FROM encounters;", "COUNTED"));
            note(2, time_of("UPDATE party SET gold = gold + 1;", "changed"));
        }
        for (const auto& row : rows) {
            table.add(row);
        }
    }

    test::Scratch folder_;
    std::string variables_;
};

const Benchmark every_command("commands", [] {
    CommandTimer("park", "", "park").time_all("Every command on park");
    CommandTimer("wilds", "").time_all("Every command on wilds");
    CommandTimer("empty", marches()).time_all("Every command on a world ten times the size of wilds");
});

} // namespace
} // namespace rpgdb::bench
