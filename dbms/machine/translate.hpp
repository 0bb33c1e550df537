#pragma once

#include "dbms/image/image.hpp"
#include "dbms/machine/step.hpp"

#include <unordered_map>

namespace rpgdb::machine {

/// What a machine keeps for its caller. With Audience::none, it keeps only state and faults.
enum class Audience : std::uint8_t { none, reader, viewer };

struct Translation {
    /// The last is a `finish`, where a routine that the host has called returns to.
    std::vector<Step> steps;
    /// Of the start of each routine, and of the places where the image says that a game goes on.
    std::unordered_map<image::FarAddress, int> entries;
    std::vector<int> arguments;
    /// A machine's memory before any game.
    image::Bytes memory;
    /// The bytes in use from stack_address on.
    std::size_t stack_size = 0;
};

/// What `most` would not hear or see is left out.
[[nodiscard]] Translation translate(const image::Image& image, Audience most);

} // namespace rpgdb::machine
