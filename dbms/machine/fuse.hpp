// Makes finished steps quicker, by joining those that run one after another.
#pragma once

#include "dbms/machine/step.hpp"

#include <vector>

namespace rpgdb::machine {

/// For the kinds that come as byte, word and bit.
[[nodiscard]] Does of_same_width(Does kind, Does first, Does first_of_others);

/// Every step keeps its place, so jumps still hold.
void fuse(std::vector<Step>& steps);

} // namespace rpgdb::machine
