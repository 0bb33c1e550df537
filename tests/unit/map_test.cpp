// The map's fast paths against plain SQL on a plain table, and routes against Boost.Graph and the machine.
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dijkstra.hpp"
#include "tests/support/system.hpp"

#include <fmt/core.h>

#include <random>
#include <sstream>

namespace rpgdb::test {
namespace {

/// Statements that mean the same in RQL and in SQL.
class MapStatements {
public:
    explicit MapStatements(unsigned seed) : random_(seed) {}

    std::string query() {
        const std::string key = grouping();
        const std::string where = below(4) == 0 ? "" : " WHERE " + condition(2);
        switch (below(6)) {
        case 0: return fmt::format("SELECT {} FROM geo{}", aggregate(), where);
        case 1: return fmt::format("SELECT DISTINCT {} FROM geo{} ORDER BY 1", key, where);
        case 2: return fmt::format("SELECT * FROM geo{} ORDER BY zone, y, x LIMIT 50 OFFSET {}", where, below(99));
        case 3:
            return fmt::format("SELECT cost, {} FROM geo JOIN terrains ON id = terrain{} GROUP BY 1 ORDER BY 1",
                               aggregate(), where);
        default:
            return fmt::format("SELECT {}, {}, {} FROM geo{} GROUP BY 1, 2 HAVING count(*) > {} ORDER BY 1, 2", key,
                               grouping(), aggregate(), where, below(3));
        }
    }

    std::string update() {
        const std::string paint =
            one_of({"terrain = " + terrain(), "marked = " + condition(1),
                    fmt::format("terrain = CASE WHEN {} THEN {} ELSE terrain END, marked = NOT marked", condition(1),
                                terrain())});
        return fmt::format("UPDATE geo SET {} WHERE {}", paint, condition(2));
    }

private:
    unsigned below(std::size_t count) { return random_() % count; }
    std::string one_of(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
    std::string terrain() { return one_of({"'road'", "'forest'", "'water'", "'plain'", "'floor'"}); }
    std::string flag() { return one_of({"marked", "enemy", "landmark", "item", "event"}); }
    std::string number() { return one_of({"x", "y", "coalesce(wx, 0)", "byte", "x + y"}); }
    std::string grouping() { return one_of({"zone", "terrain", flag(), "x", "wy", "byte", "y / 10", condition(0)}); }

    std::string aggregate() {
        return one_of({"count(*)", "count(wx)", "count(DISTINCT terrain)", "sum(" + number() + ")", "max(zone)",
                       "min(" + number() + ")", "round(avg(" + number() + "), 6)", "sum(" + flag() + ")"});
    }

    /// It is never NULL, so that `marked` can take it.
    std::string condition(int depth) {
        const int bound = static_cast<int>(below(100)) - 45;
        const std::string test = one_of({" = ", " < ", " >= ", " <> ", " > ", " <= "});
        switch (below(depth > 0 ? 11 : 7)) {
        case 0: return one_of({"", "NOT "}) + flag();
        case 1: return "terrain" + one_of({" = " + terrain(), " <> " + terrain(), " IN ('road', 'water')"});
        case 2: return "zone" + one_of({" = 'b1'", " <> 'a1'", " IN ('cave', 'west')"});
        case 3: return fmt::format("{} BETWEEN {} AND {}", one_of({"x", "y"}), below(30), below(50));
        case 4: return fmt::format("{}{}{}{}", number(), test, below(41), one_of({"", ".5"}));
        case 5: return fmt::format("{}{}{}", below(41), test, one_of({"x", "y"}));
        case 6: return fmt::format("wx IS NOT NULL AND {}{}{}", one_of({"wx", "wy"}), test, bound);
        case 7: return fmt::format("({} OR {})", condition(depth - 1), condition(depth - 1));
        default: return fmt::format("{} AND {}", condition(depth - 1), condition(depth - 1));
        }
    }

    std::mt19937 random_;
};

std::string integer_text(session::Session& session, const std::string& rql) {
    return storage::to_text(session.query(rql).rows.at(0).at(0));
}

void compare_with_boost(session::Session& session, int routes) {
    Dijkstra peer(session);
    std::mt19937 random(1);
    for (int done = 0; done < routes;) {
        const int start = static_cast<int>(random() % peer.width + random() % peer.height * peer.width);
        if (!peer.is_open(start % peer.width, start / peer.width)) {
            continue;
        }
        ++done;
        const std::vector<int> expected = peer.search(start);
        const std::string from = fmt::format("cell({}, {})", start % peer.width, start / peer.width);
        std::vector<int> found(expected.size(), Dijkstra::no_way);
        for (const storage::Row& row :
             session.query(fmt::format("SELECT cell.wy * {} + cell.wx, cost FROM reach({})", peer.width, from)).rows) {
            found.at(std::get<std::int64_t>(row[0])) = static_cast<int>(std::get<std::int64_t>(row[1]));
        }
        REQUIRE(found == expected);
        const int goal = static_cast<int>(random() % expected.size());
        REQUIRE(integer_text(session, fmt::format("SELECT max(cost) FROM route({}, cell({}, {}))", from,
                                                  goal % peer.width, goal / peer.width)) ==
                (expected[goal] == Dijkstra::no_way ? "" : std::to_string(expected[goal])));
    }
}

} // namespace

TEST_CASE("random queries and updates on geo agree with the same on a plain table") {
    session::Session session(session::Sample{"empty"});
    session.query(R"(
        INSERT INTO palettes (id, slot0, slot7) VALUES (turned, floor, plain);
        INSERT INTO zones (id, gx, gy, palette) VALUES (b1, 1, 0, turned), (west, -1, -1, standard), (cave, NULL, NULL, turned);
        INSERT INTO encounters (id, zone, x, y, kind, done)
        SELECT z.id || '_' || k.id || n, z.id, n * 7 % 40, n * length(k.id) % 40, k.id, n % 5 = 0
          FROM zones z, kinds k, series(1, 30);)");
    storage::Connection plain;
    plain.script("CREATE TABLE geo (zone, x, y, terrain, marked, enemy, landmark, item, event, byte, wx, wy);"
                 "CREATE TABLE terrains (id, cost)");
    for (const storage::Row& row : session.query("SELECT * FROM geo").rows) {
        plain.run("INSERT INTO geo VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row);
    }
    for (const storage::Row& row : session.query("SELECT id, cost FROM terrains").rows) {
        plain.run("INSERT INTO terrains VALUES (?, ?)", row);
    }
    MapStatements statements(1995);
    for (int turn = 0; turn < 60; ++turn) {
        const std::string update = statements.update();
        INFO(update);
        session.query(update);
        plain.script(update + R"(; UPDATE geo SET byte = byte / 16 * 16 + marked * 8 + CASE terrain
            WHEN 'road' THEN 1 WHEN 'forest' THEN 2 WHEN 'water' THEN 5
            ELSE 7 * ((terrain = 'floor') <> (zone IN ('b1', 'cave'))) END)");
        const std::string bytes = "SELECT byte FROM geo ORDER BY zone, y, x";
        REQUIRE((session.query(bytes).rows == plain.rows(bytes)));
        for (int i = 0; i < 10; ++i) {
            const std::string query = statements.query();
            INFO(query);
            REQUIRE((session.query(query).rows == plain.rows(query)));
        }
    }
}

TEST_CASE("routes cost what Boost.Graph finds, and what the machine charges") {
    session::Session session(session::Sample{"empty"});
    session.query(R"(
        INSERT INTO zones (id, gx, gy) SELECT 'z' || n, n % 3, n / 3 FROM series(1, 5);
        UPDATE geo SET terrain = CASE floor(noise(wx, wy) * 9) WHEN 0 THEN road WHEN 1 THEN forest WHEN 2 THEN swamp
                                      WHEN 3 THEN water WHEN 4 THEN mountain ELSE plain END;
        UPDATE geo SET terrain = plain WHERE wx < 5 AND wy < 5 OR wx > 114 AND wy > 74;)");
    compare_with_boost(session, 10);

    const Scratch folder;
    session.query("ALTER TABLE heroes ALTER constitution TYPE INT 0..999; UPDATE heroes SET constitution = 999");
    session.copy_to(folder / "w.rpgdb");
    const std::string route = "route(party, cell(119, 79))";
    const std::string turns = "CASE facing WHEN was THEN '' WHEN was.to_left THEN 'left' ELSE 'right' END";
    std::string script;
    for (const storage::Row& row :
         session
             .query(fmt::format("SELECT {} FROM (SELECT facing, lag(facing, 1, north) OVER (ORDER BY step) AS was "
                                "FROM {} WHERE step > 0)",
                                turns, route))
             .rows) {
        script += storage::to_text(row[0]) + "\nforward\n";
    }
    storage::write_file(folder / "route.script", script);
    CHECK(run_command(fmt::format("cd {} && {}/rpgdb play w.rpgdb --script route.script --quiet --format csv "
                                  "-c 'SELECT cell, time FROM play.party'",
                                  folder.path(), RPGDB_BINARY_DIR))
              .output ==
          fmt::format("cell,time\nz5:39:39,{}\n", integer_text(session, "SELECT max(cost) FROM " + route)));
}

TEST_CASE("distances in the public mazes agree with Boost.Graph") {
    const std::string path = samples_folder + GENERATE("/mazes/maze-32-32-2.map", "/mazes/room-32-32-4.map");
    if (!std::filesystem::exists(path)) {
        WARN("skipped, as there is no " + path);
        return;
    }
    std::istringstream lines(storage::read_file(path));
    std::string line;
    while (lines >> line && line != "map") {
    }
    // Across the corner where four zones meet.
    std::string rql = "INSERT INTO zones (id, gx, gy) VALUES (b1, 1, 0), (a2, 0, 1), (b2, 1, 1);"
                      "UPDATE geo SET terrain = wall;";
    for (int y = 55; lines >> line; --y) {
        rql +=
            fmt::format("UPDATE geo SET terrain = floor WHERE wy = {} AND wx >= 24 AND substr({}, wx - 23, 1) = '.';",
                        y, text::quote(line));
    }
    session::Session session(session::Sample{"empty"});
    session.query(rql);
    compare_with_boost(session, 40);
}

} // namespace rpgdb::test
