// What a disk tells the host about its game. The Spectrum never reads it.
#pragma once

#include "export_zx/runtime.hpp"
#include "export_zx/trdos.hpp"

namespace rpgdb::zx {

struct HostNotes {
    /// Only its verbs' ids and its names.
    image::Image outline;
    Symbols symbols;
};

/// The files `rpghostA`, `rpghostB` and so on.
[[nodiscard]] std::vector<DiskFile> write_host_notes(const image::Image& image, const Symbols& symbols);
/// Throws Error if the files hold none.
[[nodiscard]] HostNotes read_host_notes(const std::vector<DiskFile>& files);

} // namespace rpgdb::zx
