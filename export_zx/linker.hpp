// Lays out bytecode anew for the Z80, so that what runs together lies together, and the hottest is Z80 code.
//
//     Linker linker(blocks, symbols);
//     linker.place_native(pages, hottest_first, 4096);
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

    /// Makes Z80 code of as many of these as `room` bytes hold, the first ones first. The pages must be empty.
    void place_native(Pages& pages, std::span<const std::size_t> wanted, std::size_t room);
    /// Makes room at the end of the pages for those of these, which are in ascending order, that have no place yet.
    void place(Pages& pages, std::span<const std::size_t> wanted);
    /// About what place() would add for a block: 0 if it has its place.
    [[nodiscard]] std::size_t size_of(std::size_t block) const;
    /// Every block must have its place.
    void write(Pages& pages) const;

    /// Where bytecode may call a block, or the runtime may begin with it.
    [[nodiscard]] std::size_t entry_of(std::size_t block) const;

private:
    /// Blocks in one page, or all the Z80 code. A jump that leaves them goes through a far jump at their end.
    struct Run {
        std::size_t start = 0;
        std::vector<std::size_t> blocks;
        bool is_native = false;

        [[nodiscard]] bool has(std::size_t block) const;
    };
    /// The far address of each block of a run, and of each of its far jumps.
    using Places = std::map<std::size_t, std::size_t>;

    [[nodiscard]] std::vector<std::size_t> exits_of(const Run& run) const;
    /// The block that the one at this place of a run goes on to, unless that follows it.
    [[nodiscard]] std::optional<std::size_t> jump_after(const Run& run, std::size_t place) const;
    [[nodiscard]] std::size_t size_of(const Run& run) const;
    /// Takes from `places` what is known, and fills it in.
    [[nodiscard]] Bytes assemble(const Run& run, Places& places) const;
    void append_block(Bytes& code, const Run& run, std::size_t block, Places& places) const;
    void append_jump(Bytes& code, const Run& run, std::size_t block, Places& places) const;
    void reserve(Pages& pages, Run run);

    const Blocks& blocks_;
    const Symbols& symbols_;
    std::vector<Run> runs_;
    std::vector<std::size_t> addresses_;
    std::vector<bool> is_placed_;
    std::vector<bool> is_native_;
    std::vector<bool> is_entry_;
    std::vector<std::size_t> sizes_;
};

} // namespace rpgdb::zx
