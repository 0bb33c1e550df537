// Real worlds, for tests and benchmarks of the Spectrum.
#pragma once

#include "dbms/image/image.hpp"

namespace rpgdb::test {

/// A sample world, after some RQL.
[[nodiscard]] image::Image image_of(const std::string& sample, const std::string& rql = "");

/// RQL that takes the enemies out of wilds.
inline constexpr const char* peaceful_wilds =
    "DELETE FROM wanderers; UPDATE encounters SET done = true WHERE kind = 'enemy'";

inline constexpr std::array winnable_samples{"manor", "park", "wilds"};

/// The script `win.script` of a sample world.
[[nodiscard]] std::string winning_script(const std::string& sample);

/// RQL that gives the empty world `scale` times 20 zones, 400 encounters, 6 monsters with art, and 20 KB of text.
[[nodiscard]] std::string large_world(int scale);

} // namespace rpgdb::test
