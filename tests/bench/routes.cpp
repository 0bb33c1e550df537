// A whole route query against Boost.Graph's search alone, on a graph that is built beforehand.
#include "tests/bench/bench.hpp"
#include "tests/bench/maps.hpp"
#include "tests/support/dijkstra.hpp"

#include <fmt/core.h>

namespace rpgdb::bench {
namespace {

void compare_routes(const Table& table, const MapShape& shape, int zones) {
    const test::Scratch folder;
    make_map(folder / "world.rpgdb", shape, zones);
    session::Session session(folder / "world.rpgdb");
    session.query("UPDATE geo SET terrain = plain WHERE zone = a1 AND x < 10 AND y < 10");
    test::Dijkstra peer(session);
    const std::vector<int> costs = peer.search(0);
    int goal = 0;
    for (int cell = 0; cell < std::ssize(costs); ++cell) {
        goal = costs[cell] != test::Dijkstra::no_way && costs[cell] > costs[goal] ? cell : goal;
    }
    const std::string rql = fmt::format("SELECT max(cost), max(step) FROM route(cell(0, 0), cell({}, {}))",
                                        goal % peer.width, goal / peer.width);
    storage::Row answer;
    const double ours = best_time([&] { answer = session.query(rql).rows.at(0); });
    const double theirs = best_time([&] { peer.search(0, goal); });
    const double process =
        best_time([&] { run(fmt::format("{} query {} -c '{}'", program("rpgdb"), folder / "world.rpgdb", rql)); });
    if (answer[0] != storage::Value(costs[goal])) {
        throw std::runtime_error("the costs of the two routes differ");
    }
    table.add({std::to_string(zones), shape.name, storage::to_text(answer[1]), milliseconds(ours), milliseconds(theirs),
               times(theirs / ours), milliseconds(process)});
}

const Benchmark routes("routes", [] {
    const Table table("A route from a corner to the farthest cell",
                      {"zones", "map", "steps", "rpgdb", "Boost.Graph", "ratio", "rpgdb, whole process"});
    for (const int zones : map_sizes) {
        for (const MapShape& shape : map_shapes) {
            compare_routes(table, shape, zones);
        }
    }
});

} // namespace
} // namespace rpgdb::bench
