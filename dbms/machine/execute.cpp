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

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic" // the addresses of labels

[[gnu::flatten]] int Machine::execute() {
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
    // These say whether the next step is the one that follows.
    const auto give = [&](int value) {
        store_word(ram + step++->to, value);
        return true;
    };
    const auto jump_on = [&](bool taken) {
        if (taken) {
            step = steps + step->to;
        } else {
            ++step;
        }
        return !taken;
    };
    const auto run_move = [&] { return give(x()); };
    const auto run_get_byte = [&] { return give(byte_at(step->base, row())); };
    const auto run_get_word = [&] { return give(word_at(step->base, row())); };
    const auto run_add = [&] { return give(x() + y()); };
    const auto run_roll = [&] { return give(roll_dice(ram, x(), y())); };
    const auto run_set_byte = [&] {
        *writable(row()) = static_cast<std::uint8_t>(y());
        return jump_on(false);
    };
    const auto run_set_word = [&] {
        store_word(writable(2 * row()), y());
        return jump_on(false);
    };
    const auto run_jump_equal = [&] { return jump_on(x() == y()); };
    const auto run_test = [&] { return jump_on(step->within.holds(x())); };
    const auto run_test_byte = [&] { return jump_on(step->within.holds(byte_at(step->base, row()))); };
    const auto run_test_word = [&] { return jump_on(step->within.holds(word_at(step->base, row()))); };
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

    // In the order of Does. Each handler ends with a jump of its own, which a processor predicts far better than a
    // switch.
    static const std::array handlers{
        &&move,          &&get_byte,  &&get_word,  &&get_bit,   &&set_byte,    &&set_word,     &&set_bit,
        &&add,           &&subtract,  &&multiply,  &&divide,    &&remainder,   &&minimum,      &&maximum,
        &&equal,         &&less,      &&roll,      &&jump,      &&jump_equal,  &&jump_unequal, &&jump_less,
        &&jump_not_less, &&test,      &&test_byte, &&test_word, &&test_bit,    &&next_row,     &&scan_bytes,
        &&scan_words,    &&scan_bits, &&call,      &&leave,     &&check_range, &&other,
#define PAIR(first, second) &&first##_then_##second,
#include "dbms/machine/pairs.def"
#undef PAIR
    };

    for (;; ++count) {
        goto* handlers[static_cast<std::size_t>(step->does)];
    move:
        run_move();
        continue;
    get_byte:
        run_get_byte();
        continue;
    get_word:
        run_get_word();
        continue;
    get_bit:
        give(bit_at(step->base, row()));
        continue;
    set_byte:
        run_set_byte();
        continue;
    set_word:
        run_set_word();
        continue;
    set_bit : {
        std::uint8_t& bits = *writable(row() / 8);
        bits = static_cast<std::uint8_t>((bits & ~(1 << row() % 8)) | (y() & 1) << row() % 8);
        ++step;
        continue;
    }

    add:
        run_add();
        continue;
    subtract:
        give(x() - y());
        continue;
    multiply:
        give(x() * y());
        continue;
    divide:
        give(x() / checked_divisor(y()));
        continue;
    remainder:
        give(x() % checked_divisor(y()));
        continue;
    minimum:
        give(std::min(x(), y()));
        continue;
    maximum:
        give(std::max(x(), y()));
        continue;
    equal:
        give(x() == y() ? 1 : 0);
        continue;
    less:
        give(x() < y() ? 1 : 0);
        continue;
    roll:
        run_roll();
        continue;

    jump:
        jump_on(true);
        continue;
    jump_equal:
        run_jump_equal();
        continue;
    jump_unequal:
        jump_on(x() != y());
        continue;
    jump_less:
        jump_on(x() < y());
        continue;
    jump_not_less:
        jump_on(x() >= y());
        continue;
    test:
        run_test();
        continue;
    test_byte:
        run_test_byte();
        continue;
    test_word:
        run_test_word();
        continue;
    test_bit:
        jump_on(step->within.holds(bit_at(step->base, row())));
        continue;
    next_row:
        if (x() == step->base) {
            ++step;
        } else {
            store_word(ram + step->x, x() + 1);
            jump_on(true);
        }
        continue;
    scan_bytes:
        scan(byte_at);
        continue;
    scan_words:
        scan(word_at);
        continue;
    scan_bits:
        scan(bit_at);
        continue;
    call:
        calls_[call_depth_++] = static_cast<int>(step - steps) + 1;
        jump_on(true);
        continue;
    leave:
        step = steps + calls_[--call_depth_];
        continue;
    check_range:
        if (!step->within.holds(x())) {
            steps_run_ += count;
            return step->base;
        }
        ++step;
        continue;
#define PAIR(first, second)                                                                                            \
    first##_then_##second : if (run_##first()) {                                                                       \
        ++count;                                                                                                       \
        goto second;                                                                                                   \
    }                                                                                                                  \
    continue;
#include "dbms/machine/pairs.def"
#undef PAIR
    other:
        next_step_ = static_cast<int>(step - steps) + 1;
        if (const int outcome = serve(*step); outcome != goes_on) {
            steps_run_ += count + 1;
            return outcome;
        }
        step = steps + next_step_;
    }
}

#pragma GCC diagnostic pop

} // namespace rpgdb::machine
