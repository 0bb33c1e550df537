#pragma once

#include "dbms/binder/program.hpp"

#include <functional>

namespace rpgdb::compiler {

/// Gives a text in the game's language. `origin` says where a designer finds it.
using Translate = std::function<std::string(const std::string& source, const std::string& origin)>;

/// The defaults give the image of a disk. No option changes how a game plays.
struct Options {
    /// Without it, every picture is empty.
    bool art = true;
    /// Without it, LOG does nothing.
    bool logs = false;
    /// Logs each rule as it fires, but for those that draw.
    bool trace = false;
    /// The caller knows that check() passes.
    bool proved = false;
    /// For Image::aside.
    const binder::Block* aside = nullptr;
    Translate translate;
};

} // namespace rpgdb::compiler
