#include "dbms/exchange/values.hpp"

#include "dbms/catalog/dice.hpp"
#include "dbms/catalog/values.hpp"
#include "dbms/exchange/numbers.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <array>

namespace rpgdb::exchange {
namespace {

using Kind = catalog::Type::Kind;

/// A spreadsheet saves TRUE and FALSE in the language of its menus.
std::optional<bool> truth_of(std::string_view text) {
    static constexpr std::array<std::array<std::string_view, 2>, 9> words{{{"false", "true"},
                                                                           {"no", "yes"},
                                                                           {"ложь", "истина"},
                                                                           {"нет", "да"},
                                                                           {"хибність", "істина"},
                                                                           {"falsch", "wahr"},
                                                                           {"faux", "vrai"},
                                                                           {"falso", "verdadero"},
                                                                           {"fałsz", "prawda"}}};
    if (text == "true" || text == "false") {
        return text == "true";
    }
    const std::string word = text::lower(text);
    for (const auto& [no, yes] : words) {
        if (word == no || word == yes) {
            return word == yes;
        }
    }
    return std::nullopt;
}

bool read_boolean(std::string_view text) {
    if (text.size() == 1 && std::string_view("1yYtT0nNfF").find(text[0]) != std::string_view::npos) {
        return std::string_view("1yYtT").find(text[0]) != std::string_view::npos;
    }
    if (const auto truth = truth_of(text)) {
        return *truth;
    }
    throw Error(fmt::format("'{}' is neither true nor false", text), "write true, false, yes, no, 1 or 0");
}

storage::Value read_number(std::string_view text, Kind kind, const Dialect& dialect) {
    const Number number = parse_number(text, dialect.decimal_comma);
    if (number.form == Number::Form::none) {
        throw Error(fmt::format("'{}' is not a number", text));
    }
    if (number.form == Number::Form::ambiguous || (kind == Kind::integer && number.may_be_thousands)) {
        throw Error(fmt::format("'{}' may have a decimal mark or a mark between thousands", text),
                    "write it without thousands marks, and with a point before any fraction");
    }
    if (kind == Kind::real) {
        return number.real;
    }
    if (!number.whole) {
        throw Error(fmt::format("'{}' is not a whole number{}", text,
                                std::abs(number.real) < 1e15 ? "" : " that can be kept exactly"));
    }
    return *number.whole;
}

bool is_dice(std::string_view text) {
    if (text.find_first_not_of("0123456789dD+- ") != std::string_view::npos ||
        text.find_first_of("dD") == std::string_view::npos) {
        return false;
    }
    try {
        return catalog::parse_dice(text).count > 0;
    } catch (const Error&) {
        return false;
    }
}

std::string from_hex(std::string_view digits) {
    std::string bytes;
    for (; !digits.empty(); digits.remove_prefix(2)) {
        const auto byte = parse_integer<unsigned char>(digits.substr(0, 2), 16);
        if (!byte || digits.size() == 1) {
            throw Error("a picture in a table is written in hexadecimal", "or import the PNG file into pictures");
        }
        bytes += static_cast<char>(*byte);
    }
    return bytes;
}

storage::Value parse_value(const Content& content, const catalog::Type& type, const Dialect& dialect) {
    if (content && type.is(Kind::text)) {
        return std::string(*content);
    }
    const std::string_view text = text::trim(content.value_or(""));
    if (text.empty()) {
        return {};
    }
    switch (type.kind) {
    case Kind::boolean: return std::int64_t{read_boolean(text) ? 1 : 0};
    case Kind::integer:
    case Kind::real: return read_number(text, type.kind, dialect);
    case Kind::png: return storage::Blob{from_hex(text)};
    default: return std::string(text);
    }
}

} // namespace

storage::Value read_value(const Content& content, const catalog::Domain& domain, const Dialect& dialect) {
    storage::Value value = parse_value(content, domain.type, dialect);
    if (storage::is_null(value)) {
        return value;
    }
    if (domain.clamp) { // CLAMP is for sums in play. A number that someone typed is never cut.
        catalog::conform({domain.type, domain.range}, value);
    } else {
        catalog::conform(domain, value);
    }
    return value;
}

std::string spell_value(const storage::Value& value, const catalog::Type& type) {
    if (const auto* blob = std::get_if<storage::Blob>(&value)) {
        return text::join(blob->bytes, "", [](unsigned char byte) { return fmt::format("{:02x}", byte); });
    }
    if (const auto* real = std::get_if<double>(&value)) {
        return fmt::format("{}", *real);
    }
    if (type.is(Kind::boolean)) {
        return std::get<std::int64_t>(value) != 0 ? "true" : "false";
    }
    return storage::to_text(value);
}

void write_value(CsvWriter& line, const storage::Value& value, const catalog::Type& type) {
    if (storage::is_null(value)) {
        line.add(std::nullopt);
    } else if (type.is_number()) {
        line.add_number(spell_value(value, type));
    } else {
        line.add(spell_value(value, type));
    }
}

void TypeGuess::see(const Field& field, const Dialect& dialect) {
    const std::string_view text = text::trim(field.text());
    if (!field.content) {
        return;
    }
    constexpr std::size_t counted_enough = 100;
    const bool all_booleans = booleans_ == values_;
    const bool all_rolls = dice_ + integers_ == values_;
    const bool is_settled =
        values_ > counted_enough && (integers_ + reals_) * 2 < values_ && !all_booleans && !all_rolls;
    ++values_;
    if (is_settled) {
        return;
    }
    const Number number = parse_number(text, dialect.decimal_comma);
    if (number.form == Number::Form::integer && !number.leading_zero && number.whole) {
        ++integers_;
        long_integer_ |= !number.exact_as_real;
        large_for_dice_ |= std::abs(number.real) > catalog::Dice::max_bonus;
    } else if (number.form == Number::Form::real && !number.leading_zero && number.exact_as_real) {
        ++reals_;
    } else if (all_booleans && truth_of(text)) {
        ++booleans_;
    } else if (all_rolls && is_dice(text)) {
        ++dice_;
    } else if (!first_other_) {
        first_other_ = field;
    }
}

catalog::Type TypeGuess::type() const {
    if (values_ == 0) {
        return {Kind::text};
    }
    if (integers_ == values_) {
        return {Kind::integer};
    }
    if (integers_ + reals_ == values_ && !long_integer_) {
        return {Kind::real};
    }
    if (booleans_ == values_) {
        return {Kind::boolean};
    }
    return {dice_ + integers_ == values_ && !large_for_dice_ ? Kind::dice : Kind::text};
}

std::optional<Field> TypeGuess::odd_one() const {
    return type().is(Kind::text) && (integers_ + reals_) * 2 >= values_ ? first_other_ : std::nullopt;
}

} // namespace rpgdb::exchange
