#include "tests/bench/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>

#include <sys/resource.h>

namespace rpgdb::bench {
namespace {

std::map<std::string, void (*)()>& benchmarks() {
    static std::map<std::string, void (*)()> all;
    return all;
}

std::string three_digits(double number) {
    return fmt::format("{:.{}f}", number, number >= 100 ? 0 : number >= 10 ? 1 : number >= 1 ? 2 : 3);
}

} // namespace

Benchmark::Benchmark(const char* name, void (*run)()) noexcept {
    benchmarks()[name] = run;
}

Table::Table(const std::string& title, const std::vector<std::string>& headings) : columns_(headings.size()) {
    fmt::print("\n### {}\n\n", title);
    add(headings);
    add(std::vector<std::string>(columns_, "---"));
}

void Table::add(const std::vector<std::string>& cells) const {
    for (std::size_t i = 0; i < columns_; ++i) {
        fmt::print("| {} ", i < cells.size() ? cells[i] : "");
    }
    fmt::print("|\n");
    static_cast<void>(std::fflush(stdout));
}

double best_time(const std::function<void()>& work, const std::function<void()>& prepare, double patience) {
    constexpr int most_runs = 25;
    double best = 1e9;
    double spent = 0;
    for (int runs = 0; runs < most_runs && spent < patience * (runs < 2 ? 4 : 1); ++runs) {
        if (prepare) {
            prepare();
        }
        const auto start = std::chrono::steady_clock::now();
        work();
        const double taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        best = std::min(best, taken);
        spent += taken;
    }
    return best;
}

double children_cpu_time() {
    rusage used{};
    getrusage(RUSAGE_CHILDREN, &used);
    return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

std::string milliseconds(double seconds) {
    return three_digits(seconds * 1000) + " ms";
}

std::string times(double ratio) {
    return three_digits(ratio) + "x";
}

std::string program(const std::string& name) {
    return RPGDB_BINARY_DIR "/" + name;
}

bool is_installed(const std::string& name) {
    return test::run_command("command -v " + name).status == 0;
}

std::string run(const std::string& command) {
    const test::Outcome outcome = test::run_command(command);
    if (outcome.status != 0) {
        throw std::runtime_error(fmt::format("{} failed: {}", command, outcome.output));
    }
    return outcome.output;
}

} // namespace rpgdb::bench

int main(int argc, char** argv) try {
    const auto& all = rpgdb::bench::benchmarks();
    const std::vector<std::string> asked(argv + 1, argv + argc);
    for (const std::string& name : asked) {
        if (!all.contains(name)) {
            for (const auto& [known, run] : all) {
                fmt::print(stderr, "./dev bench {}\n", known);
            }
            return 2;
        }
    }
    for (const auto& [name, run] : all) {
        if (asked.empty() || std::find(asked.begin(), asked.end(), name) != asked.end()) {
            run();
        }
    }
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
