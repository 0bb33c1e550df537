// The interpreter's inner loop: one case for each kind of step.
#include "dbms/image/dice.hpp"
#include "dbms/machine/machine.hpp"

#include <algorithm>
#include <stdexcept>

namespace rpgdb::machine {

namespace {

int checked_divisor(int divisor) {
    if (divisor == 0) {
        throw std::logic_error("the bytecode divides by zero");
    }
    return divisor;
}

int roll_dice(std::uint8_t* ram, int count, int sides) {
    std::uint32_t generator = 0;
    std::memcpy(&generator, ram + image::generator_address, sizeof generator);
    int sum = 0;
    for (int die = 0; die < count; ++die) {
        sum += image::roll_die(generator, sides);
    }
    std::memcpy(ram + image::generator_address, &generator, sizeof generator);
    return sum;
}

} // namespace

int Machine::execute() {
    // The registers are locals, since a store to RAM might alias any member.
    const Step* const steps = program_->steps().data();
    const Step* step = steps + next_step_;
    std::uint8_t* const ram = ram_.data();
    std::uint64_t count = 0;

    const auto x = [&]() -> int { return load_word(ram + step->x); };
    const auto y = [&]() -> int { return load_word(ram + step->y); };
    const auto row = [&]() -> std::size_t { return static_cast<image::Row>(x()); };
    const auto byte_at = [&](int base, std::size_t at) -> int { return ram[base + at]; };
    const auto word_at = [&](int base, std::size_t at) -> int { return load_word(ram + base + 2 * at); };
    const auto bit_at = [&](int base, std::size_t at) -> int { return ram[base + at / 8] >> at % 8 & 1; };
    const auto writable = [&](std::size_t offset) { return ram + ((step->base + offset) & 0xFFFFU); };
    const auto give = [&](int value) { store_word(ram + step++->to, value); };
    const auto jump_on = [&](bool taken) {
        if (taken) {
            step = steps + step->to;
        } else {
            ++step;
        }
    };
    const auto scan = [&](auto element) {
        const Step& loop = *step;
        auto at = static_cast<image::Row>(x());
        bool is_found = false;
        while (!is_found && at != static_cast<image::Row>(loop.base)) {
            is_found = !loop.within.holds(element(loop.y, ++at));
        }
        store_word(ram + loop.x, at);
        const Step* test = steps + loop.to;
        step = !is_found ? step + 1 : test + 1 == step ? steps + test->to : test + 1;
    };

    for (;; ++count) {
        switch (step->does) {
        case Does::move: give(x()); break;
        case Does::get_byte: give(byte_at(step->base, row())); break;
        case Does::get_word: give(word_at(step->base, row())); break;
        case Does::get_bit: give(bit_at(step->base, row())); break;
        case Does::set_byte:
            *writable(row()) = static_cast<std::uint8_t>(y());
            ++step;
            break;
        case Does::set_word:
            store_word(writable(2 * row()), y());
            ++step;
            break;
        case Does::set_bit: {
            std::uint8_t& bits = *writable(row() / 8);
            bits = static_cast<std::uint8_t>((bits & ~(1 << row() % 8)) | (y() & 1) << row() % 8);
            ++step;
            break;
        }

        case Does::add: give(x() + y()); break;
        case Does::subtract: give(x() - y()); break;
        case Does::multiply: give(x() * y()); break;
        case Does::divide: give(x() / checked_divisor(y())); break;
        case Does::remainder: give(x() % checked_divisor(y())); break;
        case Does::minimum: give(std::min(x(), y())); break;
        case Does::maximum: give(std::max(x(), y())); break;
        case Does::equal: give(x() == y() ? 1 : 0); break;
        case Does::less: give(x() < y() ? 1 : 0); break;
        case Does::roll: give(roll_dice(ram, x(), y())); break;

        case Does::jump: jump_on(true); break;
        case Does::jump_equal: jump_on(x() == y()); break;
        case Does::jump_unequal: jump_on(x() != y()); break;
        case Does::jump_less: jump_on(x() < y()); break;
        case Does::jump_not_less: jump_on(x() >= y()); break;
        case Does::test: jump_on(step->within.holds(x())); break;
        case Does::test_byte: jump_on(step->within.holds(byte_at(step->base, row()))); break;
        case Does::test_word: jump_on(step->within.holds(word_at(step->base, row()))); break;
        case Does::test_bit: jump_on(step->within.holds(bit_at(step->base, row()))); break;
        case Does::next_row:
            if (x() == step->base) {
                ++step;
            } else {
                store_word(ram + step->x, x() + 1);
                jump_on(true);
            }
            break;
        case Does::scan_bytes: scan(byte_at); break;
        case Does::scan_words: scan(word_at); break;
        case Does::scan_bits: scan(bit_at); break;
        case Does::call:
            calls_[call_depth_++] = static_cast<int>(step - steps) + 1;
            jump_on(true);
            break;
        case Does::leave: step = steps + calls_[--call_depth_]; break;
        case Does::check_range:
            if (!step->within.holds(x())) {
                steps_run_ += count;
                return step->base;
            }
            ++step;
            break;
        case Does::other:
            next_step_ = static_cast<int>(step - steps) + 1;
            if (const int outcome = serve(*step); outcome != goes_on) {
                steps_run_ += count + 1;
                return outcome;
            }
            step = steps + next_step_;
            break;
        default: __builtin_unreachable();
        }
    }
}

} // namespace rpgdb::machine
