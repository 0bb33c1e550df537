// The part of the map that bounds on x, y, wx and wy leave.
#pragma once

#include "dbms/storage/atlas.hpp"
#include "grammar/ast_query.hpp"

namespace rpgdb::query {

[[nodiscard]] constexpr bool is_coordinate(storage::CellField field) {
    using enum storage::CellField;
    return field == x || field == y || field == wx || field == wy;
}

class Window {
public:
    /// Keeps the cells where `field op bound`, for a coordinate and one of = < <= > >=.
    void narrow(storage::CellField field, ast::BinaryOp op, double bound);

    [[nodiscard]] storage::Rectangle in(const storage::Zone& zone) const;
    /// Replaces `found` with the zones that it touches, in key order.
    void find_zones(storage::Atlas& atlas, std::vector<std::size_t>& found) const;

    /// As text, to pass through SQL: ":,3:9,:,0:" is y from 3 to 9, and wy from 0.
    [[nodiscard]] std::string to_text() const;
    [[nodiscard]] static Window from_text(std::string_view text);

private:
    /// No world reaches this far.
    static constexpr int unbounded = 1 << 28;

    struct Interval {
        int low = -unbounded;
        int high = unbounded;

        bool operator==(const Interval&) const = default;
    };

    /// Of x, y, wx and wy. A bound on one of the last two also leaves out the zones that are off the grid.
    std::array<Interval, 4> bounds_;
};

} // namespace rpgdb::query
