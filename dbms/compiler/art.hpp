// Pictures on their own, for those who have no game to build. Both throw Error, naming the picture and the pixel.
#pragma once

#include "dbms/catalog/catalog.hpp"
#include "dbms/image/screen.hpp"

namespace rpgdb::compiler {

/// With `any`, the size tells.
enum class PictureUse : std::uint8_t { any, view, font, screen };

/// Whether a Spectrum can show it.
void check_picture(const std::string& name, std::string_view png, PictureUse use);

/// The picture that game.font names.
[[nodiscard]] image::Picture font_of(const catalog::Catalog& catalog);

} // namespace rpgdb::compiler
