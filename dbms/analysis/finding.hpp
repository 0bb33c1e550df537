#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rpgdb::analysis {

/// An error is proved. A warning may be what the designer meant, or a suspicion. A note only informs.
enum class Severity : std::uint8_t { error, warning, note };

[[nodiscard]] constexpr const char* name_of(Severity severity) {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

struct Finding {
    Severity severity = Severity::error;
    /// "walled_off"
    std::string kind;
    /// "rules/main.rql:12:3", "encounters[chest]" or a cell.
    std::string place;
    std::string problem;
    std::string fix;
};

using Findings = std::vector<Finding>;

} // namespace rpgdb::analysis
