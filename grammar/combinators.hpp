// Spirit X3 over tokens. A production is a function, `bool delete_from(Cursor&, ast::Delete&)`, whose body matches
// one X3 expression:
//
//   return match(at, "DELETE"_t >> "FROM"_t >> read(target, out.table) >> -read(where, out.where));
//
// No parser has an attribute: each names the place that it fills. So X3 never has to reshape attributes, and
// productions compile apart, each in a moment.
#pragma once

#include "grammar/cursor.hpp"

#include <boost/spirit/home/x3/core/parser.hpp>
#include <boost/spirit/home/x3/support/traits/tuple_traits.hpp> // Boost 1.74 forgets to include this below.

#include <boost/spirit/home/x3/operator.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <variant>

namespace rpgdb::grammar {

namespace x3 = boost::spirit::x3;

/// The parser that runs a `bool(Cursor&)`.
template <class Body>
struct Step : x3::parser<Step<Body>> {
    using attribute_type = x3::unused_type;
    static constexpr bool has_attribute = false;

    explicit constexpr Step(Body function) : body(std::move(function)) {}

    template <class Context, class RuleContext, class Attribute>
    bool parse(Cursor& at, const Cursor& /*last*/, const Context& /*context*/, RuleContext& /*rule*/,
               Attribute& /*attribute*/) const {
        return body(at);
    }

    Body body;
};

template <class Parser>
bool match(Cursor& at, const Parser& parser) {
    return parser.parse(at, at, x3::unused, x3::unused, x3::unused);
}

struct Spelling {
    const char* text;
    Code code;

    bool operator()(Cursor& at) const { return at.skip(code) || at.miss(text); }
};

template <std::size_t Size>
struct Letters {
    std::array<char, Size> text{};

    // NOLINTNEXTLINE(modernize-avoid-c-arrays): the type of a string literal.
    constexpr Letters(const char (&literal)[Size]) { std::copy_n(literal, Size, text.begin()); }
};

/// A keyword, in capitals, or a symbol. It is a template because Clang 14 leaves some consteval calls to the linker.
template <Letters Word>
constexpr Step<Spelling> operator""_t() {
    constexpr Code code = code_of(Word.text.data());
    return Step(Spelling{Word.text.data(), code});
}

template <class T>
void deliver(T& place, T&& value) {
    place = std::forward<T>(value);
}

template <class T>
void deliver(std::optional<T>& place, T&& value) {
    place = std::forward<T>(value);
}

template <class T>
void deliver(std::vector<T>& place, T&& value) {
    place.push_back(std::forward<T>(value));
}

template <class T, class... Others>
void deliver(std::variant<Others...>& place, T&& value) {
    place = std::forward<T>(value);
}

/// Runs a production, and on success stores its result in `place`, or appends it if that is a list of such.
template <class T, class Place>
auto read(bool (&production)(Cursor&, T&), Place& place) {
    return Step([&production, &place](Cursor& at) {
        const Cursor start = at;
        T value{};
        if (!production(at, value)) {
            at = start;
            return false;
        }
        if constexpr (requires { value.span; }) {
            value.span = at.since(start->begin);
        }
        deliver(place, std::move(value));
        return true;
    });
}

/// Runs a production that starts with a keyword, and only if that keyword is next.
template <class T, class Place>
auto after(const Step<Spelling>& keyword, bool (&production)(Cursor&, T&), Place& place) {
    return keyword >> read(production, place);
}

/// Matches nothing, and stores `value` in `place`.
template <class Place, class T>
auto set(Place& place, T value) {
    return Step([&place, value](Cursor& /*at*/) {
        place = value;
        return true;
    });
}

/// `(a, b, c)`
template <class Parser>
auto bracketed_list(const Parser& item) {
    return "("_t >> (item % ","_t) >> ")"_t;
}

/// The same, or `()`.
template <class Parser>
auto arguments(const Parser& item) {
    return "("_t >> -(item % ","_t) >> ")"_t;
}

} // namespace rpgdb::grammar
