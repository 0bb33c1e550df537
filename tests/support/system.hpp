// What tests and benchmarks need of the system: a folder of their own, and other programs' output.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <sys/wait.h>

namespace rpgdb::test {

/// Is removed with all that it holds.
class Scratch {
public:
    Scratch() : path_(std::filesystem::temp_directory_path() / "rpgdb-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) {
            throw std::runtime_error("cannot make " + path_);
        }
    }
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

struct Outcome {
    std::string output;
    int status = 0;
};

/// Runs a line of sh, and gives its standard output.
inline Outcome run_command(const std::string& command) {
    Outcome outcome;
    FILE* pipe = popen(command.c_str(), "r");
    std::array<char, 4096> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), pipe)) {
        outcome.output.append(block.data(), count);
    }
    const int status = pclose(pipe);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return outcome;
}

/// Public files that others made, which lie beside the repository where there are any.
inline const std::string samples_folder = RPGDB_SOURCE_DIR "/../shared/samples";

} // namespace rpgdb::test
