#include "tests/runner/stage.hpp"

#include "dbms/catalog/values.hpp"
#include "dbms/exchange/formats.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

namespace rpgdb::test {
namespace {

std::string shell_word(const std::string& word) {
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? R"('\'')" : std::string{letter};
    }
    return quoted + "'";
}

} // namespace

const std::map<std::string, Stage::Kind>& Stage::table_of_kinds() {
    static const std::map<std::string, Kind> kinds{
        {"world", &Stage::start_world},    {"query", &Stage::query},
        {"table", &Stage::table},          {"error", &Stage::error},
        {"file", &Stage::write},           {"shell", &Stage::shell},
        {"samples", &Stage::need_samples}, {"sqllogictest", &Stage::sqllogictest},
    };
    return kinds;
}

std::vector<std::string> Stage::kinds() {
    std::vector<std::string> names;
    for (const auto& [name, kind] : table_of_kinds()) {
        names.push_back(name);
    }
    return names;
}

std::string Stage::run(const Block& block) {
    const auto kind = table_of_kinds().find(block.kind);
    if (kind == table_of_kinds().end()) {
        throw Error(fmt::format("there is no kind of block '{}'", block.kind));
    }
    return (this->*kind->second)(block);
}

session::Session& Stage::session() {
    if (!session_) {
        start_world({.argument = "empty"});
    }
    return *session_;
}

void Stage::run_rql(const Block& block, query::Sink& sink) {
    session().run({std::make_shared<const Source>(Source{"test", block.input})}, sink);
}

std::string Stage::start_world(const Block& block) {
    session_ = std::make_unique<session::Session>(session::Sample{block.argument});
    return {};
}

std::string Stage::query(const Block& block) {
    query::Results results;
    run_rql(block, results);
    std::string output;
    for (const query::Result& result : results.all) {
        for (const storage::Row& row : result.rows) {
            for (std::size_t i = 0; i < result.headings.size(); ++i) {
                const std::string value = text::printable(catalog::to_text(result.headings[i].type, row[i]));
                output += storage::is_null(row[i]) ? "NULL" : value.empty() ? "''" : value;
                output += i + 1 < result.headings.size() ? "  " : "\n";
            }
        }
    }
    return output;
}

std::string Stage::table(const Block& block) {
    std::string output;
    run_rql(block, *exchange::formatter("table", [&](std::string_view text) { output += text; }));
    return output;
}

std::string Stage::error(const Block& block) {
    try {
        query::Results unused;
        run_rql(block, unused);
    } catch (const Error& fault) {
        return std::string(fault.what()) + '\n';
    }
    throw Error("this did not fail");
}

std::string Stage::write(const Block& block) {
    const std::filesystem::path path = folder_ / block.argument;
    create_directories(path.parent_path());
    storage::write_file(path, block.input);
    return {};
}

std::string Stage::shell(const Block& block) {
    const Outcome outcome = run_command(fmt::format(
        "cd {} && PATH={}:$PATH SOURCE={} SAMPLES={} XDG_CACHE_HOME={} LC_ALL=C.UTF-8 bash -ec {} 2>&1 </dev/null",
        shell_word(folder_.path()), shell_word(RPGDB_BINARY_DIR), shell_word(RPGDB_SOURCE_DIR),
        shell_word(samples_folder), shell_word(cache_.path()), shell_word(block.input)));
    if (outcome.status != 0 && !block.expected) {
        throw Error(outcome.output);
    }
    return outcome.output + (outcome.status == 0 ? "" : fmt::format("[{}]\n", outcome.status));
}

std::string Stage::need_samples(const Block& /*block*/) {
    if (!std::filesystem::exists(samples_folder)) {
        throw Skipped();
    }
    return {};
}

} // namespace rpgdb::test
