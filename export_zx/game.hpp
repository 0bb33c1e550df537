// From a game image to a Spectrum disk.
//
//     const Game game = build_game(image, {.seed = 7});
//     write_trd(game.files, game.label);
//     to_text(game.budget);
#pragma once

#include "export_zx/budget.hpp"
#include "export_zx/runtime.hpp"
#include "export_zx/saves.hpp"

namespace rpgdb::zx {

/// One slot for the running code, and one for whatever it looks at.
inline constexpr std::size_t smallest_pool = 2;

struct Options {
    /// Without one, the moment when the player leaves the title screen is the seed.
    std::optional<std::uint64_t> seed;
    /// Gives the pool no more slots than this, to try how a larger game would page.
    std::optional<std::size_t> pool_limit;
    /// A disk for 48K plays on both.
    Model model = Model::with_128k;
    /// Its states must be of this image.
    SavedGames saves;
};

struct Game {
    /// With its descriptor filled in.
    Runtime runtime;
    /// From image::ram_base.
    Bytes ram;
    Bytes pages;

    std::vector<DiskFile> files;
    std::string label;
    Budget budget;
    std::vector<std::string> warnings;
};

/// The same image and options give the same bytes. Throws Error if the game cannot run on the Spectrum.
[[nodiscard]] Game build_game(const image::Image& image, const Options& options = {});

/// The budget, even of a game that does not fit.
[[nodiscard]] Budget measure_game(const image::Image& image, const Options& options = {});

} // namespace rpgdb::zx
