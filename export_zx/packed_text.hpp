// Text compression: up to 255 symbols, each a letter or two other symbols, in a Huffman code. runtime/text.asm reads
// it.
#pragma once

#include "export_zx/bytes.hpp"

namespace rpgdb::zx {

struct Dictionary {
    static constexpr std::size_t pairs_size = 512;
    static constexpr int shortest_code = 5;
    static constexpr std::size_t longest_code = 31;
    /// The first half of a symbol that stands for the letter in its second half.
    static constexpr std::uint8_t single = 0xFF;

    /// The first halves of 256 symbols, then the second halves.
    Bytes pairs;
    /// For each length from 1, how many symbols have a code of it. They are numbered in that order.
    Bytes code_counts;

    /// Reads the string at the start of `packed`. Throws Error if it is damaged.
    [[nodiscard]] Bytes unpack(ByteSpan packed) const;
};

/// Strings that lie together. One's last byte may be another's first.
struct PackedGroup {
    static constexpr std::size_t capacity = 16;

    Bytes bytes;
    std::vector<std::size_t> starts;
};

/// Every string decodes alone, given the dictionary, so the runtime prints straight from a page.
struct PackedText {
    Dictionary dictionary;
    /// The strings in their order; all but the last group are full.
    std::vector<PackedGroup> groups;
};

/// No string may hold a 0. Ties go to the lowest symbol, so the same world always gives the same disk.
[[nodiscard]] PackedText pack_text(std::span<const Bytes> strings);

} // namespace rpgdb::zx
