// Pictures and screens in the forms that the runtime draws.
#pragma once

#include "export_zx/letters.hpp"
#include "export_zx/runtime.hpp"

namespace rpgdb::zx {

/// Eight pixels of a picture. Drawing them is `screen = screen & keep | ink`.
struct MaskedByte {
    std::uint8_t keep = 0xFF;
    std::uint8_t ink = 0;
    bool operator==(const MaskedByte&) const = default;
};

/// The picture's columns of bytes from the left, each from the top.
[[nodiscard]] std::vector<std::vector<MaskedByte>> masked_columns(const image::Picture& picture);

/// Appends a picture to the pages, as a program for runtime/picture.asm, and gives its far address.
/// Throws Error if it is larger than a screen.
std::size_t append_picture(Bytes& pages, const image::Picture& picture, const Symbols& symbols);

/// A screen for `backdrop_unpack` in runtime/boot.asm.
[[nodiscard]] Bytes pack_screen(const Bytes& screen, std::size_t screen_address);

/// These stand in for screens that a world lacks.
[[nodiscard]] Bytes plain_backdrop();
[[nodiscard]] Bytes plain_cover(const std::string& title, const Font& font);

} // namespace rpgdb::zx
