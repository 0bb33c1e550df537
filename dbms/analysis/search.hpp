// The search for a win. A line of play takes the nearest move that brings news, and harmless ones before those that
// cost something. Where a line sticks, two kinds of work are queued, best first:
//
//   detours   moves with no news in them: waiting, putting something down, shutting a door again
//   retries   the line from just before one of its moves, with that move put off for as long as possible
#pragma once

#include "dbms/analysis/errands.hpp"
#include "dbms/analysis/sweep.hpp"

namespace rpgdb::analysis {

/// A state on a line of play.
struct Node {
    Position position;
    std::shared_ptr<const Node> parent;
    History history;
    std::set<Square> probed;
    int strength = 0;
    int full_strength = 0;
    /// What the move that led here brought.
    News news;
    /// The moves since the last that brought news.
    int drift = 0;
};
using NodePtr = std::shared_ptr<const Node>;

class Search {
public:
    /// It starts from the board's state.
    explicit Search(Board& board);

    /// The states in which a game can come to its first prompt.
    [[nodiscard]] const std::vector<NodePtr>& openings() const { return openings_; }

    /// The winning state, or null if nothing is left to try. Throws OutOfBudget. With `retries` at 0, it follows one
    /// line and its detours.
    [[nodiscard]] NodePtr win_from(const std::vector<NodePtr>& starts, int retries = INT32_MAX);
    /// The moves from a state that bring news or use something up, but for those that are `known`, which grows.
    void add_lasting_moves(const NodePtr& from, std::set<std::vector<Fact>>& known, std::vector<NodePtr>& moves);

    [[nodiscard]] Courier courier() { return {board_, menus_, walker_, *facts_, survey_.stairs}; }
    [[nodiscard]] const Survey& survey() const { return survey_; }
    [[nodiscard]] const Facts& facts() const { return *facts_; }
    /// Each fault that was met, with inputs that lead to it.
    [[nodiscard]] const std::map<std::string, Inputs>& faults() const { return faults_; }

private:
    /// From the best. `faint` is a counter's new value, or news that came by the way.
    enum class Grade : std::uint8_t { won, good, costly, put_off, faint, idle, useless };
    using PutOff = std::vector<std::vector<Fact>>;

    struct Candidate {
        Grade grade = Grade::useless;
        std::int64_t merit = 0;
        Position position;
        News news;
    };

    struct Task {
        std::array<int, 3> rank{};
        NodePtr from;
        PutOff put_off;
        Effort effort = Effort::thorough;
        /// A detour does not go on by faint news.
        bool is_detour = false;

        bool operator<(const Task& other) const { return rank < other.rank; }
    };

    /// The best of a sweep's moves, if it is better than `best`.
    void look(Node& node, Effort effort, const PutOff& put_off, Candidate& best, std::vector<Candidate>* idle);
    /// What is bought is a good move if a verb then makes the party stronger with it for good: stronger than the
    /// purchase's `merit`.
    void try_out(const Node& node, const Candidate& purchase, Candidate& best);
    [[nodiscard]] Grade grade(const Node& node, const Move& move, const News& news, int strength,
                              const PutOff& put_off);
    [[nodiscard]] Node child(const NodePtr& parent, const Candidate& move);
    /// A win that is only a walk away, however much news lies nearer. Null if it was not found within its share of
    /// work.
    [[nodiscard]] NodePtr walk_to_win(const NodePtr& node);
    void wait_on(const NodePtr& node, std::vector<Candidate>& idle);
    [[nodiscard]] NodePtr follow(const Task& task);
    void queue_retries(const Task& task, const NodePtr& end, bool is_new_end);

    Board& board_;
    Menus menus_;
    Walker walker_;
    std::optional<Facts> facts_;
    Survey survey_;
    std::vector<NodePtr> openings_;
    std::map<std::string, Inputs> faults_;

    std::multiset<Task> detours_;
    std::multiset<Task> retries_;
    std::unordered_set<std::uint64_t> seen_;
    std::unordered_set<std::uint64_t> ends_;
    image::Bytes node_state_;
    /// The board's work at which walk_to_win is next due.
    std::uint64_t next_walk_ = Board::unit_of_work / 2;
};

} // namespace rpgdb::analysis
