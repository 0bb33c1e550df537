#include "shell/saves.hpp"

#include "dbms/storage/files.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {
namespace {

session::Save read_save(const std::string& path) {
    return session::decode_save(storage::read_file(path), path);
}

} // namespace

Option resume_option(std::string& path, std::string help) {
    return {"--resume", &path, std::move(help), "SAVE"};
}

std::unique_ptr<session::Game> resume_game(query::World& world, const std::string& path, machine::Audience audience,
                                           const compiler::Options& options) {
    auto game = std::make_unique<session::Game>(world, read_save(path), audience, options);
    for (const std::string& misfit : game->misfits()) {
        fmt::print(stderr, "{}: warning: {}\n", text::printable(path), text::printable(misfit));
    }
    return game;
}

void require_place_for_save(const std::string& path) {
    if (!std::filesystem::is_directory(std::filesystem::absolute(path).parent_path())) {
        throw Error(fmt::format("there is no folder for {}", path));
    }
    if (!std::filesystem::exists(path)) {
        return;
    }
    if (const std::string file = storage::read_file(path); !file.empty() && !session::looks_like_save(file)) {
        throw Error(fmt::format("{} is not a saved game, so it will not be written over", path), "name another file");
    }
}

void write_save(const std::string& path, const session::Game& game) {
    require_place_for_save(path);
    storage::write_file(path, encode_save(game.save()));
}

} // namespace rpgdb::shell
