#include "dbms/image/dice.hpp"

#include <random>

namespace rpgdb::image {

std::uint32_t generator_for(std::uint64_t seed) {
    // The standard fixes every output of this engine, so a seed means the same game everywhere.
    std::mt19937_64 mixer(seed);
    return static_cast<std::uint32_t>(mixer() % 0xFFFFFFFFU) + 1;
}

} // namespace rpgdb::image
