// The files of a world folder, read and written as one.
//
// A write goes through three steps, under a lock on the folder:
//   1. The new files, and copies of those that they replace, go into .rpgdb-pending/.
//   2. That is renamed to .rpgdb-commit/. From here on the write counts as done.
//   3. The new files are renamed into their places, and .rpgdb-commit/ is removed.
// Whoever opens the folder next finishes step 3 if it was cut short. Links are never followed, and no file is touched
// but those that is_world_file() names, so a stranger's world reaches nothing outside its folder.
#pragma once

#include "grammar/diagnostic.hpp"

#include <map>
#include <string>
#include <string_view>

namespace rpgdb::exchange {

/// Contents by path within the folder: "world.rql", "tables/items.csv".
using Files = std::map<std::string, std::string, std::less<>>;

class FolderChanged : public Error {
public:
    using Error::Error;
};

[[nodiscard]] bool is_world_file(std::string_view path);

/// All three functions throw Error, naming the file and the cause.
[[nodiscard]] Files read_folder(const std::string& folder);

/// Writes the files that differ between `before` and `after`, all or none. Refuses unless the folder holds `before`.
void update_folder(const std::string& folder, const Files& before, const Files& after);

/// Refuses if there is something at that path already, other than a folder with no files in sight.
void create_folder(const std::string& folder, const Files& files);

} // namespace rpgdb::exchange
