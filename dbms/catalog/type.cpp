#include "dbms/catalog/type.hpp"

#include "grammar/diagnostic.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace rpgdb::catalog {
namespace {

using Kind = Type::Kind;

/// The first spelling of each kind is RQL's own. The rest are SQL's.
constexpr std::array<std::pair<std::string_view, Kind>, 20> type_names{{
    {"bool", Kind::boolean},    {"int", Kind::integer},     {"real", Kind::real},      {"text", Kind::text},
    {"dice", Kind::dice},       {"cell", Kind::cell},       {"png", Kind::png},        {"ref", Kind::ref},
    {"boolean", Kind::boolean}, {"integer", Kind::integer}, {"bigint", Kind::integer}, {"smallint", Kind::integer},
    {"tinyint", Kind::integer}, {"float", Kind::real},      {"double", Kind::real},    {"decimal", Kind::real},
    {"numeric", Kind::real},    {"varchar", Kind::text},    {"char", Kind::text},      {"string", Kind::text},
}};

} // namespace

Domain domain_of(const ast::TypeName& name) {
    const auto* known = std::find_if(type_names.begin(), type_names.end(),
                                     [&](const auto& entry) { return entry.first == name.name.text; });
    if (known == type_names.end()) {
        throw Error(name.name.span, fmt::format("there is no type '{}'", name.name.text),
                    suggest(name.name.text, {"KEY", "REF", "INT", "BOOL", "TEXT", "DICE", "REAL", "INTEGER"}));
    }
    Domain domain{{known->second}, name.range, name.clamp};
    if (!name.table.text.empty()) {
        if (!domain.type.is(Kind::ref) && !domain.type.is(Kind::text)) {
            throw Error(name.span, "a reference holds a key, which is a name",
                        fmt::format("write REF {}", name.table.text));
        }
        domain.type = Type::ref(name.table.text);
    }
    if (name.range && !domain.type.is(Kind::integer)) {
        throw Error(name.span, "only INT takes a range");
    }
    if (name.range && name.range->low > name.range->high) {
        throw Error(name.span, "this range is empty", fmt::format("write {}..{}", name.range->high, name.range->low));
    }
    if (name.clamp && !name.range) {
        throw Error(name.span, "CLAMP needs a range", "as in INT 0..99 CLAMP");
    }
    return domain;
}

std::string to_text(const Type& type) {
    const auto* known =
        std::find_if(type_names.begin(), type_names.end(), [&](const auto& entry) { return type.is(entry.second); });
    return known == type_names.end() ? "NULL"
                                     : text::upper(known->first) + (type.is(Kind::ref) ? " " : "") + type.table;
}

std::string to_text(const Domain& domain) {
    return to_text(domain.type) + (domain.range ? fmt::format(" {}..{}", domain.range->low, domain.range->high) : "") +
           (domain.clamp ? " CLAMP" : "");
}

std::string describe(const Type& type) {
    switch (type.kind) {
    case Kind::boolean: return "true or false";
    case Kind::integer:
    case Kind::real: return "a number";
    case Kind::text: return "text";
    case Kind::dice: return "dice";
    case Kind::cell: return "a cell";
    case Kind::png: return "a picture's bytes";
    case Kind::ref: return "a key of " + type.table;
    default: return "NULL";
    }
}

} // namespace rpgdb::catalog
