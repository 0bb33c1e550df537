// Lays out bytecode anew for the Z80, so that what runs together lies together, and the hottest is Z80 code.
//
//     Linker linker(blocks, symbols);
//     linker.place_native(pages, hottest_first, 2);
//     linker.place(pages, others);                    // any number of times, between other things
//     linker.write(pages);
#pragma once

#include "export_zx/blocks.hpp"
#include "export_zx/pages.hpp"
#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

class Linker {
public:
    /// The blocks' operands, but not their opcodes, may change until write().
    Linker(const Blocks& blocks, const Symbols& symbols);

    /// Fills the first `count` pages with as many of these as they hold. The pages must be empty.
    void place_native(Pages& pages, std::span<const std::size_t> wanted, std::size_t count);
    /// Makes room at the end of the pages for those of these, which are in ascending order, that have no place yet.
    void place(Pages& pages, std::span<const std::size_t> wanted);
    /// Every block must have its place.
    void write(Pages& pages) const;

    [[nodiscard]] std::size_t far_address(std::size_t block) const { return addresses_[block]; }

private:
    /// Blocks in one page. A jump that leaves them goes through a far jump at their end.
    struct Run {
        std::size_t start = 0;
        std::vector<std::size_t> blocks;
        bool is_native = false;
    };

    [[nodiscard]] std::vector<std::size_t> exits_of(const Run& run) const;
    [[nodiscard]] std::size_t size_of(const Run& run) const;
    /// `places` has each block's and each exit's place in the run, if that is known, and is filled in.
    [[nodiscard]] Bytes assemble(const Run& run, std::map<std::size_t, std::size_t>& places) const;
    void reserve(Pages& pages, Run run);

    const Blocks& blocks_;
    const Symbols& symbols_;
    std::vector<Run> runs_;
    std::size_t native_end_ = 0;
    std::vector<std::size_t> addresses_;
    std::vector<bool> is_placed_;
    std::vector<std::size_t> sizes_;
};

} // namespace rpgdb::zx
