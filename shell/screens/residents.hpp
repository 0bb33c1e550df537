// What stands in a cell: the rows of every table that has a zone, an x and a y.
#pragma once

#include "shell/screens/desk.hpp"

namespace rpgdb::screens {

struct Resident {
    /// An encounter's kind, or else the table.
    std::string kind;
    std::string key;
    std::string note;
};

/// It keeps them all until a row changes, so that moving the cursor scans no table.
class Residents {
public:
    explicit Residents(Desk& desk) : desk_(desk) {}

    [[nodiscard]] std::vector<Resident> in(const storage::Spot& spot);

private:
    void read(const catalog::Table& table);

    Desk& desk_;
    std::uint64_t edition_ = 0;
    /// By zone and offset.
    std::multimap<std::pair<std::size_t, int>, Resident> all_;
};

} // namespace rpgdb::screens
