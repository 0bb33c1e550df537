// From a game image to a Spectrum disk.
//
//     const Game game = build_game(image, {.seed = 7});
//     write_trd(game.files, game.label);
//     to_text(game.budget);
#pragma once

#include "export_zx/budget.hpp"
#include "export_zx/runtime.hpp"
#include "export_zx/trdos.hpp"

#include <optional>

namespace rpgdb::zx {

/// One slot for the running code, and one for whatever it looks at.
inline constexpr std::size_t smallest_pool = 2;

struct Options {
    /// Without one, the moment when the player leaves the title screen is the seed.
    std::optional<std::uint64_t> seed;
    /// Gives the pool no more slots than this, to try how a larger game would page.
    std::optional<std::size_t> pool_limit;
};

struct Game {
    /// With its descriptor filled in.
    Runtime runtime;
    /// From image::ram_base.
    Bytes ram;
    /// Image::pages, then zones, pictures, texts and the backdrop.
    Bytes pages;

    std::vector<DiskFile> files;
    std::string label;
    Budget budget;
};

/// The same image and options give the same bytes. Throws Error if the game cannot run on the Spectrum.
[[nodiscard]] Game build_game(const image::Image& image, const Options& options = {});

} // namespace rpgdb::zx
