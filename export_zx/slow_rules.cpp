#include "export_zx/slow_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::zx {

using image::Op;

namespace {

constexpr double t_states_a_second = 3.5e6;
constexpr double never = 1e30;

/// In T-states, roughly, as the interpreter takes them.
double time_of(Op op) {
    switch (op) {
    case Op::far_byte:
    case Op::far_word:
    case Op::cell_offset:
    case Op::multiply: return 300;
    case Op::cell_bits:
    case Op::cell_terrain:
    case Op::next_in_cell:
    case Op::next_in_zone:
    case Op::divide:
    case Op::remainder: return 700;
    case Op::roll:
    case Op::toward: return 1500;
    default: return 110;
    }
}

/// The least time of each block, with its calls, and with the further turns of the scan that it ends.
class Stopwatch {
public:
    explicit Stopwatch(const Blocks& blocks) : blocks_(blocks.all), times_(blocks_.size(), -1) {}

    /// The turns of the scan that a block ends, or 0.
    [[nodiscard]] int turns(std::size_t index) const {
        const auto& code = blocks_[index].code;
        if (code.empty() || code.back().op != Op::next_row) {
            return 0;
        }
        const auto [variable, last, top] = code.back().operands;
        const auto& before = blocks_[std::max(top, 1) - 1].code;
        const bool starts_at_constant = before.size() >= 2 && before.back().op == Op::store_word &&
                                        before.back().operands[0] == variable &&
                                        (before.end()[-2].op == Op::push_byte || before.end()[-2].op == Op::push_word);
        // A loop whose end is computed has the greatest number there, and another way out.
        return starts_at_constant && last != 32767 ? last - before.end()[-2].operands[0] + 1 : 0;
    }

    double time(std::size_t index) {
        if (times_[index] < 0) {
            double own = 0;
            for (const image::Decoded& instruction : blocks_[index].code) {
                own += time_of(instruction.op);
                own += instruction.op == Op::call ? quickest(instruction.operands[0], blocks_.size()) : 0;
            }
            if (const int count = turns(index); count > 1) {
                const double turn = quickest(blocks_[index].code.back().operands[2], index);
                own += turn < never ? (count - 1) * (turn + own) : 0;
            }
            times_[index] = own;
        }
        return times_[index];
    }

private:
    /// By forward jumps from one block to the start of another; if that is past the last, to a `leave`.
    double quickest(std::size_t from, std::size_t to) {
        std::map<std::size_t, double> reached{{from, 0}};
        double best = never;
        for (auto at = reached.begin(); at != reached.end() && at->first <= to; ++at) {
            if (at->first == to) {
                return at->second;
            }
            const Block& block = blocks_[at->first];
            const double after = at->second + time(at->first);
            best = to == blocks_.size() && !block.then ? std::min(best, after) : best;
            for (const auto next : {block.then, block.code.empty() ? std::nullopt : jump_target(block.code.back())}) {
                if (next && *next > at->first) {
                    double& known = reached.try_emplace(*next, after).first->second;
                    known = std::min(known, after);
                }
            }
        }
        return to == blocks_.size() && best == never ? 0 : best;
    }

    const std::vector<Block>& blocks_;
    std::vector<double> times_;
};

} // namespace

std::vector<std::string> slow_rule_warnings(const Blocks& blocks) {
    Stopwatch stopwatch(blocks);
    std::map<std::string, std::pair<double, int>> slowest;
    for (std::size_t index = 0; index < blocks.all.size(); ++index) {
        if (const int turns = stopwatch.turns(index); turns > 1 && stopwatch.time(index) > t_states_a_second / 5) {
            auto& known = slowest[blocks.all[index].owner];
            known = std::max(known, {stopwatch.time(index), turns});
        }
    }
    std::vector<std::string> warnings;
    warnings.reserve(slowest.size());
    for (const auto& [owner, scan] : slowest) {
        warnings.push_back(fmt::format("warning: {} goes through {} rows, which takes a Spectrum about {:.1f} s; "
                                       "reach them by key, or encounters by `cell =` or `zone =`",
                                       owner, scan.second, scan.first / t_states_a_second));
    }
    return warnings;
}

} // namespace rpgdb::zx
