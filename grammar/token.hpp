// RQL text as words, numbers, texts and symbols.
#pragma once

#include "grammar/source.hpp"

namespace rpgdb::grammar {

/// Stands for a keyword in any letter case, or for a symbol, so that telling them apart is one comparison.
enum class Code : std::uint64_t { none };

[[nodiscard]] constexpr Code code_of(std::string_view spelling) {
    std::uint64_t hash = 0xCBF29CE484222325U; // FNV-1a
    for (const char byte : spelling) {
        const int letter = byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte;
        hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001B3U;
    }
    return Code{hash};
}

struct Token {
    enum class Kind : std::uint8_t { end, word, quoted_name, integer, real, dice, text, symbol };

    Kind kind = Kind::end;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// Of a word or a symbol.
    Code code = Code::none;
};

/// The first token in `within`, after any spaces and comments. Throws Error where the text is no token.
[[nodiscard]] Token read_token(const Span& within);

/// Whether a word can be a name only between double quotes.
[[nodiscard]] bool is_reserved(Code word);

/// A name as it must be typed: bare if it can be, and else between `mark`s.
[[nodiscard]] std::string spell_name(std::string_view name, char mark = '"');

} // namespace rpgdb::grammar
