// The cheapest ways out from one cell, found in order of cost.
//
// A step costs the cell that it leaves, so all the steps out of a cell arrive together, and the first arrival at a
// cell is the best. No cell is queued twice, and one plain queue for each different cost stays sorted by itself.
#pragma once

#include "dbms/analysis/ground.hpp"

namespace rpgdb::analysis {

enum class Way : std::uint8_t { north, east, south, west };

struct Arrival {
    storage::Spot spot;
    std::int64_t cost = 0;
    /// Of the step that led here; none at the start.
    std::optional<Way> way;
};

class Spread {
public:
    /// The start itself need not be passable.
    Spread(Ground& ground, const storage::Spot& start);

    /// The cells of the next cost, the start first of all. Empty when there are no more.
    [[nodiscard]] std::vector<Arrival> next();
    /// From the start to the goal. Empty if there is no way.
    [[nodiscard]] std::vector<Arrival> route_to(const storage::Spot& goal);

private:
    /// A place in `cells_`, where the zones lie in the order that they were reached.
    using Node = std::uint32_t;
    static constexpr Node off_world = 0xFFFFFFFF;
    static constexpr Node unlinked = 0xFFFFFFFE;

    struct Visited {
        std::size_t zone = 0;
        /// By Way, the first node of the next zone.
        std::array<Node, 4> beside{unlinked, unlinked, unlinked, unlinked};
    };

    /// The cells of one step cost, in groups that are left at the same time.
    struct Queue {
        std::vector<Node> nodes;
        std::vector<std::pair<std::int64_t, std::size_t>> groups;
        std::size_t next_node = 0;
        std::size_t next_group = 0;
    };

    Node first_node(std::size_t zone);
    /// The node itself at the edge of the world.
    Node across_border(Node node, Way way);
    [[nodiscard]] storage::Spot spot_of(Node node) const;
    /// Makes the earliest steps. False if there are none.
    bool advance();
    void step_out_of(std::span<const Node> nodes);
    [[nodiscard]] Way way_to(Node node) const;
    void close_groups();

    Ground& ground_;
    storage::Spot start_;
    bool has_told_start_ = false;
    std::int64_t now_ = 0;
    std::vector<Visited> visited_;
    std::vector<Node> first_nodes_;
    /// A Going, and above it, once the cell is reached, a mark and the Way that led to it.
    std::vector<Going> cells_;
    /// Its first `arrived_` are the cells that the last advance() reached.
    std::vector<Node> arrivals_;
    std::size_t arrived_ = 0;
    /// By Going.
    std::vector<Queue> queues_;
};

} // namespace rpgdb::analysis
