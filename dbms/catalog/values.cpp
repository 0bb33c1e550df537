#include "dbms/catalog/values.hpp"

#include "dbms/catalog/dice.hpp"
#include "dbms/storage/cell.hpp"
#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"
#include "grammar/token.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace rpgdb::catalog {
namespace {

using storage::Value;

[[noreturn]] void is_not(const Value& value, std::string_view wanted, const std::string& hint = {}) {
    throw Error(fmt::format("{} is not {}", storage::to_literal(value), wanted), hint);
}

void conform_integer(const Domain& domain, Value& value) {
    constexpr double beyond_int64 = 0x1p63;
    if (const auto* real = std::get_if<double>(&value)) {
        if (std::trunc(*real) != *real || std::abs(*real) >= beyond_int64) {
            is_not(value, "a whole number", "use round() or CAST");
        }
        value = static_cast<std::int64_t>(*real);
    }
    auto* integer = std::get_if<std::int64_t>(&value);
    if (integer == nullptr) {
        is_not(value, describe(domain.type));
    }
    if (const auto& range = domain.range; range && (*integer < range->low || *integer > range->high)) {
        if (!domain.clamp) {
            throw Error(fmt::format("{} is outside {}..{}", *integer, range->low, range->high));
        }
        *integer = std::clamp(*integer, range->low, range->high);
    }
}

} // namespace

std::string to_key(std::string_view text) {
    std::string key = text::lower(text);
    bool is_word = key.find_first_not_of("0123456789") != std::string::npos;
    for (std::string_view rest = key; is_word && !rest.empty();) {
        is_word = text::is_name_letter(text::take_letter(rest));
    }
    if (!is_word) {
        throw Error(fmt::format("'{}' cannot be a key", text),
                    "a key is a name such as brass_key: letters, digits and underscores, and not a number");
    }
    if (key.size() > max_key_bytes) {
        throw Error(fmt::format("a key can be {} bytes long at most", max_key_bytes));
    }
    return key;
}

void conform(const Domain& domain, Value& value) {
    auto* words = std::get_if<std::string>(&value);
    if (std::holds_alternative<storage::Blob>(value) != domain.type.is(Type::Kind::png)) {
        is_not(value, describe(domain.type));
    }
    switch (domain.type.kind) {
    case Type::Kind::boolean:
        if (value != Value(0) && value != Value(1)) {
            is_not(value, "true or false");
        }
        break;
    case Type::Kind::integer: conform_integer(domain, value); break;
    case Type::Kind::real:
        if (const auto* integer = std::get_if<std::int64_t>(&value)) {
            value = static_cast<double>(*integer);
        } else if (words != nullptr || !std::isfinite(std::get<double>(value))) {
            is_not(value, "a number");
        }
        break;
    case Type::Kind::text:
        if (words == nullptr) {
            value = storage::to_text(value);
        }
        break;
    case Type::Kind::dice: value = to_text(parse_dice(storage::to_text(value))); break;
    case Type::Kind::cell: {
        const std::string name = text::lower(storage::to_text(value));
        const auto cell = storage::parse_cell(name);
        if (!cell) {
            is_not(value, "a cell", "write it like 'b2:10:7', with x and y from 0 to 39");
        }
        value = to_text(*cell);
        break;
    }
    case Type::Kind::ref: value = words == nullptr ? to_key(storage::to_text(value)) : to_key(*words); break;
    default: break;
    }
}

std::string to_text(const Type& type, const Value& value) {
    if (type.is(Type::Kind::boolean) && !storage::is_null(value)) {
        return value == Value(0) ? "false" : "true";
    }
    return storage::to_text(value);
}

std::string to_literal(const Type& type, const Value& value) {
    if (storage::is_null(value) || type.is(Type::Kind::text) || type.is(Type::Kind::cell)) {
        return storage::to_literal(value);
    }
    return type.is(Type::Kind::ref) ? grammar::spell_name(storage::to_text(value), '\'') : to_text(type, value);
}

} // namespace rpgdb::catalog
