#include "dbms/analysis/trim.hpp"

#include <algorithm>

namespace rpgdb::analysis {
namespace {

/// An input as a script would name it, since an option's place in its menu may change.
struct Named {
    machine::Input input;
    machine::Option option;
    /// Where the party stood, and its way; only for a command.
    std::pair<Square, int> stance{Square::none, 0};
};

/// Says whether the game took them all, or was won on the way.
bool play_named(Board& board, std::span<const Named> script, Inputs& given) {
    for (const Named& named : script) {
        machine::Input input = named.input;
        if (input.kind == machine::Input::Kind::pick) {
            const auto& menu = board.question().menu;
            const auto is_it = [&](const machine::Option& each) {
                return each.list == named.option.list && each.row == named.option.row;
            };
            input.value = static_cast<int>(std::find_if(menu.begin(), menu.end(), is_it) - menu.begin()) + 1;
        }
        if (!board.machine().accepts(input)) {
            return board.is_won();
        }
        board.give(input, given);
        if (board.machine().has_faulted()) {
            return false;
        }
    }
    return true;
}

std::vector<Named> with_names(Board& board, const machine::Snapshot& start, const Inputs& inputs) {
    std::vector<Named> script;
    Inputs unused;
    board.restore(start);
    for (const machine::Input& input : inputs) {
        script.push_back(
            {input,
             input.kind == machine::Input::Kind::pick ? board.question().menu.at(input.value - 1) : machine::Option{},
             {board.here(), board.facing()}});
        board.give(input, unused);
    }
    return script;
}

} // namespace

Inputs trimmed(Board& board, const machine::Snapshot& start, const Inputs& inputs) {
    constexpr std::size_t longest_stretch = 400;
    Inputs best = inputs;
    const auto is_command = [](const Named& named) { return named.input.kind == machine::Input::Kind::command; };
    try {
        // From the end, where a try costs least. What comes before a cut is as it was.
        std::vector<Named> script = with_names(board, start, best);
        std::vector<machine::Snapshot> waymarks;
        constexpr std::size_t stride = 32;
        Inputs tried;
        board.restore(start);
        for (std::size_t at = 0; at < script.size(); at += stride) {
            waymarks.push_back(board.machine().snapshot());
            play_named(board, std::span(script).subspan(at, std::min(stride, script.size() - at)), tried);
        }
        for (std::size_t from = script.size(); from-- > 0;) {
            if (!is_command(script[from])) {
                continue;
            }
            board.restore(waymarks[from / stride]);
            play_named(board, std::span(script).subspan(from / stride * stride, from % stride), tried);
            const machine::Snapshot before = board.machine().snapshot();
            const auto next =
                std::find_if(script.begin() + static_cast<std::ptrdiff_t>(from) + 1, script.end(), is_command);
            for (std::size_t to = std::min(script.size() - 1, from + longest_stretch); to > from; --to) {
                if (!is_command(script[to]) ||
                    (script[to].stance != script[from].stance && &script[to] != std::to_address(next))) {
                    continue;
                }
                board.restore(before);
                tried.clear();
                if (play_named(board, std::span(script).subspan(to), tried) && board.is_won()) {
                    const std::vector<Named> rest = with_names(board, before, tried);
                    best.resize(from);
                    best.insert(best.end(), tried.begin(), tried.end());
                    script.resize(from);
                    script.insert(script.end(), rest.begin(), rest.end());
                    break;
                }
            }
        }
    } catch (const OutOfBudget&) {
        return best;
    }
    return best;
}

} // namespace rpgdb::analysis
