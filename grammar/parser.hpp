// RQL text to statements, one at a time, so a long script needs no more memory than its longest statement.
#pragma once

#include "grammar/ast.hpp"
#include "grammar/cursor.hpp"

namespace rpgdb::grammar {

class Parser {
public:
    /// Throws Error if the source is too long or is not UTF-8. Statements point into it.
    explicit Parser(const Source& source);

    /// The next statement, or none at the end. Throws Error where the text is not RQL.
    [[nodiscard]] std::optional<ast::Statement> next();

    /// What follows the last statement read.
    [[nodiscard]] Span rest() const { return reading_.within; }

private:
    Reading reading_;
};

/// Whether any statement of the source might change a world.
[[nodiscard]] bool may_write(const Source& source);

} // namespace rpgdb::grammar
