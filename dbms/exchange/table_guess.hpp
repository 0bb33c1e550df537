#pragma once

#include "dbms/exchange/sheet.hpp"

namespace rpgdb::exchange {

struct TableGuess {
    /// A CREATE TABLE whose types change none of the sheet's values.
    std::string definition;
    /// The column for each field of the header; empty for a field with neither a name nor values.
    std::vector<std::string> columns;
};

/// Reads the sheet through, and rewinds it.
[[nodiscard]] TableGuess guess_table(Sheet& sheet, const std::string& name, Notes& notes);

} // namespace rpgdb::exchange
