// What the C++ machine runs in place of bytecode. A step names the words that it reads and writes by their place in
// the machine's memory, so most pushes and stores vanish, and a test of a column is one step with its jump.
//
// That memory is the Z80's 64K, then the stack, the constants that steps name, and a copy of the pages. Nothing
// recurses, so each value on the stack has a fixed place too.
#pragma once

#include "dbms/image/opcode.hpp"

#include <bit>
#include <cstring>

namespace rpgdb::machine {

static_assert(std::endian::native == std::endian::little, "words are read as the Z80 keeps them");

[[nodiscard]] inline std::int16_t load_word(const std::uint8_t* at) {
    std::int16_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
}

inline void store_word(std::uint8_t* at, int value) {
    const auto word = static_cast<std::int16_t>(value);
    std::memcpy(at, &word, sizeof word);
}

inline constexpr int stack_address = 0x10002;
inline constexpr int constants_address = stack_address + 2 * 256;

/// Below, `to`, `x` and `y` stand for the words at those places, and an element is row x of the column at `base`.
enum class Does : std::uint8_t {
    move,
    /// to = the element
    get_byte,
    get_word,
    get_bit,
    /// the element = y
    set_byte,
    set_word,
    set_bit,
    /// to = x, y
    add,
    subtract,
    multiply,
    divide,
    remainder,
    minimum,
    maximum,
    equal,
    less,
    roll,
    /// In these, `to` is a step.
    jump,
    jump_equal,
    jump_unequal,
    jump_less,
    jump_not_less,
    /// Jump if x, or the element, is `within`.
    test,
    test_byte,
    test_word,
    test_bit,
    /// Unless x is `base`, add 1 to it and jump.
    next_row,
    /// The same, where the loop opens with a test of the column at `y`: it passes over the rows that are `within`.
    scan_bytes,
    scan_words,
    scan_bits,
    call,
    leave,
    /// A fault with the text `base` unless x is `within`.
    check_range,
    /// `op` with the operands `base` and `y`. The places of what it pops are at Program::arguments()[x]; `to` is where
    /// it pushes or jumps to.
    other,
#define PAIR(first, second) first##_then_##second,
#include "dbms/machine/pairs.def"
#undef PAIR
};

/// The words from `low` up, round the 16 bits: so `x <> 3` is one such stretch as well as `x < 3`.
struct Stretch {
    std::uint16_t low = 0;
    std::uint16_t more = 0;

    [[nodiscard]] bool holds(int word) const { return static_cast<std::uint16_t>(word - low) <= more; }
};

struct Step {
    Does does{};
    image::Op op{};
    int to = 0;
    int x = 0;
    int y = 0;
    int base = 0;
    Stretch within;
};

} // namespace rpgdb::machine
