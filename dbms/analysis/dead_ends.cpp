#include "dbms/analysis/dead_ends.hpp"

#include <algorithm>

namespace rpgdb::analysis {
namespace {

bool within(Board& board, std::uint64_t limit, const std::function<void()>& job) {
    board.limit = limit;
    return board.works_through(job);
}

/// Every sixteenth state first, so that a small budget is spread over the whole game.
std::vector<NodePtr> states_in_turn(const NodePtr& won) {
    std::vector<NodePtr> line;
    for (NodePtr node = won->parent; node; node = node->parent) {
        line.push_back(node);
    }
    std::reverse(line.begin(), line.end());
    std::vector<NodePtr> states;
    for (std::size_t stride = 16; stride > 0; stride /= 2) {
        for (std::size_t at = stride % 16; at < line.size(); at += std::min<std::size_t>(2 * stride, 16)) {
            states.push_back(line[at]);
        }
    }
    return states;
}

std::span<const Errand* const> errands_left(const WinningLine& line, const Node& move) {
    const std::size_t played = move.parent->position.trail->size();
    return {std::find_if(line.needed.begin(), line.needed.end(),
                         [&](const Errand* errand) { return errand->ends_at > played; }),
            line.needed.end()};
}

/// Those with a long game still ahead come last. Otherwise the likeliest come first: what uses something up, and then
/// what the winning line never did.
void sort_by_promise(std::vector<NodePtr>& moves, const WinningLine& line) {
    constexpr std::size_t long_game = 32;
    std::multimap<std::pair<std::size_t, int>, NodePtr> ranked;
    for (const NodePtr& move : moves) {
        const std::vector<Fact>& facts = move->news.facts;
        const bool was_done =
            std::all_of(facts.begin(), facts.end(), [&](Fact fact) { return line.end->history.has(fact); });
        const int rank = facts.empty() ? 0 : !was_done ? 1 : move->news.spends ? 2 : 3;
        ranked.emplace(std::pair{errands_left(line, *move).size() / long_game, rank}, move);
    }
    std::transform(ranked.begin(), ranked.end(), moves.begin(), [](const auto& each) { return each.second; });
}

bool wins_by_errands(Board& board, Courier& courier, const WinningLine& line, const Node& move) {
    Inputs unused;
    board.restore(move.position.snapshot);
    return courier.run(errands_left(line, move), move.full_strength, INT32_MAX, unused).has_value();
}

} // namespace

DeadEnds find_dead_ends(Board& board, Search& search, Courier& courier, const WinningLine& line) {
    constexpr int retries = 2;
    constexpr std::size_t fewest_states = 40;
    const std::uint64_t start = board.work();
    const std::uint64_t end = board.limit;
    const std::uint64_t third = (end - start) / 3;
    const std::vector<NodePtr> states = states_in_turn(line.end);

    DeadEnds found{.tested_all = true};
    std::set<std::vector<Fact>> known;
    std::vector<NodePtr> moves;
    for (const NodePtr& state : states) {
        const std::uint64_t share = third / std::min(states.size(), fewest_states);
        found.tested_all &= within(board, std::min(board.work() + share, start + third),
                                   [&] { search.add_lasting_moves(state, known, moves); });
    }
    sort_by_promise(moves, line);

    std::vector<NodePtr> doubtful;
    auto next = moves.begin();
    const auto try_errands = [&] {
        for (; next != moves.end(); ++next) {
            if (wins_by_errands(board, courier, line, **next)) {
                ++found.tested;
            } else {
                doubtful.push_back(*next);
            }
        }
    };
    const auto try_searches = [&] {
        for (const NodePtr& move : std::exchange(doubtful, {})) {
            if (!search.win_from({move}, retries)) {
                found.suspects.push_back(move);
            }
            ++found.tested;
        }
    };
    within(board, end - third, try_errands);
    found.tested_all &= within(board, end, [&] {
        try_searches();
        try_errands();
        try_searches();
    });
    return found;
}

} // namespace rpgdb::analysis
