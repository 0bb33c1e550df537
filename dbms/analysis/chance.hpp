#pragma once

#include <cstdint>

namespace rpgdb::analysis {

/// The host's own dice (SplitMix64), for what a player would decide. A game's dice are in its state.
class Chance {
public:
    /// Streams of one seed are unrelated, and cost nothing to start.
    explicit Chance(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
        state_ = next() + stream * 0xD1B54A32D192ED03;
    }

    [[nodiscard]] std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27U) * 0x94D049BB133111EB;
        return bits ^ bits >> 31U;
    }

    [[nodiscard]] int between(int low, int high) {
        return low + static_cast<int>((next() >> 32U) * static_cast<std::uint64_t>(high - low + 1) >> 32U);
    }

    bool operator==(const Chance&) const = default;

private:
    std::uint64_t state_;
};

} // namespace rpgdb::analysis
