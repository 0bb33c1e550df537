// Boost.Graph's shortest paths on a world's grid, with the costs that SQL finds in `terrains`: a second opinion on
// routes.
#pragma once

#include "dbms/session/session.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

namespace rpgdb::test {

class Dijkstra : private query::Sink {
public:
    static constexpr int no_way = std::numeric_limits<int>::max();

    /// The zones must fill a rectangle from (0, 0). Nobody climbs.
    explicit Dijkstra(session::Session& session) {
        const storage::Row size = session.query("SELECT max(wx) + 1, max(wy) + 1 FROM geo").rows.at(0);
        width = number(size[0]);
        height = number(size[1]);
        costs_.resize(static_cast<std::size_t>(width) * height);
        const char* rql = "SELECT wx, wy, iif(t.blocked OR t.needs_climber, -1, t.cost) "
                          "FROM geo g JOIN terrains t ON t.id = g.terrain";
        session.run({std::make_shared<const Source>(Source{"costs", rql})}, *this);

        std::vector<std::pair<unsigned, unsigned>> edges;
        std::vector<int> weights;
        for (int from = 0; from < width * height; ++from) {
            for (const auto& [dx, dy] : {std::pair(0, 1), {1, 0}, {0, -1}, {-1, 0}}) {
                const int x = from % width + dx;
                const int y = from / width + dy;
                if (costs_[from] >= 0 && x >= 0 && x < width && y >= 0 && y < height && is_open(x, y)) {
                    edges.emplace_back(from, y * width + x);
                    weights.push_back(costs_[from]);
                }
            }
        }
        graph_ = Graph(boost::edges_are_sorted, edges.begin(), edges.end(), weights.begin(), width * height);
    }

    [[nodiscard]] bool is_open(int x, int y) const { return costs_[y * width + x] >= 0; }

    /// The cost to each cell, at y * width + x. With a `goal` it stops there.
    std::vector<int> search(int start, int goal = -1) {
        std::vector<int> distances(costs_.size());
        std::vector<unsigned> previous(costs_.size());
        try {
            boost::dijkstra_shortest_paths_no_color_map(graph_, start,
                                                        boost::weight_map(get(boost::edge_bundle, graph_))
                                                            .distance_map(distances.data())
                                                            .predecessor_map(previous.data())
                                                            .visitor(StopAt{{}, goal}));
        } catch (const Arrived&) {
        }
        return distances;
    }

    int width = 0;
    int height = 0;

private:
    using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, int, boost::no_property,
                                                     unsigned, unsigned>;
    struct Arrived {};
    struct StopAt : boost::default_dijkstra_visitor {
        int goal;

        void examine_vertex(unsigned vertex, const Graph& /*graph*/) const {
            if (static_cast<int>(vertex) == goal) {
                throw Arrived{};
            }
        }
    };

    static int number(const storage::Value& value) { return static_cast<int>(std::get<std::int64_t>(value)); }
    void begin(const std::vector<query::Heading>& /*headings*/) override {}
    void row(const storage::Row& cell) override { costs_[number(cell[1]) * width + number(cell[0])] = number(cell[2]); }

    std::vector<int> costs_;
    Graph graph_;
};

} // namespace rpgdb::test
