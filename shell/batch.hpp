// -c and --format, for the commands that run RQL and print its results.
#pragma once

#include "dbms/session/session.hpp"
#include "shell/command.hpp"

namespace rpgdb::shell {

struct Batch {
    std::vector<std::string> statements;
    std::string format = "table";

    [[nodiscard]] Option statements_option(std::string help);
    [[nodiscard]] Option format_option();

    /// Runs `sources`, and then the statements, as one transaction.
    void run(session::Session& session, std::vector<catalog::SourcePtr> sources = {}) const;
    void print(const query::Result& result) const;
};

/// "-" is standard input.
[[nodiscard]] catalog::SourcePtr read_source(const std::string& path);

} // namespace rpgdb::shell
