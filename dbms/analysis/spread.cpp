#include "dbms/analysis/spread.hpp"

#include <algorithm>
#include <utility>

namespace rpgdb::analysis {
namespace {

using storage::straight_steps;
using storage::zone_side;
using storage::zone_size;

constexpr Going reached = 0x8000;
constexpr unsigned way_shift = 13;

constexpr int stride_of(Way way) {
    const auto [dx, dy] = straight_steps[static_cast<int>(way)];
    return dy * zone_side + dx;
}

constexpr bool is_open(Going going) {
    return static_cast<std::int16_t>(going) > 0;
}

/// For each offset, a bit for each Way that leads out of the zone.
constexpr auto zone_borders = [] {
    std::array<std::uint8_t, zone_size> borders{};
    for (int at = 0; at < zone_size; ++at) {
        for (int way = 0; way < 4; ++way) {
            const auto [dx, dy] = straight_steps[way];
            if (!storage::within_zone(at % zone_side + dx) || !storage::within_zone(at / zone_side + dy)) {
                borders[at] = static_cast<std::uint8_t>(borders[at] | 1U << way);
            }
        }
    }
    return borders;
}();

} // namespace

Spread::Spread(Ground& ground, const storage::Spot& start)
    : ground_(ground), start_(start), first_nodes_(ground.atlas().zones().size(), unlinked) {
    cells_.reserve(first_nodes_.size() * zone_size); // So that it never moves. Only what is touched takes memory.
    const Going going = ground_.going_out_of(start);
    const Node node = first_node(start.zone) + start.offset();
    cells_[node] = reached | going;
    queues_[going].nodes.push_back(node);
    close_groups();
}

Spread::Node Spread::first_node(std::size_t zone) {
    Node& first = first_nodes_[zone];
    if (first == unlinked) {
        storage::heed_interrupt();
        first = static_cast<Node>(cells_.size());
        cells_.resize(cells_.size() + zone_size);
        ground_.survey(zone, std::span(cells_).last<zone_size>());
        visited_.push_back({zone});
        queues_.resize(ground_.costs().size() + 1);
    }
    return first;
}

Spread::Node Spread::across_border(Node node, Way way) {
    const std::size_t index = node / zone_size;
    const auto side = static_cast<std::size_t>(way);
    if (visited_[index].beside[side] == unlinked) {
        const auto next =
            ground_.atlas().offset(spot_of(node), straight_steps[side].first, straight_steps[side].second);
        const Node first = next ? first_node(next->zone) : off_world;
        visited_[index].beside[side] = first;
    }
    const Node first = visited_[index].beside[side];
    return first == off_world ? node : first + node % zone_size - stride_of(way) * (zone_side - 1);
}

storage::Spot Spread::spot_of(Node node) const {
    const auto offset = static_cast<int>(node % zone_size);
    return {visited_[node / zone_size].zone, offset % zone_side, offset / zone_side};
}

void Spread::close_groups() {
    for (std::size_t going = 1; going < queues_.size(); ++going) {
        Queue& queue = queues_[going];
        if (queue.next_node > 4096 && queue.next_node > queue.nodes.size() / 2) {
            queue.nodes.erase(queue.nodes.begin(), queue.nodes.begin() + queue.next_node);
            queue.groups.erase(queue.groups.begin(), queue.groups.begin() + queue.next_group);
            for (auto& [time, end] : queue.groups) {
                end -= queue.next_node;
            }
            queue.next_node = queue.next_group = 0;
        }
        if (queue.nodes.size() > (queue.groups.empty() ? 0 : queue.groups.back().second)) {
            queue.groups.emplace_back(now_ + ground_.costs()[going - 1], queue.nodes.size());
        }
    }
}

/// Whether a neighbour is open cannot be foreseen, so this loop does not branch on it.
void Spread::step_out_of(std::span<const Node> nodes) {
    arrivals_.resize(std::max(arrivals_.size(), arrived_ + 4 * nodes.size()));
    Going* const cells = cells_.data();
    Node* next = &arrivals_[arrived_];
    for (const Node node : nodes) {
        const unsigned borders = zone_borders[node % zone_size];
#pragma GCC unroll 4
        for (unsigned side = 0; side < 4; ++side) {
            const auto way = static_cast<Way>(side);
            const Node to = (borders >> side & 1U) == 0 ? node + stride_of(way) : across_border(node, way);
            const unsigned open = is_open(cells[to]) ? 1 : 0;
            cells[to] = static_cast<Going>(cells[to] | open * (reached | side << way_shift));
            *next = to;
            next += open;
        }
    }
    arrived_ = next - arrivals_.data();
}

bool Spread::advance() {
    now_ = INT64_MAX;
    for (const Queue& queue : queues_) {
        now_ = queue.next_group < queue.groups.size() ? std::min(now_, queue.groups[queue.next_group].first) : now_;
    }
    arrived_ = 0;
    // A new zone may bring new costs, and so more queues.
    for (std::size_t going = 1; going < queues_.size(); ++going) {
        Queue& queue = queues_[going];
        if (queue.next_group < queue.groups.size() && queue.groups[queue.next_group].first == now_) {
            const std::size_t begin = std::exchange(queue.next_node, queue.groups[queue.next_group++].second);
            step_out_of(std::span(queue.nodes).subspan(begin, queue.next_node - begin));
        }
    }
    for (const Node node : std::span(arrivals_).first(arrived_)) {
        queues_[cells_[node] & max_going].nodes.push_back(node);
    }
    close_groups();
    return now_ != INT64_MAX;
}

Way Spread::way_to(Node node) const {
    return static_cast<Way>(cells_[node] >> way_shift & 3U);
}

std::vector<Arrival> Spread::next() {
    if (!std::exchange(has_told_start_, true)) {
        return {{start_}};
    }
    while (advance() && arrived_ == 0) {
    }
    std::vector<Arrival> found;
    found.reserve(arrived_);
    for (const Node node : std::span(arrivals_).first(arrived_)) {
        found.push_back({spot_of(node), now_, way_to(node)});
    }
    return found;
}

std::vector<Arrival> Spread::route_to(const storage::Spot& goal) {
    Node node = first_node(goal.zone) + goal.offset();
    while (is_open(cells_[node]) && advance()) {
    }
    if (cells_[node] < reached) {
        return {};
    }
    std::vector<Arrival> route;
    for (storage::Spot spot = goal; spot != start_;) {
        const Way way = way_to(node);
        const auto [dx, dy] = straight_steps[static_cast<std::size_t>(way)];
        const storage::Spot former = ground_.atlas().offset(spot, -dx, -dy).value();
        node = first_nodes_[former.zone] + former.offset();
        route.push_back({std::exchange(spot, former), ground_.costs()[(cells_[node] & max_going) - 1], way});
    }
    route.push_back({start_});
    std::reverse(route.begin(), route.end());
    for (std::size_t i = 1; i < route.size(); ++i) {
        route[i].cost += route[i - 1].cost;
    }
    return route;
}

} // namespace rpgdb::analysis
