// Queries on the map, against SQLite and DuckDB with a row a cell. Their zones and terrains are small integers, which
// suits them better than names. All three work on an open file, and commit what they change.
#include "dbms/storage/files.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/maps.hpp"

#include <fmt/core.h>

namespace rpgdb::bench {
namespace {

struct MapWork {
    const char* name;
    const char* rql;
    /// Where it differs. Terrains are their slots.
    const char* sql = nullptr;
};

const std::array map_works{
    MapWork{"count by terrain", "SELECT terrain, count(*) FROM geo GROUP BY terrain"},
    MapWork{"count by zone", "SELECT zone, count(*) FROM geo WHERE terrain <> plain GROUP BY zone",
            "SELECT zone, count(*) FROM geo WHERE terrain <> 0 GROUP BY zone"},
    MapWork{"count by zone and terrain", "SELECT zone, terrain, count(*) FROM geo GROUP BY zone, terrain"},
    MapWork{"count by flags", "SELECT marked, enemy, item, count(*) FROM geo GROUP BY marked, enemy, item"},
    MapWork{"filtered count", "SELECT count(*) FROM geo WHERE terrain IN (forest, swamp) AND NOT marked",
            "SELECT count(*) FROM geo WHERE terrain IN (2, 4) AND NOT marked"},
    MapWork{"rectangle", "SELECT x, y, terrain FROM geo WHERE zone = z8 AND x BETWEEN 5 AND 34 AND y BETWEEN 5 AND 34",
            "SELECT x, y, terrain FROM geo WHERE zone = 8 AND x BETWEEN 5 AND 34 AND y BETWEEN 5 AND 34"},
    MapWork{"join of 2,000 encounters",
            "SELECT e.id, g.terrain FROM encounters e JOIN geo g ON g.zone = e.zone AND g.x = e.x AND g.y = e.y"},
    MapWork{"UPDATE of the whole map",
            "UPDATE geo SET terrain = CASE terrain WHEN plain THEN forest WHEN forest THEN plain ELSE terrain END",
            "UPDATE geo SET terrain = CASE terrain WHEN 0 THEN 2 WHEN 2 THEN 0 ELSE terrain END"},
};

class RowCounter : public query::Sink {
public:
    void begin(const std::vector<query::Heading>& /*headings*/) override { rows = 0; }
    void row(const storage::Row& /*values*/) override { ++rows; }

    std::size_t rows = 0;
};

/// Copies the map to plain.db, and to duck.db if there is DuckDB.
void make_peers(const test::Scratch& folder) {
    const std::string number = "CAST(substr(zone, 2) AS INT) AS zone";
    const std::string query = fmt::format("{} query {} --format csv -c", program("rpgdb"), folder / "world.rpgdb");
    run(fmt::format("{} 'SELECT {}, x, y, byte % 8 AS terrain, marked + 0, enemy + 0, item + 0 FROM geo' > {}", query,
                    number, folder / "geo.csv"));
    run(fmt::format("{} 'SELECT id, {}, x, y FROM encounters' > {}", query, number, folder / "encounters.csv"));
    run(fmt::format(R"(cd {} && sqlite3 plain.db '
        CREATE TABLE geo (zone INT, x INT, y INT, terrain INT, marked INT, enemy INT, item INT,
                          PRIMARY KEY (zone, y, x)) WITHOUT ROWID;
        CREATE TABLE encounters (id TEXT PRIMARY KEY, zone INT, x INT, y INT) WITHOUT ROWID' \
        '.import --csv --skip 1 geo.csv geo' '.import --csv --skip 1 encounters.csv encounters' VACUUM ANALYZE)",
                    folder.path()));
    if (is_installed("duckdb")) {
        run(fmt::format(R"(cd {} && duckdb duck.db "
            CREATE TABLE geo (zone SMALLINT, x TINYINT, y TINYINT, terrain TINYINT, marked BOOL, enemy BOOL, item BOOL);
            CREATE TABLE encounters (id TEXT, zone SMALLINT, x TINYINT, y TINYINT);
            INSERT INTO geo SELECT * FROM 'geo.csv' ORDER BY 1, 3, 2; COPY encounters FROM 'encounters.csv'")",
                        folder.path()));
    }
}

/// Its own timer has steps of a millisecond, so this times a script that repeats the statement, less one that does not.
double duckdb_time(const test::Scratch& folder, const std::string& sql) {
    const auto script_time = [&](int repeats) {
        std::string script = ".mode trash\nSET threads = 1;\n";
        for (int i = 0; i < repeats; ++i) {
            script += sql + ";\n";
        }
        storage::write_file(folder / "duck.sql", script);
        return best_time([&] { run(fmt::format("duckdb -bail {} < {}", folder / "duck.db", folder / "duck.sql")); });
    };
    const double once = script_time(1);
    const int more = once > 0.2 ? 3 : once > 0.04 ? 20 : 300;
    return (script_time(1 + more) - once) / more;
}

void compare_on_map(const Table& table, const MapShape& shape, int zones) {
    const test::Scratch folder;
    const std::string path = folder / "world.rpgdb";
    make_map(path, shape, zones);
    make_peers(folder);
    const bool has_duckdb = is_installed("duckdb");
    const auto add = [&](const char* work, double ours, double sqlite, double duckdb) {
        table.add({shape.name, work, milliseconds(ours), milliseconds(sqlite), times(sqlite / ours),
                   has_duckdb ? milliseconds(duckdb) : "", has_duckdb ? times(duckdb / ours) : ""});
    };
    const auto process = [&](const std::string& command) {
        return best_time([&] { run(fmt::format("exec {}'{}'", command, map_works[0].rql)); });
    };
    add("whole process, count by terrain", process(fmt::format("{} query {} -c ", program("rpgdb"), path)),
        process(fmt::format("sqlite3 {} ", folder / "plain.db")),
        has_duckdb ? process(fmt::format("duckdb -readonly {} -c 'SET threads = 1' -c ", folder / "duck.db")) : 0);

    session::Session session(path);
    storage::Connection plain(folder / "plain.db");
    plain.script("PRAGMA cache_size = -500000");
    for (const MapWork& work : map_works) {
        const std::string sql = work.sql != nullptr ? work.sql : work.rql;
        RowCounter ours;
        std::size_t theirs = 0;
        const double our_time = best_time([&] {
            session.run({std::make_shared<const Source>(Source{"bench", work.rql})}, ours);
        });
        const double sqlite_time = best_time([&] {
            storage::Statement statement(plain, sql);
            storage::Row row;
            for (theirs = 0; statement.step(); ++theirs) {
                theirs == 0 ? void(row = statement.row()) : statement.read(row);
            }
        });
        if (ours.rows != theirs) {
            throw std::runtime_error(fmt::format("{}: {} rows, but SQLite has {}", work.name, ours.rows, theirs));
        }
        add(work.name, our_time, sqlite_time, has_duckdb ? duckdb_time(folder, sql) : 0);
    }
}

template <int zones>
void compare_on_maps() {
    const Table table(fmt::format("Queries on a map of {} zones", zones),
                      {"map", "work", "rpgdb", "SQLite", "ratio", "DuckDB", "ratio"});
    for (const MapShape& shape : map_shapes) {
        compare_on_map(table, shape, zones);
    }
}

const Benchmark small_maps("map-36", compare_on_maps<map_sizes[0]>);
const Benchmark middling_maps("map-360", compare_on_maps<map_sizes[1]>);
const Benchmark large_maps("map-3600", compare_on_maps<map_sizes[2]>);

const Benchmark map_size("map-size", [] {
    const test::Scratch folder;
    const std::string path = folder / "world.rpgdb";
    make_map(path, map_shapes[0], map_sizes.back());
    const Table table("A world of 3,600 zones", {"what", "size"});
    const double cells = static_cast<double>(map_sizes.back()) * storage::zone_size;
    table.add(
        {"file", fmt::format("{:.2f} bytes a cell", static_cast<double>(std::filesystem::file_size(path)) / cells)});
    for (const char* rql : {map_works[2].rql, map_works.back().rql, "UPDATE geo SET marked = noise(wx, wy) < 0.5",
                            "SELECT * FROM geo", "SELECT count(*) FROM reach(party, true)"}) {
        const std::string kilobytes =
            run(fmt::format("env time -f %M {} query {} -c '{}' 2>&1 >/dev/null", program("rpgdb"), path, rql));
        table.add({fmt::format("peak memory of `{}`", rql), fmt::format("{} MB", std::stoi(kilobytes) / 1000)});
    }
});

const Benchmark inserts("inserts", [] {
    const test::Scratch folder;
    std::string rows;
    for (int n = 0; n < 100'000; ++n) {
        rows += fmt::format("INSERT INTO goods (id, name, price, weight) VALUES ('w{}', 'Ware number {}', {}, {});\n",
                            n * 7919 % 100'003, n, n % 1000, n % 50);
    }
    storage::write_file(folder / "ours.rql",
                        "CREATE TABLE goods (id KEY, name TEXT, price INT 0..999, weight INT 0..99);\n" + rows);
    storage::write_file(folder / "theirs.sql",
                        "BEGIN; CREATE TABLE goods (id TEXT PRIMARY KEY, name TEXT, price INT, weight INT);\n" + rows +
                            "COMMIT;\n");
    const auto in_folder = [&](const std::string& command) {
        return [&folder, command] { run(fmt::format("cd {} && {}", folder.path(), command)); };
    };
    const double ours = best_time(in_folder(program("rpgdb") + " query w.rpgdb ours.rql"),
                                  in_folder("rm -f w.rpgdb && " + program("rpgdb") + " new w.rpgdb 2>/dev/null"));
    const double theirs = best_time(in_folder("sqlite3 plain.db < theirs.sql"), in_folder("rm -f plain.db"));
    Table("A script of 100,000 INSERTs, in one transaction", {"rpgdb", "sqlite3", "ratio"})
        .add({milliseconds(ours), milliseconds(theirs), times(theirs / ours)});
});

} // namespace
} // namespace rpgdb::bench
