#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rpgdb {

/// A text that errors can point into: a file, the argument of -c, or a definition kept in a world.
struct Source {
    std::string name;
    std::string text;
    int first_line = 1;
};

/// A stretch of a Source, in bytes. It does not own the source.
struct Span {
    const Source* source = nullptr;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    [[nodiscard]] std::string_view text() const {
        return source == nullptr ? std::string_view{} : std::string_view(source->text).substr(begin, end - begin);
    }
    [[nodiscard]] Span through(const Span& last) const { return {source, begin, last.end}; }

    bool operator==(const Span&) const = default;
};

} // namespace rpgdb
