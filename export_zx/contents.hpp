// What goes into the pages, and in which order: first what every step needs, since the first pages stay in the pool.
#pragma once

#include "export_zx/letters.hpp"
#include "export_zx/pages.hpp"
#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

struct ContentsPlan {
    /// RAM from this address on takes the dictionary and, as far as `ram_end` allows, short constant columns.
    std::size_t ram_address = 0;
    std::size_t ram_end = 0;
    /// Spends room on the disk, and a little speed, so that a view needs fewer pages.
    bool is_pool_small = false;
    std::size_t slots = 0;
    /// So many of the first pages may be given fixed addresses, side by side.
    std::size_t fixed_pages = 0;
};

struct Contents {
    Pages pages;
    /// For ContentsPlan::ram_address: columns, and then the dictionary.
    Bytes ram;
    /// These first pages are reached by their addresses, and so must stay in the first slots.
    std::size_t fixed_pages = 0;
    /// A walk needs no others until it comes upon something.
    std::size_t walking_pages = 0;
    /// It needs slots for ways or for a map, which are not on the disk.
    bool has_scratch_pages = false;
    std::vector<std::string> warnings;
};

/// Also tells the runtime where things are. Throws Error for a text or a picture that the Spectrum cannot show.
[[nodiscard]] Contents lay_out_contents(const image::Image& image, const Font& font, const ContentsPlan& plan,
                                        Runtime& runtime);

} // namespace rpgdb::zx
