// What was typed at the console, now and on earlier days. It is kept in $XDG_STATE_HOME/rpgdb/history.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rpgdb::screens {

class Recall {
public:
    Recall();

    /// The oldest first.
    [[nodiscard]] const std::vector<std::string>& entries() const { return entries_; }
    /// It reaches the file at once. A file that cannot be written is no reason to stop work, so that is not reported.
    void add(const std::string& text);
    /// The latest entry before `limit` that has the text, in any letter case.
    [[nodiscard]] std::optional<std::size_t> find(const std::string& text, std::size_t limit) const;

private:
    std::string path_;
    std::vector<std::string> entries_;
};

} // namespace rpgdb::screens
