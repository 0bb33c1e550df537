// Importing rows, against sqlite3's .import.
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
    const auto compare = [&](const char* name, const char* world, const std::string& into, const char* schema) {
        const double ours = best_time(in_folder(rpgdb + " import w.rpgdb big.csv --into " + into),
                                      in_folder(fmt::format("cp {} w.rpgdb", world)));
        const double theirs = best_time(in_folder(fmt::format("sqlite3 plain.db '{}' '.import --csv {}big.csv big'",
                                                              schema, *schema == '\0' ? "" : "--skip 1 ")),
                                        in_folder("rm -f plain.db"));
        table.add({name, milliseconds(ours), milliseconds(theirs), times(ours / theirs)});
    };
    const char* const keyed =
        "CREATE TABLE big (id TEXT PRIMARY KEY, name TEXT, hp INT, weight REAL, rare INT, note TEXT)";
    compare("a table with a key", "known.rpgdb", "big", keyed);
    compare("monsters, which has 19 columns (sqlite3 has the file's six)", "new.rpgdb", "monsters", keyed);
    compare("a new table (sqlite3 gives it no types and no key)", "new.rpgdb", "big", "");
});

} // namespace
} // namespace rpgdb::bench
