// Whole files, in and out. All throw Error, naming the file and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rpgdb::storage {

inline constexpr std::size_t max_file_bytes = std::size_t{256} << 20U;

[[nodiscard]] std::string read_file(const std::filesystem::path& path);
/// Standard input, to its end.
[[nodiscard]] std::string read_input();

enum class Existing : bool { refuse, replace };

/// All or nothing, even if the program is killed or the disk is full.
void write_file(const std::filesystem::path& path, std::string_view content, Existing existing = Existing::replace);

} // namespace rpgdb::storage
