// A file's bytes as text that errors can point into.
#pragma once

#include "grammar/source.hpp"

#include <vector>

namespace rpgdb::exchange {

/// `encoding` is a name that iconv knows; empty means UTF-8. Throws Error if the bytes are not text in it.
[[nodiscard]] Source decode(std::string name, std::string bytes, const std::string& encoding = {});

/// A view into the source's text, as a span.
[[nodiscard]] inline Span span_of(const Source& source, std::string_view part) {
    const auto begin = static_cast<std::uint32_t>(part.data() - source.text.data());
    return {&source, begin, begin + static_cast<std::uint32_t>(part.size())};
}

/// Takes a line and its end, of any system, off the front of `text`. The result has no end.
std::string_view take_line(std::string_view& text);

/// The line end that a text uses.
[[nodiscard]] std::string_view line_end_of(std::string_view text);

/// How git shows a clash: two texts between marks.
[[nodiscard]] std::string mark_clash(std::string_view ours, std::string_view theirs, std::string_view line_end);
inline constexpr std::string_view clash_mark = "<<<<<<<";

/// Throws Error if `rest`, which starts a line of the source, starts with the mark of a clash.
void refuse_clash(const Source& source, std::string_view rest);

} // namespace rpgdb::exchange
