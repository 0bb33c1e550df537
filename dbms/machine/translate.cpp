// Follows each routine with a stack of places in place of values. A push only notes where its value lies; a step is
// written when something is computed. At a jump or a label, every value is in its own place on the stack.
#include "dbms/machine/translate.hpp"

#include "dbms/image/assembler.hpp"
#include "dbms/image/disassembler.hpp"
#include "dbms/machine/fuse.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace rpgdb::machine {
namespace {

using image::Op;

constexpr int unreached = -1;

int values_popped(const image::Decoded& line) {
    return image::Instruction{line.op, {line.operands[0]}}.pops();
}

bool only_computes(const Step& step) {
    return step.does <= Does::get_bit || (step.does >= Does::add && step.does <= Does::less);
}

bool reads_element(const Step& step) {
    return step.does >= Does::get_byte && step.does <= Does::get_bit;
}

class Translator {
public:
    Translator(const image::Image& image, Audience most) : image_(image), most_(most) {}

    Translation finish() {
        decode_all();
        measure_depths();
        std::vector<int> first_steps;
        first_steps.reserve(lines_.size());
        for (const Line& line : lines_) {
            if (line.is_label) {
                settle();
                first_slot_ = first_slots_[line.routine];
                for (stack_.clear(); std::ssize(stack_) < line.depth;) {
                    stack_.push_back(next_slot());
                }
                block_ = out_.steps.size();
            }
            first_steps.push_back(static_cast<int>(out_.steps.size()));
            if (line.depth != unreached) {
                translate_line(line);
                out_.stack_size = std::max<std::size_t>(out_.stack_size, next_slot() + 2 - stack_address);
            }
        }
        if (stack_address + out_.stack_size > constants_address) {
            throw std::invalid_argument("the bytecode needs too deep a stack");
        }
        for (const std::size_t jump : jumps_) {
            out_.steps[jump].to = first_steps[out_.steps[jump].to];
        }
        for (auto& [address, line] : out_.entries) {
            line = first_steps[line];
        }
        out_.steps.push_back({Does::other, Op::finish});
        fill_memory();
        fuse(out_.steps);
        return std::move(out_);
    }

private:
    struct Line : image::Decoded {
        std::size_t routine = 0;
        /// The line that it jumps to or calls.
        int target = 0;
        int depth = unreached;
        bool is_label = false;
    };

    void decode_all() {
        std::unordered_map<image::FarAddress, int> numbers;
        for (std::size_t routine = 0; routine < image_.routines.size(); ++routine) {
            out_.entries[image_.routines[routine].start] = static_cast<int>(lines_.size());
            for (const image::Decoded& instruction : image::decode(image_, image_.routines[routine])) {
                numbers[instruction.address] = static_cast<int>(lines_.size());
                lines_.push_back({instruction, routine});
            }
        }
        for (const image::FarAddress address : {image_.start, image_.resume, image_.aside}) {
            if (numbers.contains(address)) {
                out_.entries[address] = numbers[address];
            }
        }
        for (Line& line : lines_) {
            if (const int* target = code_operand(line)) {
                line.target = numbers.at(static_cast<image::FarAddress>(*target));
                lines_[line.target].is_label = true;
            }
        }
    }

    /// A routine's values lie above those that any of its callers holds.
    void measure_depths() {
        std::vector<std::pair<int, int>> waiting;
        for (const auto& [address, line] : out_.entries) {
            lines_[line].is_label = true;
            waiting.emplace_back(line, 0);
        }
        while (!waiting.empty()) {
            const auto [number, depth] = waiting.back();
            waiting.pop_back();
            if (Line& line = lines_.at(number); line.depth == unreached) {
                line.depth = depth;
                const int after = depth - values_popped(line) + info(line.op).pushes;
                if (jump_target(line)) {
                    waiting.emplace_back(line.target, after);
                }
                if (image::falls_through(line.op)) {
                    waiting.emplace_back(number + 1, after);
                }
            }
        }
        first_slots_.assign(image_.routines.size(), stack_address);
        for (bool grew = true; std::exchange(grew, false);) {
            for (const Line& line : lines_) {
                const int above = std::min(first_slots_[line.routine] + 2 * line.depth, constants_address);
                if (is_call(line.op) && first_slots_[lines_[line.target].routine] < above) {
                    first_slots_[lines_[line.target].routine] = above;
                    grew = true;
                }
            }
        }
    }

    [[nodiscard]] int slot(std::size_t depth) const { return first_slot_ + 2 * static_cast<int>(depth); }
    [[nodiscard]] int next_slot() const { return slot(stack_.size()); }
    [[nodiscard]] static bool is_constant(int place) { return place >= constants_address; }
    [[nodiscard]] int constant_at(int place) const { return constants_[(place - constants_address) / 2]; }

    int constant(int value) {
        const auto word = static_cast<std::int16_t>(value);
        const auto [entry, is_new] = constant_places_.try_emplace(word, constants_address + 2 * std::ssize(constants_));
        if (is_new) {
            constants_.push_back(word);
        }
        return entry->second;
    }

    int pop() {
        const int place = stack_.at(stack_.size() - 1);
        stack_.pop_back();
        return place;
    }

    /// Moves values to their own places: all of them, or those in RAM, which is about to change.
    void settle(int below = INT32_MAX) {
        for (std::size_t depth = 0; depth < stack_.size(); ++depth) {
            if (stack_[depth] != slot(depth) && stack_[depth] < below) {
                out_.steps.push_back({.does = Does::move, .to = slot(depth), .x = stack_[depth]});
                stack_[depth] = slot(depth);
            }
        }
    }

    /// The last step, if it computes the value at `place`, which has been popped and which nothing else needs.
    Step* maker_of(int place) {
        Step* last = out_.steps.size() > block_ ? &out_.steps.back() : nullptr;
        const bool makes_one = last != nullptr && (only_computes(*last) || last->does == Does::roll);
        return makes_one && last->to == place && place >= next_slot() && !is_constant(place) ? last : nullptr;
    }

    void discard(int place) {
        if (const Step* maker = maker_of(place); maker != nullptr && only_computes(*maker)) {
            const Step needless = *maker;
            out_.steps.pop_back();
            discard(needless.y);
            discard(needless.x);
        }
    }

    void compute(Does does, int x, int y, int base = 0) {
        out_.steps.push_back({.does = does, .to = next_slot(), .x = x, .y = y, .base = base});
        stack_.push_back(next_slot());
    }

    void combine(Does does) {
        const int y = pop();
        compute(does, pop(), y);
    }

    void read_pages(Does does, int address) { compute(does, pop(), 0, far_mark + address); }

    void store_element(Does does, int base, int row) {
        const int value = pop();
        settle(stack_address);
        out_.steps.push_back({.does = does, .x = row, .y = value, .base = base});
    }

    void store_at(int address) {
        const int value = pop();
        settle(stack_address);
        if (Step* maker = maker_of(value)) {
            maker->to = address;
        } else {
            out_.steps.push_back({.does = Does::move, .to = address, .x = value});
        }
    }

    void jump(Step step, const Line& line) {
        settle();
        step.to = line.target;
        jumps_.push_back(out_.steps.size());
        out_.steps.push_back(step);
        block_ = out_.steps.size();
    }

    /// Jumps if low <= x <= high, or unless that is so.
    void test(int x, int low, int high, bool unless, const Line& line) {
        const int count = unless ? 0x10000 - (high - low + 1) : high - low + 1;
        Step step{.does = Does::test, .x = x};
        step.within = {static_cast<std::uint16_t>(unless ? high + 1 : low), static_cast<std::uint16_t>(count - 1)};
        settle();
        if (const Step* maker = maker_of(x); count > 0 && maker != nullptr && reads_element(*maker)) {
            step = {of_same_width(maker->does, Does::get_byte, Does::test_byte),
                    {},
                    0,
                    maker->x,
                    0,
                    maker->base,
                    step.within};
            out_.steps.pop_back();
        }
        if (count > 0) {
            jump(step, line);
        }
    }

    void compare(Does does, const Line& line) {
        const int y = pop();
        const int x = pop();
        const bool unless = does == Does::jump_unequal || does == Does::jump_not_less;
        if (!is_constant(x) && !is_constant(y)) {
            jump({.does = does, .x = x, .y = y}, line);
        } else if (const int known = constant_at(is_constant(y) ? y : x); does <= Does::jump_unequal) {
            test(is_constant(y) ? x : y, known, known, unless, line);
        } else if (is_constant(y)) {
            test(x, INT16_MIN, known - 1, unless, line);
        } else {
            test(y, known + 1, INT16_MAX, unless, line);
        }
    }

    void swap_top() {
        const std::size_t top = stack_.size() - 1;
        if (std::ranges::any_of(stack_, [](int place) { return place >= stack_address && !is_constant(place); })) {
            settle();
            for (const auto& [to, from] : {std::pair{top + 1, top}, {top, top - 1}, {top - 1, top + 1}}) {
                out_.steps.push_back({.does = Does::move, .to = slot(to), .x = slot(from)});
            }
            block_ = out_.steps.size();
        } else {
            std::swap(stack_[top], stack_.at(top - 1));
        }
    }

    void drop_values(int count) {
        while (count-- > 0) {
            discard(pop());
        }
    }

    void translate_other(Line line) {
        if (most_ == Audience::none && line.op == Op::offer && !is_typed_) {
            drop_values(1 + std::exchange(line.operands[0], 0));
            stack_.push_back(constant(0));
        }
        const auto first = stack_.end() - values_popped(line);
        const Step step{
            Does::other,      line.op,         slot(first - stack_.begin()), static_cast<int>(out_.arguments.size()),
            line.operands[1], line.operands[0]};
        out_.arguments.insert(out_.arguments.end(), first, stack_.end());
        stack_.erase(first, stack_.end());
        if (code_operand(line) != nullptr) {
            jump(step, line);
            return;
        }
        if (line.op == Op::cell_write || line.op == Op::ask_number) {
            settle(stack_address);
        }
        out_.steps.push_back(step);
        for (int pushed = 0; pushed < info(line.op).pushes; ++pushed) {
            stack_.push_back(next_slot());
        }
    }

    void translate_line(const Line& line) {
        const auto [first, second, third] = line.operands;
        if ((line.op == Op::say && most_ == Audience::none) ||
            ((line.op == Op::beep || line.op == Op::draw_frame) && most_ != Audience::viewer)) {
            drop_values(values_popped(line));
            return;
        }
        switch (line.op) {
        case Op::push_byte:
        case Op::push_word: stack_.push_back(constant(first)); break;
        case Op::dup: stack_.push_back(int{stack_.at(stack_.size() - 1)}); break;
        case Op::drop: drop_values(1); break;
        case Op::swap: swap_top(); break;

        case Op::load_byte: compute(Does::get_byte, constant(0), 0, first); break;
        case Op::load_word: stack_.push_back(first); break;
        case Op::store_byte: store_element(Does::set_byte, first, constant(0)); break;
        case Op::store_word: store_at(first); break;
        case Op::get_byte: compute(Does::get_byte, pop(), 0, first); break;
        case Op::get_word: compute(Does::get_word, pop(), 0, first); break;
        case Op::get_bit: compute(Does::get_bit, pop(), 0, first); break;
        case Op::set_byte: store_element(Does::set_byte, first, pop()); break;
        case Op::set_word: store_element(Does::set_word, first, pop()); break;
        case Op::set_bit: store_element(Does::set_bit, first, pop()); break;
        case Op::field_byte: compute(Does::get_byte, first, 0, second); break;
        case Op::field_word: compute(Does::get_word, first, 0, second); break;
        case Op::far_byte: read_pages(Does::get_byte, first); break;
        case Op::far_word: read_pages(Does::get_word, first); break;

        case Op::add: combine(Does::add); break;
        case Op::add_small: compute(Does::add, pop(), constant(first)); break;
        case Op::subtract: combine(Does::subtract); break;
        case Op::multiply: combine(Does::multiply); break;
        case Op::divide: combine(Does::divide); break;
        case Op::remainder: combine(Does::remainder); break;
        case Op::negate: compute(Does::subtract, constant(0), pop()); break;
        case Op::minimum: combine(Does::minimum); break;
        case Op::maximum: combine(Does::maximum); break;
        case Op::equal: combine(Does::equal); break;
        case Op::less: combine(Does::less); break;
        case Op::is_zero: compute(Does::equal, pop(), constant(0)); break;
        case Op::roll:
            settle(image::generator_address + 4);
            combine(Does::roll);
            break;

        case Op::jump: jump({Does::jump}, line); break;
        case Op::jump_if:
        case Op::jump_unless: test(pop(), 0, 0, line.op == Op::jump_if, line); break;
        case Op::jump_equal: compare(Does::jump_equal, line); break;
        case Op::jump_unequal: compare(Does::jump_unequal, line); break;
        case Op::jump_less: compare(Does::jump_less, line); break;
        case Op::jump_not_less: compare(Does::jump_not_less, line); break;
        case Op::next_row: jump({.does = Does::next_row, .x = first, .base = second}, line); break;
        case Op::call: jump({Does::call}, line); break;
        case Op::leave: out_.steps.push_back({Does::leave}); break;
        case Op::check_range:
            out_.steps.push_back(first > second ? Step{.does = Does::other, .op = Op::fault, .base = third}
                                                : Step{.does = Does::check_range, .x = stack_.back(), .base = third});
            out_.steps.back().within = {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(second - first)};
            break;
        case Op::menu_begin:
        case Op::typed_begin: is_typed_ = line.op == Op::typed_begin; [[fallthrough]];
        default: translate_other(line);
        }
        if (!image::falls_through(line.op)) {
            stack_.clear();
        }
    }

    void fill_memory() {
        image::Bytes& memory = out_.memory;
        memory.resize(image::ram_base);
        memory.insert(memory.end(), image_.ram.begin(), image_.ram.end());
        if (memory.size() + image_.scratch_size > 0x10000) {
            throw std::invalid_argument("the image does not fit the machine's memory");
        }
        memory.resize(constants_address);
        for (const std::int16_t word : constants_) {
            memory.insert(memory.end(), {static_cast<std::uint8_t>(word), static_cast<std::uint8_t>(word >> 8)});
        }
        for (Step& step : out_.steps) {
            const bool has_column =
                reads_element(step) || (step.does >= Does::test_byte && step.does <= Does::test_bit);
            step.base += has_column && step.base >= far_mark ? static_cast<int>(memory.size()) - far_mark : 0;
        }
        memory.insert(memory.end(), image_.pages.begin(), image_.pages.end());
        // Any row of any column can be read, so a damaged save cannot lead out of the memory.
        memory.resize(memory.size() + 0x20000);
    }

    /// Added to an address in the pages, until it is known where they lie.
    static constexpr int far_mark = 0x1000000;

    const image::Image& image_;
    Audience most_;
    std::vector<Line> lines_;
    std::vector<int> first_slots_;
    Translation out_;
    std::vector<std::int16_t> constants_;
    std::unordered_map<std::int16_t, int> constant_places_;
    /// The steps whose `to` is still a line.
    std::vector<std::size_t> jumps_;

    std::vector<int> stack_;
    int first_slot_ = stack_address;
    /// The first step that may still be rewritten.
    std::size_t block_ = 0;
    bool is_typed_ = false;
};

} // namespace

Translation translate(const image::Image& image, Audience most) {
    return Translator(image, most).finish();
}

} // namespace rpgdb::machine
