// The map, to look at and to edit. Each edit is a statement.
#pragma once

#include "shell/screens/map_view.hpp"
#include "shell/screens/pane.hpp"
#include "shell/screens/residents.hpp"

namespace rpgdb::screens {

class MapPane : public Pane {
public:
    explicit MapPane(Desk& desk) : desk_(desk), view_(desk), residents_(desk) {}

    void prepare() override;
    void draw(Area area) override;
    bool press(const Key& key) override;
    [[nodiscard]] std::string hints() const override;

    /// A place is a cell (b2:10:7), a zone or an encounter. Throws Error for anything else.
    [[nodiscard]] storage::Spot find(const std::string& place);
    /// It asks if `place` is empty.
    void go(std::string place);

private:
    enum class Tool : std::uint8_t { pen, line, rectangle, fill };
    static constexpr int mark_brush = storage::palette_size;
    static constexpr int unmark_brush = mark_brush + 1;

    void draw_side(Area area);
    [[nodiscard]] std::vector<Line> contents();
    [[nodiscard]] Tile brush_tile(int brush);
    bool look_around(const Key& key);
    void next_lit(int step);
    void use_mouse(const Key& key);

    // map_edits.cpp
    bool edit(const Key& key);
    void begin_stroke();
    void extend_stroke();
    void end_stroke();
    void drop_stroke();
    [[nodiscard]] std::string stroke_condition();
    void place_encounter();
    void add_zone();
    /// It asks which, if the cell has several.
    [[nodiscard]] std::optional<std::string> encounter_here();
    [[nodiscard]] std::string cursor_name() { return to_text(desk_.atlas().name(view_.cursor())); }

    Desk& desk_;
    MapView view_;
    Residents residents_;
    Area map_area_;
    Tool tool_ = Tool::pen;
    /// A slot of the palette, or one of the two above.
    int brush_ = 1;
    /// Until a tool or a brush is taken up, a click only moves the cursor.
    bool is_armed_ = false;
    /// Where the stroke began; and for the pen, where it was last.
    std::optional<std::string> anchor_;
    Places stroke_;
    /// The button went down on the map, and not on the legend.
    bool is_dragging_ = false;
    std::optional<std::string> carried_;
    /// The result that the view was last turned to.
    std::weak_ptr<ResultSet> seen_;
    bool wants_framing_ = false;
    /// What a click on the legend stands for.
    std::vector<std::pair<Area, char32_t>> buttons_;
};

} // namespace rpgdb::screens
