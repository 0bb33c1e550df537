#include "dbms/session/session.hpp"
#include "shell/command.hpp"

namespace rpgdb::shell {
namespace {

struct CopyRequest {
    std::string world;
    std::string new_world;
};

} // namespace

Command copy_command() {
    auto request = std::make_shared<CopyRequest>();
    return {"copy",
            "Copy a world, from a file to a folder or back",
            {world_option(request->world),
             {.names = "NEW_WORLD",
              .target = &request->new_world,
              .help = "One file if its name ends in .rpgdb, or else a folder",
              .required = true}},
            [request] { session::Session(request->world).copy_to(request->new_world); }};
}

} // namespace rpgdb::shell
