// The iterator that the grammar runs over. It reads tokens as it goes, and a copy of it is a place to go back to.
#pragma once

#include "grammar/token.hpp"

#include <vector>

namespace rpgdb::grammar {

/// What the cursors over one statement share.
struct Reading {
    /// From the statement's start to the end of its source.
    Span within;
    int nesting = 0;
    /// The tokens passed, each as often as it was, and the end of the furthest.
    std::size_t steps = 0;
    std::uint32_t reached = 0;

    /// The furthest token at which the grammar failed, the one before it, and what would have done instead.
    Token furthest;
    Span before_furthest;
    std::vector<const char*> expected;

    [[noreturn]] void fail() const;
};

class Cursor {
public:
    explicit Cursor(Reading& reading);

    const Token& operator*() const { return token_; }
    const Token* operator->() const { return &token_; }
    Cursor& operator++();
    bool operator==(const Cursor& other) const { return token_.begin == other.token_.begin; }

    [[nodiscard]] Reading& reading() const { return *reading_; }
    /// Of the current token.
    [[nodiscard]] Span span() const { return {reading_->within.source, token_.begin, token_.end}; }
    /// From `begin` to the end of the last token passed.
    [[nodiscard]] Span since(std::uint32_t begin) const { return {reading_->within.source, begin, passed_end_}; }

    /// Passes the current token if it is that keyword or symbol. A miss is not one for the error message to list.
    bool skip(Code code) {
        const bool found = token_.code == code;
        if (found) {
            ++*this;
        }
        return found;
    }

    /// Notes that `what` would have done here. Always false.
    bool miss(const char* what) const;

private:
    Reading* reading_;
    Token token_;
    std::uint32_t passed_begin_;
    std::uint32_t passed_end_;
};

/// One level of nesting, for as long as it lives. Throws Error past the limit, so recursion cannot exhaust the stack.
class Nested {
public:
    explicit Nested(const Cursor& at);
    ~Nested() { --reading_.nesting; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

private:
    Reading& reading_;
};

} // namespace rpgdb::grammar
