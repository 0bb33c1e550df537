// The BASIC program `boot`, which TR-DOS runs from a disk.
#pragma once

#include "export_zx/trdos.hpp"

namespace rpgdb::zx {

namespace token {
inline constexpr char clear = '\xFD';
inline constexpr char code = '\xAF';
inline constexpr char load = '\xEF';
inline constexpr char randomize = '\xF9';
inline constexpr char rem = '\xEA';
inline constexpr char usr = '\xC0';
inline constexpr char val = '\xB0';
} // namespace token

/// BASIC calls this address to have TR-DOS run the command after the next REM.
inline constexpr int trdos_command_entry = 15619;

/// Loads `program` at its own address and calls `entry`.
[[nodiscard]] DiskFile loader_for(const DiskFile& program, int entry);

} // namespace rpgdb::zx
