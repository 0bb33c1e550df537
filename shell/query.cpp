#include "dbms/session/session.hpp"
#include "shell/batch.hpp"

namespace rpgdb::shell {
namespace {

struct QueryRequest {
    std::string world;
    std::vector<std::string> files;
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
             request->batch.format_option()},
            [request] { run_query(*request); }};
}

} // namespace rpgdb::shell
