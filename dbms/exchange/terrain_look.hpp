// How a terrain looks from above. One with a common word in its key, such as pine_forest, looks like that word.
#pragma once

#include "dbms/exchange/canvas.hpp"
#include "dbms/exchange/chart.hpp"

namespace rpgdb::exchange {

class TerrainLook {
public:
    /// Throws Error for a colour that is not #rrggbb.
    explicit TerrainLook(const ChartTerrain& terrain);

    /// Cells smaller than 8 pixels are plain squares. `variety` picks among slightly different looks.
    void draw(Canvas& canvas, Point corner, int size, bool marked, unsigned variety = 0) const;

    [[nodiscard]] Colour ground() const { return ground_; }
    /// What stands for its pattern on a terminal.
    [[nodiscard]] char32_t glyph() const { return glyph_; }

    /// Whether it lies lower than its neighbours, as water does, and so is drawn with a shore.
    [[nodiscard]] bool has_shore() const { return has_shore_; }

private:
    Colour ground_;
    char32_t glyph_;
    Stencil shadow_ = 0;
    Stencil light_ = 0;
    /// The pattern is on one cell in this many.
    unsigned rarity_ = 1;
    bool has_shore_ = false;
};

} // namespace rpgdb::exchange
