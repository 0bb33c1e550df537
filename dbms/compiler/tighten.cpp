#include "dbms/compiler/emitter.hpp"

namespace rpgdb::compiler {

using image::Instruction;
using image::Op;
using image::Symbol;

namespace {

std::optional<Op> opposite_jump(Op op) {
    switch (op) {
    case Op::jump_if: return Op::jump_unless;
    case Op::jump_unless: return Op::jump_if;
    case Op::jump_equal: return Op::jump_unequal;
    case Op::jump_unequal: return Op::jump_equal;
    case Op::jump_less: return Op::jump_not_less;
    case Op::jump_not_less: return Op::jump_less;
    default: return std::nullopt;
    }
}

/// One sweep over a routine. It is repeated until it changes nothing.
class Sweep {
public:
    explicit Sweep(image::Code& code) : lines_(code.lines), depths_(code.stack_depths()) {
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (const auto* label = std::get_if<Symbol>(&lines_[i])) {
                labels_[*label] = i;
            } else if (const image::Operand* target = at(i)->target(); target != nullptr && depths_[i] >= 0) {
                targets_.insert(target->symbol);
            }
        }
    }

    bool run() {
        std::vector<image::Code::Line> kept;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            const auto* label = std::get_if<Symbol>(&lines_[i]);
            if (depths_[i] < 0 || (label != nullptr && !targets_.contains(*label))) {
                continue;
            }
            if (label != nullptr) {
                kept.emplace_back(*label);
            } else if (const auto better = improved(i)) {
                kept.emplace_back(*better);
            }
        }
        changed_ = changed_ || kept.size() != lines_.size();
        lines_ = std::move(kept);
        return changed_;
    }

private:
    [[nodiscard]] const Instruction* at(std::size_t line) const {
        return line < lines_.size() ? std::get_if<Instruction>(&lines_[line]) : nullptr;
    }

    /// The first instruction that can run, from this line on.
    [[nodiscard]] std::size_t next_from(std::size_t line) const {
        while (line < lines_.size() && (at(line) == nullptr || depths_[line] < 0)) {
            ++line;
        }
        return line;
    }

    [[nodiscard]] std::size_t landing(const Instruction& jump) const {
        return next_from(labels_.at(jump.target()->symbol));
    }

    /// For an instruction that is no jump. It may take in the next one, and then moves `line` on.
    std::optional<Instruction> joined(std::size_t& line) {
        const Instruction& instruction = *at(line);
        const Instruction* next = at(line + 1);
        const bool tests = next != nullptr && (next->op == Op::jump_if || next->op == Op::jump_unless);
        if (instruction.op == Op::is_zero && tests) {
            ++line;
            return Instruction{next->op == Op::jump_if ? Op::jump_unless : Op::jump_if, next->operands};
        }
        if (instruction.op != Op::push_byte) {
            return instruction;
        }
        // A constant that is only pushed to be tested, as the result of EXISTS is.
        const bool jumps = next != nullptr && next->op == Op::jump;
        const std::size_t test = jumps ? landing(*next) : next_from(line + 1);
        if (at(test) == nullptr || (at(test)->op != Op::jump_if && at(test)->op != Op::jump_unless) || test < line) {
            return instruction;
        }
        const bool is_taken = (instruction.operands[0].offset != 0) == (at(test)->op == Op::jump_if);
        const Symbol* after = test + 1 < lines_.size() ? std::get_if<Symbol>(&lines_[test + 1]) : nullptr;
        if (!is_taken && after == nullptr) {
            return instruction;
        }
        const Symbol goal = is_taken ? at(test)->target()->symbol : *after;
        targets_.insert(goal);
        changed_ = true;
        line += jumps ? 1 : 0;
        return Instruction{Op::jump, {goal}};
    }

    /// What stands for the instruction, if anything. It may take in the next one, and then moves `line` on.
    std::optional<Instruction> improved(std::size_t& line) {
        Instruction instruction = *at(line);
        if (instruction.target() == nullptr) {
            return joined(line);
        }
        const std::size_t lands = landing(instruction);
        const Instruction& there = *at(lands);
        const Instruction* next = at(line + 1);
        if (instruction.op == Op::jump && lands == next_from(line + 1)) {
            return std::nullopt;
        }
        if (const auto opposite = opposite_jump(instruction.op);
            opposite && next != nullptr && next->op == Op::jump && lands == next_from(line + 2)) {
            ++line;
            return Instruction{*opposite, next->operands};
        }
        if (instruction.op == Op::jump && there.op == Op::leave) {
            changed_ = true;
            return there;
        }
        // Forward only, so that this ends.
        if (there.op == Op::jump && landing(there) > lands) {
            changed_ = true;
            *instruction.target() = *there.target();
        }
        return instruction;
    }

    std::vector<image::Code::Line>& lines_;
    std::vector<int> depths_;
    std::map<Symbol, std::size_t> labels_;
    std::set<Symbol> targets_;
    bool changed_ = false;
};

} // namespace

void tighten(image::Code& code) {
    while (Sweep(code).run()) {
    }
}

} // namespace rpgdb::compiler
