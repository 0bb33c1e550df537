// What the player sees, on either machine: a view of pictures, labels beside it, and the story below.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rpgdb::image {

/// The view, in pixels. Pictures are placed by column (8 pixels) and by pixel row.
inline constexpr int view_left = 8;
inline constexpr int view_top = 8;
inline constexpr int view_width = 128;
inline constexpr int view_height = 96;

/// Text stands on a grid of 6 x 8 letters, whose column 0 is at x = 2. Labels take lines 0 to 14 and stay until
/// they are written over. The story and the menus scroll in the lines below.
inline constexpr int text_columns = 42;
inline constexpr int text_lines = 24;
inline constexpr int label_lines = 15;

inline constexpr int highest_pitch = 59;
inline constexpr int longest_sound = 100;

enum class Pixel : std::uint8_t { clear, paper, ink };

/// How soon a walk over the map meets a picture. The Spectrum leaves the later kinds on the disk first.
enum class Rarity : std::uint8_t { scenery, landmark_ahead, landmark_here, rare };

/// Black on white with holes; row by row from the top.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels;
    std::string id;
    Rarity rarity = Rarity::scenery;
};

/// A font is a picture of 16 x 14 letters: the codes 32 to 255 of Windows-1251, which has ASCII, Russian and
/// Ukrainian. A letter without ink, other than a space, is one that the font lacks.
inline constexpr int letter_width = 6;
inline constexpr int letter_height = 8;

/// A whole screen in colour, as the Spectrum keeps it: 6,144 bytes of pixels, then 768 of attributes.
inline constexpr std::size_t screen_size = 6912;

/// In a text, the byte number_mark + i prints argument i as a number and text_mark + i prints it as a text, which
/// holds no marks itself. Argument 0 was pushed first. The only other control character is '\n'.
inline constexpr int max_text_arguments = 8;
inline constexpr char number_mark = 0x10;
inline constexpr char text_mark = 0x18;

} // namespace rpgdb::image
