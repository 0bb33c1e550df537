#include "dbms/analysis/shorten.hpp"

#include <algorithm>

namespace rpgdb::analysis {
namespace {

struct Played {
    Named named;
    /// Where the party stood, and its way.
    std::pair<Square, int> stance{Square::none, 0};

    [[nodiscard]] bool is_command() const { return named.input.kind == machine::Input::Kind::command; }
};

/// Stops at an input that the game does not take, and at a fault.
void play_again(Board& board, std::span<const Played> script, Inputs& given) {
    for (const Played& played : script) {
        if (!board.give_named(played.named, given) || board.machine().has_faulted()) {
            return;
        }
    }
}

std::vector<Played> with_names(Board& board, const machine::Snapshot& start, const Inputs& inputs) {
    std::vector<Played> script;
    Inputs unused;
    board.restore(start);
    for (const machine::Input& input : inputs) {
        script.push_back({board.named(input), {board.here(), board.facing()}});
        board.give(input, unused);
    }
    return script;
}

/// A try runs only the errands that have been kept, from a state of the line itself, and so costs what the short line
/// does. The stretch that it leaves out doubles while that goes well, and halves when it does not.
class Pruner {
public:
    Pruner(Board& board, Courier& courier, const Itinerary& itinerary, Inputs& line)
        : board_(board), courier_(courier), itinerary_(itinerary), original_(line), line_(line),
          left_(itinerary.errands.size()) {}

    /// Gives the errands that were kept, and those that it had no time to judge.
    Errands run() {
        board_.works_through([&] { prune(); });
        while (left_ > 0) {
            keep_one();
        }
        return std::move(kept_);
    }

private:
    void keep_one() { kept_.insert(kept_.begin(), &itinerary_.errands[--left_]); }

    /// Says whether the game is won without so many more errands, which are then left out.
    bool wins_without(std::size_t count, int more_failures = 0) {
        const Waymark& waymark = itinerary_.waymarks.at(left_ - count);
        Inputs tried(original_.begin(), original_.begin() + static_cast<std::ptrdiff_t>(waymark.inputs));
        board_.restore(waymark.snapshot);
        // An errand that was needed may be so no longer, such as to hire a hero who had been sent away.
        auto done = courier_.run(kept_, waymark.full_strength, 1 + more_failures, tried);
        if (!done) {
            return false;
        }
        kept_ = std::move(*done);
        left_ -= count;
        if (tried.size() < line_.size()) {
            line_ = std::move(tried);
        }
        return true;
    }

    /// What failed may have been only bad luck, or the fault of that one state: a hero sent away, or gold wasted.
    bool wins_from_further_back(std::size_t farthest) {
        for (std::size_t count = 2; count <= std::min(left_, farthest); count *= 2) {
            if (wins_without(count)) {
                return true;
            }
        }
        return false;
    }

    /// What is kept may need gold, say, which the line spent as soon as it had any. So this keeps a whole stretch, but
    /// for its outlays; the next pass sees how much of that is needed.
    bool wins_by_thrift() {
        const Errands kept = kept_;
        for (std::size_t count = 8; count <= std::min<std::size_t>(left_, 128); count *= 2) {
            kept_.clear();
            for (const Errand& errand : std::span(itinerary_.errands).subspan(left_ - count, count)) {
                kept_.insert(kept_.end(), errand.is_outlay ? 0 : 1, &errand);
            }
            const auto optional = static_cast<int>(kept_.size());
            kept_.insert(kept_.end(), kept.begin(), kept.end());
            if (wins_without(count, optional / 2)) {
                return true;
            }
        }
        kept_ = kept;
        return false;
    }

    /// It ends where keeping errands no longer helps, as when the party has become too weak for the last fight.
    void prune() {
        constexpr int most_in_doubt = 2;
        int in_doubt = 0;
        bool is_closing_in = false;
        for (std::size_t stretch = 1; left_ > 0 && in_doubt < most_in_doubt;) {
            stretch = std::min(stretch, left_);
            if (wins_without(stretch)) {
                stretch = is_closing_in ? std::max<std::size_t>(stretch / 2, 1) : stretch * 2;
                is_closing_in = is_closing_in && stretch > 1;
                in_doubt = 0;
            } else if (is_closing_in = stretch > 1; is_closing_in) {
                stretch /= 2;
            } else if (wins_from_further_back(4)) {
                in_doubt = 0;
            } else {
                keep_one();
                in_doubt = wins_without(0) || wins_from_further_back(64) || wins_by_thrift() ? 0 : in_doubt + 1;
            }
        }
    }

    Board& board_;
    Courier& courier_;
    const Itinerary& itinerary_;
    const Inputs original_;
    Inputs& line_;
    /// The errands before these have not been judged.
    std::size_t left_;
    Errands kept_;
};

/// Leaves out single commands, and stretches that end where they began.
void drop_commands(Board& board, const machine::Snapshot& start, Inputs& line) {
    constexpr std::size_t longest_stretch = 400;
    constexpr std::size_t stride = 32;
    // From the end, where a try costs least. What comes before a cut is as it was.
    std::vector<Played> script = with_names(board, start, line);
    std::vector<machine::Snapshot> snapshots;
    Inputs tried;
    board.restore(start);
    for (std::size_t at = 0; at < script.size(); at += stride) {
        snapshots.push_back(board.machine().snapshot());
        play_again(board, std::span(script).subspan(at, std::min(stride, script.size() - at)), tried);
    }
    for (std::size_t from = script.size(); from-- > 0;) {
        if (!script[from].is_command()) {
            continue;
        }
        board.restore(snapshots[from / stride]);
        play_again(board, std::span(script).subspan(from / stride * stride, from % stride), tried);
        const machine::Snapshot before = board.machine().snapshot();
        const auto next = std::find_if(script.begin() + static_cast<std::ptrdiff_t>(from) + 1, script.end(),
                                       std::mem_fn(&Played::is_command));
        for (std::size_t to = std::min(script.size() - 1, from + longest_stretch); to > from; --to) {
            if (!script[to].is_command() ||
                (script[to].stance != script[from].stance && &script[to] != std::to_address(next))) {
                continue;
            }
            board.restore(before);
            tried.clear();
            play_again(board, std::span(script).subspan(to), tried);
            if (board.is_won()) {
                const std::vector<Played> rest = with_names(board, before, tried);
                line.resize(from);
                line.insert(line.end(), tried.begin(), tried.end());
                script.resize(from);
                script.insert(script.end(), rest.begin(), rest.end());
                break;
            }
        }
    }
}

} // namespace

Errands shorten(Board& board, Courier& courier, const machine::Snapshot& start, const Itinerary& itinerary,
                std::uint64_t work, Inputs& line) {
    const std::uint64_t end = board.work() + work;
    board.limit = end - work / 10;
    std::size_t longer = line.size();
    Errands needed = Pruner(board, courier, itinerary, line).run();
    // A shorter line has other errands, and other luck.
    board.works_through([&] {
        while (line.size() < longer - longer / 40) {
            longer = line.size();
            Pruner(board, courier, courier.read(start, line), line).run();
        }
    });
    board.limit = std::min(end, board.work() + work / 10);
    board.works_through([&] { drop_commands(board, start, line); });
    return needed;
}

} // namespace rpgdb::analysis
