#pragma once

#include "export_zx/emulator/spectrum.hpp"

namespace rpgdb::zx {

/// A PNG of the screen in its border, 640 x 480.
[[nodiscard]] Bytes screenshot(const Spectrum& spectrum);

} // namespace rpgdb::zx
