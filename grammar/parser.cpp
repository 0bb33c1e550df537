#include "grammar/parser.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/limits.hpp"
#include "grammar/productions.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

namespace rpgdb::grammar {
namespace {

Span whole(const Source& source) {
    if (source.text.size() > limits::source_bytes) {
        throw Error(fmt::format("{} is larger than {} MiB", source.name, limits::source_bytes >> 20U),
                    "split it into several files");
    }
    if (const std::size_t bad = text::find_invalid(source.text); bad != std::string::npos) {
        const auto at = static_cast<std::uint32_t>(bad);
        throw Error({&source, at, at + 1}, "this is not UTF-8 text", "save the file as UTF-8");
    }
    return {&source, 0, static_cast<std::uint32_t>(source.text.size())};
}

/// The offset after the line that `offset` is in, if the rest of it is blank or a comment; else `offset`.
std::uint32_t past_remark(std::string_view text, std::uint32_t offset) {
    std::size_t at = text.find_first_not_of(" \t", offset);
    if (at != std::string_view::npos && text.substr(at).starts_with("--")) {
        at = text.find_first_of("\r\n", at);
    }
    if (at == std::string_view::npos) {
        return static_cast<std::uint32_t>(text.size());
    }
    at += text.substr(at).starts_with("\r\n") ? 1 : 0;
    return text[at] == '\n' || text[at] == '\r' ? static_cast<std::uint32_t>(at + 1) : offset;
}

} // namespace

Parser::Parser(const Source& source) : reading_{whole(source)} {}

std::optional<ast::Statement> Parser::next() {
    reading_.expected.clear();
    reading_.steps = 0;
    Cursor at(reading_);
    while (at.skip(code_of(";"))) {
    }
    if (at->kind == Token::Kind::end) {
        return std::nullopt;
    }

    const std::uint32_t begin = at->begin;
    std::optional<ast::Statement> result(std::in_place);
    if (!statement(at, *result) || (at->kind != Token::Kind::end && at->code != code_of(";") && !at.miss(";"))) {
        reading_.fail();
    }
    Span& within = reading_.within;
    result->span = at.since(begin);
    result->as_typed = {within.source, within.begin, past_remark(within.source->text, at->end)};
    within.begin = result->as_typed.end;
    return result;
}

bool may_write(const Source& source) {
    Span rest = whole(source);
    for (Token token = read_token(rest); token.kind != Token::Kind::end; token = read_token(rest)) {
        for (const std::string_view word : {"INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP", "USE"}) {
            if (token.code == code_of(word)) {
                return true;
            }
        }
        rest.begin = token.end;
    }
    return false;
}

} // namespace rpgdb::grammar
