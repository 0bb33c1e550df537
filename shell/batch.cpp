#include "shell/batch.hpp"

#include "dbms/analysis/simulate.hpp"
#include "dbms/exchange/formats.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/parser.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <unistd.h>

namespace rpgdb::shell {
namespace {

void print_results(std::string_view text) {
    const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
    if (!written && errno != EPIPE) {
        storage::heed_interrupt();
        throw Error("the results could not be written, so nothing has changed");
    }
    std::clearerr(stdout);
}

} // namespace

Option Batch::statements_option(std::string help) {
    return {"-c,--command", &statements, std::move(help), "RQL"};
}

Option Batch::format_option() {
    return {.names = "--format",
            .target = &format,
            .help = "How results are printed; table by default",
            .choices = exchange::format_names()};
}

void Batch::run(session::Session& session, std::vector<catalog::SourcePtr> sources) const {
    for (const std::string& text : statements) {
        sources.push_back(std::make_shared<const Source>(Source{"-c", text}));
    }
    // A reader that leaves early, as `head` does, ends a query but must not undo a change.
    if (std::any_of(sources.begin(), sources.end(), [](const auto& source) { return grammar::may_write(*source); })) {
        static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    }
    std::string charts;
    if (isatty(STDERR_FILENO) != 0) {
        analysis::simulating().progress = [](std::size_t done, std::size_t total) {
            std::fputs(done < total ? ("\rsimulating: " + std::to_string(done * 100 / total) + "%").c_str()
                                    : "\r\033[K",
                       stderr);
        };
        analysis::simulating().chart = [&](const std::string& chart) { charts += "\n" + chart; };
    }
    session.run(sources, *exchange::formatter(format, print_results));
    analysis::simulating().chart = nullptr;
    std::fputs(charts.c_str(), stderr);
}

void Batch::print(const query::Result& result) const {
    result.send(*exchange::formatter(format, print_results));
}

catalog::SourcePtr read_source(const std::string& path) {
    const bool is_input = path == "-";
    return std::make_shared<const Source>(
        Source{is_input ? "stdin" : path, is_input ? storage::read_input() : storage::read_file(path)});
}

} // namespace rpgdb::shell
