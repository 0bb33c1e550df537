// TR-DOS disks, as .trd (every sector) and as .scl (the files alone). docs/spectrum.md gives both formats.
#pragma once

#include "export_zx/bytes.hpp"

namespace rpgdb::zx {

inline constexpr std::size_t sector_size = 256;
inline constexpr std::size_t sectors_per_track = 16;
/// Of 80 cylinders and two sides, less the catalogue's track.
inline constexpr std::size_t disk_sectors = 2544;
inline constexpr std::size_t max_file_sectors = 255;

struct DiskFile {
    /// At most eight letters.
    std::string name;
    char type = 'C';
    /// For type C, its load address and its length; for type B, its length with and without variables.
    std::size_t start = 0;
    std::size_t length = 0;
    /// Whole sectors.
    Bytes body;

    bool operator==(const DiskFile&) const = default;
};

[[nodiscard]] DiskFile code_file(std::string name, std::size_t address, ByteSpan content);
/// A program that starts itself at `first_line`.
[[nodiscard]] DiskFile basic_file(std::string name, ByteSpan program, int first_line);

/// The content of the files whose names begin so, in the order of their names.
[[nodiscard]] Bytes join_files(std::string_view prefix, const std::vector<DiskFile>& files);

/// One file with its header, as Hobeta keeps it.
[[nodiscard]] Bytes write_hobeta(const DiskFile& file);

/// The files must fit a disk. They lie in their order, with no gaps.
[[nodiscard]] Bytes write_trd(const std::vector<DiskFile>& files, std::string_view label);
[[nodiscard]] Bytes write_scl(const std::vector<DiskFile>& files);

/// The sectors of a .trd, which may be trimmed, or of an .scl; their content tells which. Throws Error if it is
/// neither.
[[nodiscard]] Bytes read_sectors(ByteSpan image);
/// The files in the catalogue of those sectors, without the deleted ones.
[[nodiscard]] std::vector<DiskFile> read_files(ByteSpan sectors);

} // namespace rpgdb::zx
