// What a reader has to tell the designer about a file.
#pragma once

#include "grammar/diagnostic.hpp"

namespace rpgdb::exchange {

/// Remarks that stop nothing, such as which columns were left out.
using Notes = std::vector<std::string>;

/// Gathers faults, so that one run shows all that must be mended.
class Faults {
public:
    /// Throws once there are more than anyone would read.
    void add(const Error& fault);

    /// Runs `step`, and keeps the Error that it throws, placed at `where`. Returns whether all went well.
    template <class Step>
    bool attempt(const Span& where, Step step) {
        try {
            step();
            return true;
        } catch (const Error& fault) {
            add(fault.at(where));
            return false;
        }
    }

    /// Throws one Error that reports them all, if there are any.
    void raise() const;

private:
    std::vector<Error> faults_;
};

/// Each fault of what Faults has thrown; any other error is its own only fault.
[[nodiscard]] std::vector<Error> faults_in(const Error& error);

/// "1 row", "2 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

} // namespace rpgdb::exchange
