#pragma once

#include "dbms/image/image.hpp"

namespace rpgdb::image {

/// How the host calls a pure function of an image. Each address holds a word; a cell takes two of them.
struct Function {
    FarAddress start{};
    std::vector<Address> arguments;
    std::vector<Address> results;
};

} // namespace rpgdb::image
