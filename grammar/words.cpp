// Names, literals and types.
#include "grammar/combinators.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/productions.hpp"
#include "grammar/text.hpp"

#include <charconv>

namespace rpgdb::grammar {
namespace {

std::string quoted_content(const Cursor& at) {
    const std::string_view quoted = at.span().text();
    return unquote(quoted.substr(1, quoted.size() - 2), quoted.front());
}

template <class Number>
Number number_at(const Cursor& at) {
    const std::string_view digits = at.span().text();
    Number value{};
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
        throw Error(at.span(), "this number is too large");
    }
    return value;
}

bool integer_range(Cursor& at, ast::Range& out) {
    return match(at, read(signed_integer, out.low) >> ".."_t >> read(signed_integer, out.high));
}

} // namespace

std::string unquote(std::string_view inside, char mark) {
    std::string result;
    result.reserve(inside.size());
    for (std::size_t i = 0; i < inside.size(); ++i) {
        if (inside[i] == mark || inside.substr(i).starts_with("\r\n")) {
            ++i;
        }
        result += inside[i];
    }
    return result;
}

bool any_word(Cursor& at, ast::Name& out) {
    out.quoted = at->kind == Token::Kind::quoted_name;
    if (at->kind != Token::Kind::word && !out.quoted) {
        return at.miss("a name");
    }
    out.text = out.quoted ? text::lower(quoted_content(at)) : text::lower(at.span().text());
    out.span = at.span();
    if (out.text.empty()) {
        throw Error(out.span, "a name cannot be empty", "text goes between single quotes");
    }
    ++at;
    return true;
}

bool name(Cursor& at, ast::Name& out) {
    return is_reserved(at->code) ? at.miss("a name") : any_word(at, out);
}

bool signed_integer(Cursor& at, std::int64_t& out) {
    const bool negative = at.skip(code_of("-"));
    if (at->kind != Token::Kind::integer) {
        return at.miss("a whole number");
    }
    out = negative ? -number_at<std::int64_t>(at) : number_at<std::int64_t>(at);
    ++at;
    return true;
}

bool literal(Cursor& at, ast::Expr::Node& out) {
    switch (at->kind) {
    case Token::Kind::integer: out = ast::Integer{number_at<std::int64_t>(at)}; break;
    case Token::Kind::real: out = ast::Real{number_at<double>(at)}; break;
    case Token::Kind::dice: out = ast::Dice{std::string(at.span().text())}; break;
    case Token::Kind::text: out = ast::Text{quoted_content(at)}; break;
    default:
        if (at->code == code_of("TRUE") || at->code == code_of("FALSE")) {
            out = ast::Boolean{at->code == code_of("TRUE")};
        } else if (at->code == code_of("NULL")) {
            out = ast::Null{};
        } else {
            return false;
        }
    }
    ++at;
    return true;
}

bool type_name(Cursor& at, ast::TypeName& out) {
    if (at->kind != Token::Kind::word || !name(at, out.name)) {
        return at.miss("a type");
    }
    if (out.name.text == "ref") {
        return match(at, read(name, out.table));
    }
    std::int64_t size = 0; // As in VARCHAR(30), which SQLite ignores too.
    return match(at, -bracketed_list(read(signed_integer, size)) >>
                         -(read(integer_range, out.range) >> -("CLAMP"_t >> set(out.clamp, true))));
}

} // namespace rpgdb::grammar
