// A game as separate binaries, for people with a Z80 engine of their own.
#pragma once

#include "export_zx/game.hpp"

namespace rpgdb::zx {

/// The file that names the others, and itself, one a line.
inline constexpr const char* raw_list_file = "files.txt";

/// Each file's content by its path in the folder. docs/spectrum.md lists them.
[[nodiscard]] std::map<std::string, Bytes> raw_files(const image::Image& image, const Game& game);

} // namespace rpgdb::zx
