// The Z80 runtime, which the build assembles, and the names of the places in it.
#pragma once

#include "export_zx/bytes.hpp"

#include <map>

namespace rpgdb::zx {

enum class Model : bool { with_48k, with_128k };

/// The labels and constants of the runtime's source.
struct Symbols {
    std::map<std::string, int, std::less<>> values;

    /// Throws Error for a name that it lacks, as those of another version's disk may.
    [[nodiscard]] int operator[](std::string_view name) const;
};

struct Runtime {
    /// From the address `origin`.
    Bytes code;
    Symbols symbols;

    /// Fills in a field of the descriptor.
    void patch(std::string_view field, ByteSpan content);
    void patch(std::string_view field, std::size_t value, int size);
    /// Throws Error if the code is too short, as that of a damaged disk may be.
    [[nodiscard]] Bytes read(std::string_view field, std::size_t size) const;
};

/// With a blank descriptor.
[[nodiscard]] Runtime blank_runtime();

} // namespace rpgdb::zx
