#include "dbms/analysis/simulate.hpp"
#include "dbms/session/session.hpp"
#include "shell/batch.hpp"
#include "shell/saves.hpp"

namespace rpgdb::shell {
namespace {

struct QueryRequest {
    std::string world;
    std::vector<std::string> files;
    std::string resume;
    Batch batch;
};

void run_query(const QueryRequest& request) {
    session::Session session(request.world);
    std::vector<catalog::SourcePtr> sources;
    sources.reserve(request.files.size());
    for (const std::string& file : request.files) {
        sources.push_back(read_source(file));
    }
    if (sources.empty() && request.batch.statements.empty()) {
        sources.push_back(read_source("-"));
    }
    if (!request.resume.empty()) {
        session.transact(session::Access::read, [&] {
            resume_game(session.world(), request.resume, machine::Audience::none, {.art = false})->publish();
        });
    }
    request.batch.run(session, std::move(sources));
}

} // namespace

Command query_command() {
    auto request = std::make_shared<QueryRequest>();
    return {"query",
            "Run RQL on a world, as one transaction",
            {world_option(request->world),
             {"FILE", &request->files, "Files of RQL; standard input if there are none and no -c"},
             request->batch.statements_option("RQL to run after the files"),
             request->batch.format_option(),
             {"--threads", &analysis::simulating().threads, "For SIMULATE; one a core by default", "N"},
             resume_option(request->resume, "A saved game, for play.TABLE to show")},
            [request] { run_query(*request); }};
}

} // namespace rpgdb::shell
