#include "dbms/exchange/formats.hpp"
#include "dbms/session/tests.hpp"
#include "grammar/text.hpp"
#include "shell/batch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::shell {
namespace {

struct TestCommandRequest {
    std::string world;
    std::vector<std::string> files;
    std::string only;
    bool story = false;
};

/// The end of a transcript, which is where a failure is.
std::string_view last_lines(std::string_view transcript) {
    std::size_t start = transcript.size();
    for (int lines = 0; lines <= 12 && start != std::string_view::npos && start > 0; ++lines) {
        start = transcript.rfind('\n', start - 1);
    }
    return transcript.substr(start == std::string_view::npos || start == 0 ? 0 : start + 1);
}

void run_test_command(const TestCommandRequest& asked) {
    session::Session session(asked.world);
    const auto sink = exchange::formatter("table", [](std::string_view text) { fmt::print("{}", text); });
    session::TestRequest request{.only = asked.only, .sink = sink.get()};
    for (const std::string& file : asked.files) {
        request.sources.push_back(read_source(file));
    }
    request.on_result = [&](const session::TestResult& result) {
        if (result.failure || asked.story) {
            fmt::print("{} {}\n{}{}\n", result.failure ? "FAILED" : "passed", text::printable(result.name),
                       text::printable_lines(asked.story ? result.transcript : last_lines(result.transcript)),
                       result.failure ? result.failure->what() + std::string("\n") : "");
        }
    };
    std::vector<session::TestResult> results;
    session.transact(session::Access::read, [&] { results = run_tests(session.world(), request); });
    if (results.empty()) {
        throw Error(asked.only.empty() ? "there are no tests" : fmt::format("no test has '{}' in its name", asked.only),
                    asked.only.empty() ? "write one with CREATE TEST" : "");
    }
    const auto failed = std::ranges::count_if(results, [](const auto& result) { return result.failure.has_value(); });
    fmt::print("{} of {} tests passed.\n", std::ssize(results) - failed, results.size());
    if (failed > 0) {
        throw Failed();
    }
}

} // namespace

Command test_command() {
    auto request = std::make_shared<TestCommandRequest>();
    return {"test",
            "Run a world's TESTs, or those of some files on it",
            {world_option(request->world),
             {"FILE", &request->files, "Files of RQL with tests; the world is not changed by them"},
             {"--only", &request->only, "Only the tests whose names hold this", "WORD"},
             {"--story", &request->story, "Print what each test played"}},
            [request] { run_test_command(*request); }};
}

} // namespace rpgdb::shell
