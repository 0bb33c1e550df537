#include "shell/findings.hpp"

#include "grammar/text.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {

std::string to_text(const analysis::Finding& finding) {
    return fmt::format("{}: {}: {}\n{}", text::printable(finding.place), name_of(finding.severity),
                       text::printable(finding.problem),
                       finding.fix.empty() ? "" : "  fix: " + text::printable(finding.fix) + "\n");
}

} // namespace rpgdb::shell
