#include "dbms/exchange/numbers.hpp"

#include "grammar/text.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace rpgdb::exchange {
namespace {

/// A double holds every integer up to this.
constexpr double exact_limit = 9007199254740992.0;
/// Programs print doubles with up to 17 digits.
constexpr std::size_t double_digits = 17;
constexpr std::size_t group_size = 3;

bool is_digit(char32_t letter) {
    return letter >= '0' && letter <= '9';
}

/// With plain spaces and a plain minus, and without a plus in front. Empty if some letter has no place in a number.
std::string plain_spelling(std::string_view text) {
    std::string plain;
    text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    while (!text.empty()) {
        const char32_t letter = text::take_letter(text);
        if (is_digit(letter) || std::u32string_view(U".,+-eE").find(letter) != std::u32string_view::npos) {
            plain += static_cast<char>(letter);
        } else if (letter == U'−' || text::is_space(letter)) {
            plain += letter == U'−' ? '-' : ' ';
        } else {
            return {};
        }
    }
    return plain;
}

/// Whether `digits` is 1,234 or 12,345,678, with any one mark.
bool is_grouped(std::string_view digits) {
    const std::size_t first = digits.find_first_of(" .,");
    if (first == 0 || first > group_size || digits[0] == '0' || (digits.size() - first) % (group_size + 1) != 0) {
        return false;
    }
    for (std::size_t i = 0; i < digits.size(); ++i) {
        const bool at_mark = i >= first && (i - first) % (group_size + 1) == 0;
        if (at_mark ? digits[i] != digits[first] : !is_digit(digits[i])) {
            return false;
        }
    }
    return true;
}

Number integer_number(std::int64_t value, bool leading_zero) {
    const auto real = static_cast<double>(value);
    return {Number::Form::integer, real, value, false, leading_zero, std::abs(real) < exact_limit};
}

/// 12.5, the commonest spelling by far, needs none of the care that others do.
std::optional<Number> plain_fraction(std::string_view text) {
    const std::size_t point = text.find('.');
    Number number{Number::Form::real};
    if (point == 0 || point == std::string_view::npos || text.size() >= double_digits || !is_digit(text[0]) ||
        text.size() == point + 1 + group_size || (text[0] == '0' && point > 1) ||
        std::from_chars(text.begin(), text.end(), number.real, std::chars_format::fixed).ptr != text.end()) {
        return std::nullopt;
    }
    if (number.real == std::trunc(number.real)) {
        number.whole = static_cast<std::int64_t>(number.real);
    }
    return number;
}

} // namespace

Number parse_number(std::string_view text, bool decimal_comma) {
    if (const auto value = parse_integer<std::int64_t>(text)) {
        return integer_number(*value, text.size() > 1 && text[0] == '0');
    }
    if (const auto number = plain_fraction(text)) {
        return *number;
    }
    const std::string plain = plain_spelling(text);
    const std::string sign = plain.starts_with('-') ? "-" : "";
    const std::string_view unsigned_part = std::string_view(plain).substr(sign.size());
    const std::string_view digits = unsigned_part.substr(0, unsigned_part.find_first_of("eE"));
    const std::string_view exponent = unsigned_part.substr(digits.size());

    // The last mark is the decimal one, unless it comes more than once.
    std::size_t point = digits.find_last_of(".,");
    if (point != std::string_view::npos && digits.find(digits[point]) != point) {
        point = std::string_view::npos;
    }
    std::string before(digits.substr(0, point));
    const std::string_view after = point == std::string_view::npos ? "" : digits.substr(point + 1);
    if (is_grouped(before)) {
        std::erase_if(before, [](char letter) { return !is_digit(letter); });
    }
    const std::string all_digits = before + std::string(after);
    if (all_digits.empty() || !std::all_of(all_digits.begin(), all_digits.end(), is_digit)) {
        return {};
    }
    const bool leading_zero = before.size() > 1 && before[0] == '0';
    const bool is_integer = point == std::string_view::npos && exponent.empty();
    if (const auto value = parse_integer<std::int64_t>(sign + before); value && is_integer) {
        return integer_number(*value, leading_zero);
    }

    Number number{Number::Form::real};
    const std::string standard = sign + before + "." + std::string(after) + std::string(exponent);
    const auto [end, fault] = std::from_chars(standard.data(), standard.data() + standard.size(), number.real);
    if (fault != std::errc{} || end != standard.data() + standard.size()) {
        return {};
    }
    number.leading_zero = leading_zero;
    number.may_be_thousands = exponent.empty() && point != std::string_view::npos && is_grouped(digits);
    if (number.may_be_thousands && (digits[point] == ',') != decimal_comma) {
        number.form = Number::Form::ambiguous;
    }
    const std::size_t zeros = std::min(all_digits.find_first_not_of('0'), all_digits.size());
    number.exact_as_real = !is_integer && all_digits.size() - zeros <= double_digits;
    if (number.exact_as_real && std::abs(number.real) < exact_limit && number.real == std::trunc(number.real)) {
        number.whole = static_cast<std::int64_t>(number.real);
    }
    return number;
}

} // namespace rpgdb::exchange
