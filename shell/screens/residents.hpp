// What stands in a cell: the rows of every table that has a zone, an x and a y.
#pragma once

#include "shell/screens/desk.hpp"

namespace rpgdb::screens {

struct Resident {
    storage::Spot spot;
    /// An encounter's kind, or else the table.
    std::string kind;
    std::string key;
    std::string note;
};

/// It keeps those of one zone until the world changes, so that moving the cursor scans no table.
class Residents {
public:
    explicit Residents(Desk& desk) : desk_(desk) {}

    [[nodiscard]] std::vector<Resident> in(const storage::Spot& spot);

private:
    Desk& desk_;
    std::uint64_t edition_ = 0;
    std::size_t zone_ = 0;
    std::vector<Resident> of_zone_;
};

} // namespace rpgdb::screens
