#include "grammar/token.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace rpgdb::grammar {
namespace {

bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

class Scanner {
public:
    explicit Scanner(const Span& within) : within_(within), rest_(within.text()) {}

    Token token() {
        skip_blanks();
        start_ = offset();
        const Token::Kind kind = scan();
        const bool coded = kind == Token::Kind::word || kind == Token::Kind::symbol;
        return {kind, start_, offset(), coded ? code_of(taken().text()) : Code::none};
    }

private:
    std::uint32_t offset() const { return within_.end - static_cast<std::uint32_t>(rest_.size()); }
    Span taken() const { return {within_.source, start_, offset()}; }
    char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

    template <class Test>
    bool take_while(Test test) {
        const std::size_t before = rest_.size();
        for (std::string_view next = rest_; !next.empty() && test(text::take_letter(next));) {
            rest_ = next;
        }
        return rest_.size() != before;
    }

    void take_digits() {
        while (is_digit(peek())) {
            rest_.remove_prefix(1);
        }
    }

    void skip_blanks() {
        while (true) {
            take_while(text::is_space);
            if (rest_.starts_with("--")) {
                rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
            } else if (rest_.starts_with("/*")) {
                const std::size_t close = rest_.find("*/", 2);
                if (close == std::string_view::npos) {
                    throw Error({within_.source, offset(), offset() + 2}, "this comment never ends",
                                "close it with */");
                }
                rest_.remove_prefix(close + 2);
            } else {
                return;
            }
        }
    }

    Token::Kind scan() {
        if (rest_.empty()) {
            return Token::Kind::end;
        }
        if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
            return number();
        }
        if (peek() == '\'' || peek() == '"') {
            return quoted();
        }
        return take_while(text::is_name_letter) ? Token::Kind::word : symbol();
    }

    Token::Kind number() {
        Token::Kind kind = Token::Kind::integer;
        take_digits();
        if (peek() == '.' && peek(1) != '.') {
            kind = Token::Kind::real;
            rest_.remove_prefix(1);
            take_digits();
        }
        const char32_t letter = text::lower(static_cast<unsigned char>(peek()));
        const std::size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
        if (letter == 'e' && is_digit(peek(1 + sign))) {
            kind = Token::Kind::real;
            rest_.remove_prefix(1 + sign);
            take_digits();
        } else if (letter == 'd' && kind == Token::Kind::integer && is_digit(peek(1))) {
            kind = Token::Kind::dice;
            rest_.remove_prefix(1);
            take_digits();
        }
        if (take_while(text::is_name_letter)) {
            throw Error(taken(), fmt::format("'{}' is neither a number nor a name", taken().text()),
                        "a key that starts with a digit goes between single quotes");
        }
        return kind;
    }

    Token::Kind quoted() {
        const char mark = peek();
        while (peek() == mark) { // A doubled mark is two quoted stretches that touch.
            const std::size_t close = rest_.find(mark, 1);
            if (close == std::string_view::npos) {
                throw Error({within_.source, start_, start_ + 1}, "this quote is never closed",
                            fmt::format("write {0}{0} for a {0} inside it", mark));
            }
            rest_.remove_prefix(close + 1);
        }
        return mark == '\'' ? Token::Kind::text : Token::Kind::quoted_name;
    }

    Token::Kind symbol() {
        for (const std::string_view pair : {"<=", ">=", "<>", "!=", "==", "||", "<<", ">>", ".."}) {
            if (peek() == pair[0] && peek(1) == pair[1]) {
                rest_.remove_prefix(2);
                return Token::Kind::symbol;
            }
        }
        const bool known = std::string_view("(),;=.+-*/%<>[]&|~").find(peek()) != std::string_view::npos;
        const char32_t letter = text::take_letter(rest_);
        if (known) {
            return Token::Kind::symbol;
        }
        const bool curly = std::u32string_view(U"‘’“”„«»`´").find(letter) != std::u32string_view::npos;
        throw Error(taken(), fmt::format("unexpected '{}'", taken().text()),
                    curly           ? "text goes between straight single quotes"
                    : letter == '#' ? "a comment starts with --"
                                    : "");
    }

    Span within_;
    std::string_view rest_;
    std::uint32_t start_ = 0;
};

constexpr auto reserved_words = [] {
    constexpr std::array spellings{"ALL",    "AND",   "AS",     "BETWEEN",   "CASE",   "CREATE", "DELETE", "DISTINCT",
                                   "DO",     "ELSE",  "END",    "EXCEPT",    "EXISTS", "FALSE",  "FROM",   "GROUP",
                                   "HAVING", "IN",    "INSERT", "INTERSECT", "IS",     "JOIN",   "LIKE",   "LIMIT",
                                   "NOT",    "NULL",  "ON",     "OR",        "ORDER",  "SELECT", "SET",    "THEN",
                                   "TRUE",   "UNION", "UPDATE", "USING",     "VALUES", "WHEN",   "WHERE",  "WITH"};
    std::array<Code, spellings.size()> codes{};
    std::transform(spellings.begin(), spellings.end(), codes.begin(), code_of);
    std::sort(codes.begin(), codes.end());
    return codes;
}();

} // namespace

Token read_token(const Span& within) {
    return Scanner(within).token();
}

bool is_reserved(Code word) {
    return std::binary_search(reserved_words.begin(), reserved_words.end(), word);
}

std::string spell_name(std::string_view name, char mark) {
    const std::u32string letters = text::letters(name);
    const bool bare = !name.empty() && !is_digit(name.front()) && !is_reserved(code_of(name)) &&
                      std::all_of(letters.begin(), letters.end(), text::is_name_letter);
    return bare ? std::string(name) : text::quote(name, mark);
}

} // namespace rpgdb::grammar
