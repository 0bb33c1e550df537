#include "schemas/schemas.hpp"

namespace rpgdb::schemas {

/// The build defines it.
Files embedded_files();

namespace {

/// What stands before `ending` in the paths that have no further folder.
std::vector<std::string> stems(std::string_view folder, std::string_view ending) {
    std::vector<std::string> names;
    for (const auto& [path, content] : files_in(folder)) {
        if (path.ends_with(ending) && path.find('/') >= path.size() - ending.size()) {
            names.emplace_back(path.substr(0, path.size() - ending.size()));
        }
    }
    return names;
}

} // namespace

Files files_in(std::string_view folder) {
    static const Files all = embedded_files();
    Files found;
    for (auto file = all.lower_bound(folder); file != all.end() && file->first.starts_with(folder); ++file) {
        found.emplace_hint(found.end(), file->first.substr(folder.size()), file->second);
    }
    return found;
}

std::vector<std::string> module_names() {
    return stems("", ".rql");
}

std::vector<std::string> world_names() {
    return stems("worlds/", "/world.rql");
}

} // namespace rpgdb::schemas
