// test-text [--update] FILE...: runs text tests. --update writes what came of each block into the file, for review.
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"
#include "tests/runner/stage.hpp"

#include <fmt/core.h>

namespace rpgdb::test {
namespace {

constexpr int skipped_status = 77;

/// Gives the number of blocks that failed.
int run_file(const std::string& path, bool update) {
    const Lines lines = lines_of(storage::read_file(path));
    const bool is_page = path.ends_with(".md");
    const std::vector<Block> blocks = is_page ? read_page(lines) : read_test(lines, Stage::kinds());
    Lines updated;
    std::size_t copied = 0;
    int failures = blocks.empty() ? 1 : 0;
    Stage stage;
    for (const Block& block : blocks) {
        try {
            const std::string output = stage.run(block);
            if (!block.expected || output == *block.expected) {
                continue;
            }
            fmt::print("{}:{}:\n{}---- expected\n{}---- but got\n{}\n", path, block.line + 1, block.input,
                       *block.expected, output);
            if (block.expected_end != 0) {
                updated.insert(updated.end(), lines.begin() + copied, lines.begin() + block.expected_begin);
                if (!is_page && updated.back() != "----") {
                    updated.emplace_back("----");
                }
                const Lines got = lines_of(output);
                updated.insert(updated.end(), got.begin(), got.end());
                copied = block.expected_end;
            }
        } catch (const Error& error) {
            fmt::print("{}:{}:\n{}---- FAILED\n{}\n\n", path, block.line + 1, block.input, error.what());
        }
        ++failures;
    }
    if (update && copied > 0) {
        updated.insert(updated.end(), lines.begin() + copied, lines.end());
        storage::write_file(path, text::join(updated, "\n") + '\n');
    }
    fmt::print("{}: {} blocks, {} failed\n", path, blocks.size(), failures);
    return failures;
}

int run_files(const std::vector<std::string>& arguments) {
    const bool update = !arguments.empty() && arguments[0] == "--update";
    int status = 0;
    for (std::size_t i = update ? 1 : 0; i < arguments.size(); ++i) {
        try {
            status = run_file(arguments[i], update) == 0 ? status : 1;
        } catch (const Skipped&) {
            fmt::print("{}: skipped, as there is no {}\n", arguments[i], samples_folder);
            status = status == 0 ? skipped_status : status;
        }
    }
    return status;
}

} // namespace
} // namespace rpgdb::test

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): the runtime's own report serves a test
    return rpgdb::test::run_files({argv + 1, argv + argc});
}
