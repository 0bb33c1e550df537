// Reading a folder means running all its definitions, which takes ten times as long as a query. So the database that
// came of it is kept under ~/.cache/rpgdb, with the files that it came from, for as long as the program is the same.
// There are a few slots, which folders share by their paths. They may be deleted at any time.
#pragma once

#include "dbms/exchange/folder.hpp"

#include <optional>
#include <vector>

namespace rpgdb::exchange {

class FolderCache {
public:
    /// For no folder, nothing is read from the disk or written to it.
    explicit FolderCache(const std::string& folder);
    FolderCache(const FolderCache&) = delete;
    FolderCache& operator=(const FolderCache&) = delete;

    /// The paths of those that are new, or differ by a byte. Nothing if none are kept, or one of those is gone.
    [[nodiscard]] std::optional<std::vector<std::string>> changes_in(const Files& files) const;

    /// The database before the statements of rules/ ran; empty if there are none.
    [[nodiscard]] std::string_view filed() const { return pieces_.at(1); }
    [[nodiscard]] std::string_view whole() const { return pieces_.at(2); }

    /// If they cannot be written, nothing is lost but time.
    void keep(const Files& files, std::string_view filed, std::string_view whole);

private:
    void take(std::string bytes);

    std::string slot_;
    /// Tells one build of the program from another.
    std::string stamp_;
    /// Each piece follows its size: the stamp, the two databases, then the path and the content of each file.
    std::string bytes_;
    std::vector<std::string_view> pieces_;
};

} // namespace rpgdb::exchange
