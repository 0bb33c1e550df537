#include "grammar/cursor.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/limits.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::grammar {
namespace {

bool is_keyword_spelling(std::string_view expected) {
    return expected.front() >= 'A' && expected.front() <= 'Z';
}

std::string one_of(std::vector<std::string> choices) {
    const std::string last = choices.back();
    choices.pop_back();
    return choices.empty() ? last : text::join(choices) + " or " + last;
}

} // namespace

void Reading::fail() const {
    std::vector<std::string> keywords;
    std::vector<std::string> choices;
    bool wants_name = false;
    for (const std::string_view what : expected) {
        const bool is_phrase = what.front() >= 'a' && what.front() <= 'z';
        const std::string choice = is_phrase || is_keyword_spelling(what) ? std::string(what) : text::quote(what);
        if (std::find(choices.begin(), choices.end(), choice) == choices.end()) {
            choices.push_back(choice);
        }
        if (is_keyword_spelling(what)) {
            keywords.emplace_back(what);
        }
        wants_name = wants_name || is_phrase;
    }

    const Span found{within.source, furthest.begin, furthest.end};
    if ((furthest.kind == Token::Kind::end || furthest.code == code_of("CREATE")) &&
        std::count(keywords.begin(), keywords.end(), "SAY") > 0) {
        throw Error(before_furthest, "an END is missing by here",
                    "each DO, IF and CHOOSE has its own; so has ELSE IF, but not ELSIF");
    }
    if (furthest.kind == Token::Kind::end) {
        throw Error({within.source, before_furthest.end, before_furthest.end}, "the statement stops too soon",
                    "expected " + one_of(choices));
    }
    // In `SELECT id FORM items` the slip passes for an alias, and the grammar fails one word later.
    for (const Span& suspect : {found, before_furthest}) {
        const auto keyword = nearest(suspect.text(), keywords);
        if (keyword && suspect.text().size() > 2 && !is_reserved(code_of(suspect.text())) &&
            code_of(*keyword) != code_of(suspect.text())) {
            throw Error(suspect, fmt::format("unexpected '{}'", suspect.text()),
                        fmt::format("did you mean {}?", *keyword));
        }
    }
    const std::string_view before = before_furthest.text();
    if (before.size() > 1 && before.ends_with('\'') && before_furthest.end == found.begin &&
        furthest.kind == Token::Kind::word) {
        throw Error({found.source, found.begin - 1, found.begin}, "this apostrophe ends the text",
                    "write '' for a ' inside it");
    }
    const bool quotable = wants_name && furthest.kind == Token::Kind::word && is_reserved(furthest.code);
    throw Error(
        found,
        fmt::format("unexpected {}", furthest.kind == Token::Kind::text ? found.text() : text::quote(found.text())),
        "expected " + one_of(choices) + (quotable ? "; as a name or a key, this word needs quotes" : ""));
}

Cursor::Cursor(Reading& reading)
    : reading_(&reading), token_(read_token(reading.within)), passed_begin_(reading.within.begin),
      passed_end_(reading.within.begin) {}

Cursor& Cursor::operator++() {
    const Span& within = reading_->within;
    if (token_.end - within.begin > limits::statement_bytes) {
        throw Error(span(), fmt::format("a statement can be {} MiB at most", limits::statement_bytes >> 20U),
                    "split it into several");
    }
    // The grammar goes back over a few forms, which doubles the work for each that lies within another.
    constexpr std::size_t rereadings = 32;
    reading_->reached = std::max(reading_->reached, token_.end);
    if (++reading_->steps > rereadings * (reading_->reached - within.begin + 1)) {
        throw Error(span(), "this is nested too intricately to be read", "move part of it into a view or a WITH");
    }
    passed_begin_ = token_.begin;
    passed_end_ = token_.end;
    token_ = read_token({within.source, token_.end, within.end});
    return *this;
}

bool Cursor::miss(const char* what) const {
    Reading& shared = *reading_;
    if (shared.expected.empty() || token_.begin > shared.furthest.begin) {
        shared.furthest = token_;
        shared.before_furthest = since(passed_begin_);
        shared.expected.clear();
    }
    if (token_.begin == shared.furthest.begin) {
        shared.expected.push_back(what);
    }
    return false;
}

Nested::Nested(const Cursor& at) : reading_(at.reading()) {
    if (reading_.nesting >= limits::nesting) {
        throw Error(at.span(), fmt::format("this is nested more than {} deep", limits::nesting),
                    "move part of it into a function, a view or a WITH");
    }
    ++reading_.nesting;
}

} // namespace rpgdb::grammar
