#include "dbms/session/session.hpp"
#include "grammar/text.hpp"
#include "schemas/schemas.hpp"
#include "shell/command.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {
namespace {

struct NewRequest {
    std::string world;
    std::string from = "empty";
};

void make_world(const NewRequest& request) {
    session::Session(session::Sample{request.from}).copy_to(request.world);
    fmt::print(stderr, "Made {} from {}.\n", text::printable(request.world), request.from);
    if (session::is_folder_path(request.world)) {
        fmt::print(stderr, "To have git merge it by row and by cell, run this in its repository:\n"
                           "  git config merge.rpgdb.driver 'rpgdb merge %O %A %B %P'\n");
    }
}

} // namespace

Command new_command() {
    auto request = std::make_shared<NewRequest>();
    return {"new",
            "Make a world: one file if its name ends in .rpgdb, or else a folder",
            {world_option(request->world),
             {.names = "--from",
              .target = &request->from,
              .help = "The sample to start from; empty by default",
              .choices = schemas::world_names()}},
            [request] { make_world(*request); }};
}

} // namespace rpgdb::shell
