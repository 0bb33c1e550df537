// Numbers as spreadsheets spell them: 1234.5, 1234,5, 1 234,5, 1,234.5, 1.2345E+03.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace rpgdb::exchange {

struct Number {
    /// 1,234 is ambiguous, unless the file is known to have decimal commas; then 1.234 is.
    enum class Form : std::uint8_t { none, ambiguous, integer, real };

    Form form = Form::none;
    double real = 0;
    /// Also of 12.0 and 1e3.
    std::optional<std::int64_t> whole;
    /// 9.000 is a fine REAL, but where a whole number belongs it may well be nine thousand.
    bool may_be_thousands = false;
    bool leading_zero = false;
    /// No digit is lost in `real`.
    bool exact_as_real = true;
};

[[nodiscard]] Number parse_number(std::string_view text, bool decimal_comma = false);

/// Plain digits, perhaps after a minus, and nothing else.
template <class Integer>
[[nodiscard]] std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
    Integer value{};
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return fault == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

} // namespace rpgdb::exchange
