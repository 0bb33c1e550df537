// Importing rows, against sqlite3's .import; and a world as a folder, against the same world as a file.
#include "dbms/storage/files.hpp"
#include "tests/bench/bench.hpp"

#include <fmt/core.h>

namespace rpgdb::bench {
namespace {

const Benchmark import_rows("import", [] {
    constexpr int rows = 100'000;
    const test::Scratch folder;
    std::string csv = "id,name,hp,weight,rare,note\n";
    for (int i = 0; i < rows; ++i) { // The keys come in no order.
        csv += fmt::format("m{},Monster {},{},{}.5,{},\"a, b {}\"\n", i * 7919LL % 100'003, i, i % 999 + 1, i % 100,
                           i % 2 == 0, i);
    }
    storage::write_file(folder / "big.csv", csv);
    const auto in_folder = [&](const std::string& command) {
        return [line = fmt::format("cd {} && {} 2>/dev/null", folder.path(), command)] { run(line); };
    };
    const std::string rpgdb = program("rpgdb");
    in_folder(fmt::format("{0} new new.rpgdb 2>/dev/null && cp new.rpgdb known.rpgdb && {0} query known.rpgdb -c "
                          "'CREATE TABLE big (id KEY, name TEXT, hp INT 1..999, weight REAL, rare BOOL, note TEXT)'",
                          rpgdb))();
    const Table table("Importing 100,000 rows of six columns", {"into", "rpgdb", "sqlite3 .import", "rpgdb / sqlite3"});
    const auto compare = [&](const char* name, const char* world, const char* schema) {
        const double ours = best_time(in_folder(rpgdb + " import w.rpgdb big.csv --into big"),
                                      in_folder(fmt::format("cp {} w.rpgdb", world)));
        const double theirs = best_time(in_folder(fmt::format("sqlite3 plain.db '{}' '.import --csv {}big.csv big'",
                                                              schema, *schema == '\0' ? "" : "--skip 1 ")),
                                        in_folder("rm -f plain.db"));
        table.add({name, milliseconds(ours), milliseconds(theirs), times(ours / theirs)});
    };
    compare("a table with a key", "known.rpgdb",
            "CREATE TABLE big (id TEXT PRIMARY KEY, name TEXT, hp INT, weight REAL, rare INT, note TEXT)");
    compare("a new table (sqlite3 gives it no types and no key)", "new.rpgdb", "");
});

const Benchmark folder_world("folder", [] {
    const test::Scratch folder;
    const std::string rpgdb = fmt::format("XDG_CACHE_HOME={} exec {}", folder / "cache", program("rpgdb"));
    run(fmt::format("{} new {} --from wilds 2>/dev/null", rpgdb, folder / "wilds"));
    run(fmt::format("{} copy {} {}", rpgdb, folder / "wilds", folder / "wilds.rpgdb"));
    const Table table("A command on wilds", {"command", "folder", "file", "folder / file"});
    const auto compare = [&](const char* name, const char* rql, const std::function<void()>& prepare) {
        const auto time_on = [&](const char* world) {
            return best_time([&] { run(fmt::format("{} query {} -c '{}'", rpgdb, folder / world, rql)); }, prepare);
        };
        const double as_folder = time_on("wilds");
        const double as_file = time_on("wilds.rpgdb");
        table.add({name, milliseconds(as_folder), milliseconds(as_file), times(as_folder / as_file)});
    };
    const char* const query = "SELECT kind, cell.terrain, count(*) FROM encounters GROUP BY 1, 2";
    compare("a query", query, {});
    compare("the first query after a file has changed", query, [&] { std::filesystem::remove_all(folder / "cache"); });
    compare("an UPDATE of one row", "UPDATE party SET gold = gold + 1", {});
});

} // namespace
} // namespace rpgdb::bench
