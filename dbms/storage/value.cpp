#include "dbms/storage/value.hpp"

#include "grammar/overloaded.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

namespace rpgdb::storage {
namespace {

/// The shortest digits that read back as the same number, and never as a whole one.
std::string real_text(double real) {
    std::string digits = fmt::format("{}", real);
    return digits.find_first_of(".ein") == std::string::npos ? digits + ".0" : digits;
}

} // namespace

std::string to_text(const Value& value) {
    return std::visit(
        Overloaded{[](Null) { return std::string(); }, [](std::int64_t integer) { return std::to_string(integer); },
                   [](double real) { return real_text(real); }, [](const std::string& text) { return text; },
                   [](const Blob& blob) { return fmt::format("({} bytes)", blob.bytes.size()); }},
        value);
}

std::string to_literal(const Value& value) {
    if (const auto* words = std::get_if<std::string>(&value)) {
        return text::quote(*words);
    }
    return is_null(value) ? "NULL" : to_text(value);
}

} // namespace rpgdb::storage
