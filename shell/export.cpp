#include "shell/export.hpp"

#include "dbms/session/game.hpp"
#include "dbms/storage/files.hpp"
#include "export_zx/raw.hpp"
#include "grammar/text.hpp"
#include "shell/language.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {
namespace {

namespace fs = std::filesystem;

enum class Container : std::uint8_t { trd, scl, folder };

Container container_for(const fs::path& path) {
    const std::string extension = text::lower(path.extension().string());
    if (!path.empty() && (!path.has_filename() || fs::is_directory(path))) {
        return Container::folder;
    }
    if (extension != ".trd" && extension != ".scl") {
        throw WrongUsage(fmt::format("'{}' is not FILE.trd, FILE.scl or FOLDER/", path.string()));
    }
    return extension == ".trd" ? Container::trd : Container::scl;
}

/// Of the files that are there, only those that an earlier export has listed are replaced or removed.
void write_raw_folder(const fs::path& folder, const std::map<std::string, zx::Bytes>& files) {
    const fs::path list = folder / zx::raw_list_file;
    const std::string listed = '\n' + (fs::exists(list) ? storage::read_file(list) : "");
    const auto is_listed = [&](const std::string& name) {
        return listed.find('\n' + name + '\n') != std::string::npos;
    };
    for (const auto& [name, content] : files) {
        if (fs::exists(folder / name) && !is_listed(name)) {
            throw Error((folder / name).string() + " is not from an export, and would be replaced",
                        "export to another folder");
        }
    }
    fs::create_directories(folder);
    std::vector<fs::path> stale;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().lexically_relative(folder).string();
        if (is_listed(name) && !files.contains(name)) {
            stale.push_back(entry.path());
        }
    }
    for (const fs::path& path : stale) {
        fs::remove(path);
    }
    storage::write_file(list, zx::chars_of(files.at(zx::raw_list_file)));
    for (const auto& [name, content] : files) {
        fs::create_directories((folder / name).parent_path());
        storage::write_file(folder / name, zx::chars_of(content));
    }
}

struct ExportRequest {
    static constexpr std::uint64_t no_seed = ~std::uint64_t{0};

    std::string world;
    std::string output;
    std::string language;
    std::uint64_t seed = no_seed;
};

void run_export(const ExportRequest& request) {
    static_cast<void>(container_for(request.output));
    zx::Options options;
    if (request.seed != ExportRequest::no_seed) {
        options.seed = request.seed;
    }
    session::Session session(request.world);
    const Exported exported = export_world(session, request.output, options, request.language);
    for (const std::string& note : exported.notes) {
        fmt::print(stderr, "{}\n", text::printable(note));
    }
    fmt::print("{}", zx::to_text(exported.budget));
}

} // namespace

Exported export_world(session::Session& session, const std::string& path, const zx::Options& options,
                      const std::string& language) {
    const Container container = container_for(path);
    image::Image image;
    in_language(session, language, {},
                [&](const compiler::Options& chosen) { image = session::build_image(session.world(), chosen); });
    const zx::Game game = zx::build_game(image, options);
    if (container == Container::folder) {
        write_raw_folder(path, zx::raw_files(image, game));
    } else {
        storage::write_file(path, zx::chars_of(container == Container::trd ? zx::write_trd(game.files, game.label)
                                                                           : zx::write_scl(game.files)));
    }
    return {game.budget};
}

Command export_command() {
    auto request = std::make_shared<ExportRequest>();
    return {"export",
            "Make a disk for the Spectrum, or raw binaries",
            {world_option(request->world),
             {"-o,--output", &request->output, "FILE.trd, FILE.scl or FOLDER/", "PATH", true},
             language_option(request->language),
             {"--seed", &request->seed, "Fix the dice; otherwise the moment of the player's first key does", "N"}},
            [request] { run_export(*request); }};
}

} // namespace rpgdb::shell
