#include "dbms/exchange/text_file.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/limits.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>
#include <iconv.h>

namespace rpgdb::exchange {
namespace {

std::string to_utf8(const std::string& name, std::string& bytes, const std::string& encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw Error(fmt::format("there is no encoding called '{}'", encoding),
                    "try cp1251, cp866, cp1252 or utf-16; `iconv --list` shows them all");
    }
    std::string text(bytes.size() * 4, '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    text.resize(text.size() - room);
    if (unread > 0) {
        const Source read{name, text};
        throw Error(span_of(read, std::string_view(read.text).substr(text.size())),
                    fmt::format("what follows is not {} text", encoding), "name the file's own encoding");
    }
    return text;
}

} // namespace

Source decode(std::string name, std::string bytes, const std::string& encoding) {
    if (bytes.size() > limits::source_bytes) {
        throw Error(fmt::format("{} is larger than {} MB", name, limits::source_bytes >> 20U), "split it");
    }
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw Error(name + " is a workbook or an archive, not text", "save it as CSV UTF-8");
    }
    Source source{std::move(name), {}};
    source.text = encoding.empty() ? std::move(bytes) : to_utf8(source.name, bytes, encoding);
    const std::size_t invalid = text::find_invalid(source.text);
    if (invalid == std::string::npos) {
        return source;
    }
    if (source.text.starts_with("\xFF\xFE") || source.text.starts_with("\xFE\xFF")) {
        throw Error(source.name + " is UTF-16, not UTF-8", "save it as UTF-8, or import it with --encoding utf-16");
    }
    const Span where = span_of(source, std::string_view(source.text).substr(invalid, 1));
    if (source.text[invalid] == '\0') {
        throw Error(where, "a NUL byte cannot stand in text", "remove it, or if the file is UTF-16 save it as UTF-8");
    }
    throw Error(where, "the file is not UTF-8",
                "save it as UTF-8, or import it with --encoding cp1251, cp866, cp1252 or the like");
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

std::string_view line_end_of(std::string_view text) {
    return text.substr(std::min(text.size(), text.find_first_of("\r\n"))).starts_with("\r\n") ? "\r\n" : "\n";
}

std::string mark_clash(std::string_view ours, std::string_view theirs, std::string_view line_end) {
    const auto closed = [&](std::string_view text) {
        return std::string(text).append(text.empty() || text.ends_with('\n') ? "" : line_end);
    };
    return fmt::format("{0} ours{1}{2}======={1}{3}>>>>>>> theirs{1}", clash_mark, line_end, closed(ours),
                       closed(theirs));
}

void refuse_clash(const Source& source, std::string_view rest) {
    if (rest.starts_with(clash_mark)) {
        throw Error(span_of(source, rest.substr(0, clash_mark.size())), "a merge left a clash here",
                    "keep one side, and remove the three marks");
    }
}

} // namespace rpgdb::exchange
