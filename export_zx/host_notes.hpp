// What a disk tells rpgdb-zx about its game. The Spectrum never reads it.
#pragma once

#include "export_zx/budget.hpp"
#include "export_zx/runtime.hpp"
#include "export_zx/trdos.hpp"

namespace rpgdb::zx {

struct HostNotes {
    /// Only its verbs' ids, its names, its texts and whether it is in real time.
    image::Image outline;
    Runtime runtime;
    /// The rule or procedure whose code starts at each far address.
    std::map<std::size_t, std::string> owners;
};

/// The files `rpghostA`, `rpghostB` and so on. `pages` are the consumers of the pages.
[[nodiscard]] std::vector<DiskFile> write_host_notes(const image::Image& image, const Symbols& symbols,
                                                     const std::vector<Consumer>& pages);
/// Throws Error if the files hold none.
[[nodiscard]] HostNotes read_host_notes(const std::vector<DiskFile>& files);

} // namespace rpgdb::zx
