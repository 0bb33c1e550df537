// A game's view and labels on the terminal, from the same draw list, pictures and backdrop as on the Spectrum.
#pragma once

#include "shell/screens/playthrough.hpp"
#include "shell/screens/terminal.hpp"

namespace rpgdb::screens {

/// The columns of labels that stand beside the view.
inline constexpr int first_label_column = 23;
inline constexpr int label_columns = image::text_columns - first_label_column;

/// The largest view that fits, in columns and rows.
[[nodiscard]] Point view_size(Point room);

/// Blocks have tones; Braille's dots are finer, and need no colour.
enum class Grain : bool { blocks, dots };

/// The view fills `view`, with the labels to its right and their last line below. A page takes the place of both.
void draw_scene(Terminal& terminal, Area view, const image::Image& image, const Scene& scene, Grain grain);

} // namespace rpgdb::screens
