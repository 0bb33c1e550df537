#pragma once

#include <cstdint>

namespace rpgdb::image {

/// The generator's first state for a seed. Near seeds give unrelated games, and the state is never 0.
[[nodiscard]] std::uint32_t generator_for(std::uint64_t seed);

/// One die, 1 to `sides`. The shifts are those of a full-period xorshift that a Z80 does mostly by moving bytes.
[[nodiscard]] constexpr int roll_die(std::uint32_t& generator, int sides) {
    generator ^= generator << 8U;
    generator ^= generator >> 9U;
    generator ^= generator << 23U;
    const std::uint32_t fraction = (generator + (generator >> 16U)) & 0xFFFFU;
    return static_cast<int>((fraction * static_cast<std::uint32_t>(sides)) >> 16U) + 1;
}

} // namespace rpgdb::image
