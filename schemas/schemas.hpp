// The standard modules and the sample worlds, as they are built into the program.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rpgdb::schemas {

/// Contents by path.
using Files = std::map<std::string_view, std::string_view>;

/// All below a folder of schemas/ ("worlds/wilds/", or "" for everything), by their paths within it.
[[nodiscard]] Files files_in(std::string_view folder);

[[nodiscard]] std::vector<std::string> module_names();
[[nodiscard]] std::vector<std::string> world_names();

} // namespace rpgdb::schemas
