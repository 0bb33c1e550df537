// Pictures in the form that the runtime draws.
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

/// What to spare most, where a picture can be drawn in several ways.
enum class Thrift : bool { time, room };

/// A picture as a program for runtime/picture.asm.
struct PictureProgram {
    Bytes bytes;
    /// Of each code with its data, the picture's size first.
    Bytes lengths;
};

/// Throws Error if the picture is larger than a screen.
[[nodiscard]] PictureProgram picture_program(const image::Picture& picture, const Symbols& symbols, Thrift thrift);
/// Gives its far address.
std::size_t append_picture(Bytes& pages, const PictureProgram& program, const Symbols& symbols);

/// Draws a picture in the view of a screen, as the runtime would.
void paint_picture(Bytes& screen, const std::vector<std::vector<MaskedByte>>& columns, int left, int top);

} // namespace rpgdb::zx
