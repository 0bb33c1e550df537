// Byte-pair compression. Each code that no string uses is made to stand for two other codes.
#pragma once

#include "export_zx/bytes.hpp"

namespace rpgdb::zx {

/// Every string decodes alone, given `pairs`, so the runtime prints straight from a page.
struct PackedText {
    /// The first halves of the 256 codes, then the second halves. A code whose first half is 0 stands for itself.
    Bytes pairs;
    /// Without the 0 that ends them in the pages.
    std::vector<Bytes> strings;
};

/// No string may hold a 0. Ties go to the lowest pair, so the same world always gives the same disk.
[[nodiscard]] PackedText pack_text(std::span<const Bytes> strings);

} // namespace rpgdb::zx
