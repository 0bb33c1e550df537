// `./dev bench [NAME...]` runs the benchmarks, or those named, and prints their figures as Markdown tables.
//
//     const Benchmark import_rows("import", [] {
//         Table table("Importing 100,000 rows", {"rpgdb", "sqlite3", "ratio"});
//         const double ours = best_time([&] { run(program("rpgdb") + " import ..."); });
//         table.add({milliseconds(ours), milliseconds(theirs), times(theirs / ours)});
//     });
#pragma once

#include "tests/support/system.hpp"

#include <functional>
#include <vector>

namespace rpgdb::bench {

/// Defining one, outside any function, adds it to the program.
struct Benchmark {
    Benchmark(const char* name, void (*run)()) noexcept;
};

/// Prints each row as it comes.
class Table {
public:
    Table(const std::string& title, const std::vector<std::string>& headings);
    void add(const std::vector<std::string>& cells) const;

private:
    std::size_t columns_;
};

/// In seconds on the clock: the least of up to 25 runs, or of as many as take `patience` seconds. `prepare` runs
/// untimed before each.
[[nodiscard]] double best_time(const std::function<void()>& work, const std::function<void()>& prepare = {},
                               double patience = 0.6);
/// In seconds, of all the programs that have been run and have ended.
[[nodiscard]] double children_cpu_time();

[[nodiscard]] std::string milliseconds(double seconds);
[[nodiscard]] std::string times(double ratio);

/// The path of one of the project's programs.
[[nodiscard]] std::string program(const std::string& name);
[[nodiscard]] bool is_installed(const std::string& name);
/// Runs a line of sh and gives its output. Throws if it fails.
std::string run(const std::string& command);

} // namespace rpgdb::bench
