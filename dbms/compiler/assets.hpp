// The parts of an image that are not code: the map, the verbs and the art.
#pragma once

#include "dbms/compiler/content.hpp"

namespace rpgdb::compiler {

[[nodiscard]] std::vector<image::Zone> build_zones(Content& content);
[[nodiscard]] std::vector<image::Verb> build_verbs(Content& content);

/// A value of the row of `game`; NULL if there is none.
[[nodiscard]] storage::Value game_setting(Content& content, const std::string& column);

/// The font, the cover, the backdrop, and the pictures that rules can draw. Throws Error, naming the picture and the
/// pixel, for one that a Spectrum cannot show.
void add_art(Content& content, image::Image& image);

/// In pixels. Throws Error unless that row of `pictures` can be a tile of DRAW MAP.
[[nodiscard]] int tile_side(Content& content, int picture);

[[nodiscard]] bool is_real_time(Content& content);

} // namespace rpgdb::compiler
