// What a disk holds for the host alone is compressed, to leave the room to the game.
#pragma once

#include "export_zx/trdos.hpp"

namespace rpgdb::zx {

/// One Zstandard frame, in the files `prefix` + A, B and so on.
[[nodiscard]] std::vector<DiskFile> pack_into_files(std::string_view prefix, std::string_view content);
/// Empty if they are missing or damaged.
[[nodiscard]] std::string unpack_files(std::string_view prefix, const std::vector<DiskFile>& files);

} // namespace rpgdb::zx
