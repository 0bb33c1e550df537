#pragma once

#include "dbms/binder/program.hpp"

namespace rpgdb::compiler {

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
};

} // namespace rpgdb::compiler
