// The real shell on a pseudo-terminal: from a key's last byte to the last byte of the frame that answers it.
#include "tests/bench/bench.hpp"
#include "tests/bench/shell_on_pty.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace rpgdb::bench {
namespace {

struct Activity {
    std::string name;
    std::string preparation;
    std::string sign;
    /// Pressed in turn, over and over.
    std::vector<std::string> keys;
    /// What the frame that answers each must show.
    std::string answer;
    /// What must show before the next.
    std::string sequel;
};

std::vector<Activity> activities() {
    const std::string up = "\033OA";
    const std::string down = "\033OB";
    const std::string right = "\033OC";
    const std::string left = "\033OD";
    std::vector<std::string> typing;
    for (const char letter : std::string("SELECT id, monster.name FROM encounters WHERE zone = b2 AND id = wolf\003")) {
        typing.emplace_back(1, letter);
    }
    return {
        {"console: typing, with completion and the map", "\0332", "Console", typing},
        {"grid: paging a million rows",
         "SELECT n, n * n, 'row ' || n FROM series(1, 1000000);\r\0333",
         "row 1 of",
         {"\033[6~", "\033[6~", "G", "\033[5~", "g"}},
        {"browser: the next definition", "\0334", "Tables", {down}},
        {"map: scrolling",
         "\0335",
         "rectangle",
         {"\033[F", "\033[5~", "\033[H", "\033[6~", "\033[H", "\033[F", right, left}},
        {"map: painting a cell, until it shows", "\0335", "rectangle", {"3 ", "2 "}, "", "painted"},
        {"map: the same, until it is on the disk", "\0335", "rectangle", {"3 ", "2 "}, "painted"},
        {"map: the whole world", "w", "rectangle", {up, right, down, left}},
        {"play: turning, and a step", "\0336", "fired", {"a", "a", "a", "a", "w", "\177"}},
        {"play: turning, until a watched value follows", "Wparty.facing || '!'\r", "party.facing", {"a"}, "!"},
    };
}

/// The median and the 95th percentile for each activity.
std::vector<std::string> repaint_times(const std::string& world, const std::string& folder) {
    constexpr std::size_t presses = 70;
    ShellOnPty shell(world, folder);
    std::vector<std::string> cells;
    for (const Activity& activity : activities()) {
        shell.prepare(activity.preparation, activity.sign);
        std::vector<double> taken;
        for (std::size_t press = 0; press < presses; ++press) {
            taken.push_back(shell.press(activity.keys[press % activity.keys.size()], activity.answer));
            shell.await(activity.sequel);
        }
        std::sort(taken.begin(), taken.end());
        cells.push_back(fmt::format("{} / {}", milliseconds(taken[taken.size() / 2]),
                                    milliseconds(taken[taken.size() * 95 / 100])));
    }
    return cells;
}

const Benchmark key_to_repaint("shell", [] {
    const test::Scratch folder;
    const std::string rpgdb = program("rpgdb");
    run(fmt::format("{0} new {1} --from wilds 2>&1 && {0} copy {1} {2} 2>&1 && cp {1} {3}", rpgdb,
                    folder / "wilds.rpgdb", folder / "wilds", folder / "large.rpgdb"));
    std::ofstream(folder / "grow.rql") << R"(
        INSERT INTO zones (id, gx, gy, palette)
        SELECT 'z' || n || '_' || id, gx + n % 10 * 6, gy + n / 10 * 6, palette FROM zones, series(1, 99) WHERE gx IS NOT NULL;
        UPDATE geo SET terrain = forest WHERE (wx >= 240 OR wy >= 240) AND noise(wx, wy, 12) > 0.55;
        INSERT INTO encounters (id, zone, x, y, kind, monster, item, figure)
        SELECT 'e' || n || '_' || id, 'z' || n || '_' || zone, x, y, kind, monster, item, figure
        FROM encounters, series(1, 99) WHERE zone.gx IS NOT NULL;)";
    run(fmt::format("{} query {} {}", rpgdb, folder / "large.rpgdb", folder / "grow.rql"));

    const Table table("Key to repaint at 132 x 40: median / 95th percentile",
                      {"activity", "wilds", "wilds, as a folder", "100 times its zones and encounters"});
    const std::vector columns{repaint_times(folder / "wilds.rpgdb", folder.path()),
                              repaint_times(folder / "wilds", folder.path()),
                              repaint_times(folder / "large.rpgdb", folder.path())};
    std::size_t row = 0;
    for (const Activity& activity : activities()) {
        table.add({activity.name, columns[0][row], columns[1][row], columns[2][row]});
        ++row;
    }
});

} // namespace
} // namespace rpgdb::bench
