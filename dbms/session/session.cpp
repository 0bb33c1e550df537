#include "dbms/session/session.hpp"

#include "dbms/session/game.hpp"
#include "dbms/session/library.hpp"
#include "dbms/storage/files.hpp"
#include "grammar/parser.hpp"
#include "schemas/schemas.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::session {

Session::Session(const std::string& path) : world_(std::make_unique<query::World>(path, standard_library())) {
    equip();
}

Session::Session(const Sample& sample) : world_(std::make_unique<query::World>(standard_library())) {
    const schemas::Files files = schemas::files_in("worlds/" + sample.name + "/");
    const auto main = files.find(catalog::world_file);
    if (main == files.end()) {
        throw Error(fmt::format("there is no sample world '{}'", sample.name),
                    suggest(sample.name, schemas::world_names()));
    }
    equip();
    transact(Access::write, [&] {
        query::Results unused;
        world_->run(std::make_shared<const Source>(Source{std::string(main->first), std::string(main->second)}), unused,
                    main->first);
    });
}

Session::~Session() = default;

void Session::equip() {
    attach_compiler(*world_);
}

void Session::transact(Access access, const std::function<void()>& work) {
    const std::size_t outside = world_->transactions().size();
    world_->begin(access);
    try {
        work();
        if (world_->transactions().size() > outside + 1) {
            throw Error("a BEGIN or a SAVEPOINT was never ended, so nothing has changed", "add COMMIT or ROLLBACK");
        }
        world_->check();
        world_->commit();
    } catch (...) {
        while (world_->transactions().size() > outside) {
            world_->roll_back();
        }
        throw;
    }
}

void Session::run(const std::vector<catalog::SourcePtr>& sources, query::Sink& sink) {
    const bool writes = std::any_of(sources.begin(), sources.end(),
                                    [](const catalog::SourcePtr& source) { return grammar::may_write(*source); });
    transact(writes ? Access::write : Access::read, [&] {
        for (const catalog::SourcePtr& source : sources) {
            world_->run(source, sink);
        }
    });
}

query::Result Session::query(std::string rql) {
    query::Results results;
    run({std::make_shared<const Source>(Source{"query", std::move(rql)})}, results);
    return results.all.empty() ? query::Result{} : std::move(results.all.back());
}

void Session::copy_to(const std::string& path) {
    storage::write_file(path, world_->connection().serialize(), storage::Existing::refuse);
}

} // namespace rpgdb::session
