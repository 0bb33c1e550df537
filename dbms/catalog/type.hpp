#pragma once

#include "grammar/ast_query.hpp"

#include <optional>
#include <string>

namespace rpgdb::catalog {

struct Type {
    /// `null` is the type of the word NULL alone, which suits any other. A table's own KEY is a `ref` to itself.
    enum class Kind : std::uint8_t { null, boolean, integer, real, text, dice, cell, png, ref };

    Kind kind = Kind::null;
    /// What a `ref` names a row of.
    std::string table;
    /// The value came from a play. table, so dots from it lead to the running game too.
    bool in_play = false;

    [[nodiscard]] static Type ref(std::string table) { return {Kind::ref, std::move(table)}; }

    [[nodiscard]] bool is(Kind other) const { return kind == other; }
    [[nodiscard]] bool is_number() const { return is(Kind::boolean) || is(Kind::integer) || is(Kind::real); }

    bool operator==(const Type& other) const { return kind == other.kind && table == other.table; }
};

/// The values that a column, a parameter or a variable may hold.
struct Domain {
    Type type;
    /// Only for integers.
    std::optional<ast::Range> range;
    /// A value outside the range becomes its nearer end, where it would otherwise be an error.
    bool clamp = false;
    bool nullable = true;
};

/// Throws Error for an unknown type or an empty range. It does not check that a REF's table exists.
[[nodiscard]] Domain domain_of(const ast::TypeName& name);

/// As written in RQL: "REF items", "INT 1..20 CLAMP".
[[nodiscard]] std::string to_text(const Type& type);
[[nodiscard]] std::string to_text(const Domain& domain);

/// For messages: "a number", "a key of items".
[[nodiscard]] std::string describe(const Type& type);

} // namespace rpgdb::catalog
