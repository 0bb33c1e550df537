// The map as a picture, at any zoom, with a cursor. It costs what the screen costs, however large the world is.
//
// Zones of the grid lie together on one plane, in wx and wy. A zone outside the grid is a plane of its own.
#pragma once

#include "shell/screens/desk.hpp"

namespace rpgdb::screens {

inline constexpr Rgb lit_colour = 0xFF5FFF;

/// How a terrain, or a kind of encounter, is shown.
struct Tile {
    std::string name;
    char32_t glyph = ' ';
    Style style;
};

/// In the order of their bits, from `enemy`; then the party and a marked cell.
[[nodiscard]] const std::array<Tile, 6>& signs();

struct Overlay {
    const Places* lit = nullptr;
    /// Cells that are about to be painted, and how they will look.
    const Places* stroke = nullptr;
    Tile brush;
    bool has_cursor = false;
    /// The cell of a party in play, to show instead of the one where the game starts.
    std::string party;
};

class MapView {
public:
    explicit MapView(Desk& desk) : desk_(desk) {}

    /// It starts at the party. Throws Error if the world has no zone.
    [[nodiscard]] storage::Spot cursor();
    void go(const storage::Spot& spot);
    /// By whole steps of what the zoom shows. It stays on the world.
    void step(int east, int north);

    /// It also puts the cursor in the middle.
    void zoom(int steps_out);
    void show_zone(Area area);
    /// As close as it can be with all of `places` in sight, or with none the whole plane.
    void show_all(Area area, const Places& places);

    void draw(Area area, const Overlay& overlay);
    /// What the last draw() put at a place of the screen.
    [[nodiscard]] std::optional<storage::Spot> spot_at(Point at);
    [[nodiscard]] const Tile& terrain(std::size_t zone, int slot);
    [[nodiscard]] std::string title();

private:
    /// Cells a side for each half of a character; at the closest zoom, a cell is two whole characters.
    [[nodiscard]] int scale() const;
    [[nodiscard]] Point on_plane(const storage::Spot& spot);
    [[nodiscard]] std::optional<storage::Spot> from_plane(Point cell);
    /// The dots across and down that an area holds, and the dot of a cell.
    [[nodiscard]] Point dots_in(Area area) const;
    [[nodiscard]] Point dot_of(Point cell) const;
    [[nodiscard]] std::optional<Point> screen_place(const storage::Spot& spot);
    void keep_current();
    void frame(Area area, Point low, Point high);
    [[nodiscard]] std::optional<Tile> look(Point dot, const Overlay& overlay);
    void draw_close(const Overlay& overlay);
    void draw_far(const Overlay& overlay);

    Desk& desk_;
    std::string cursor_;
    /// The cursor's zone, as of the last call of cursor().
    std::size_t zone_ = 0;
    int zoom_ = 0;
    /// The dots to keep in sight beyond the cursor; none under the mouse, where the map must hold still.
    int margin_ = 0;
    Area area_;
    /// The dot at the top left; none to centre on the cursor.
    std::optional<Point> corner_;
    std::uint64_t edition_ = 0;
    std::vector<std::array<Tile, storage::palette_size>> palettes_;
    std::string party_;
};

} // namespace rpgdb::screens
