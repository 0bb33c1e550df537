#include "shell/screens/map_view.hpp"

#include "dbms/exchange/terrain_look.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <utility>

namespace rpgdb::screens {
namespace {

using storage::zone_side;

/// Each divides a zone's side, so that no dot lies in two zones.
constexpr std::array scales{1, 1, 2, 4, 5, 8, 10, 20, 40};
constexpr int farthest = scales.size() - 1;
constexpr std::size_t party_sign = 4;
constexpr std::size_t marked_sign = 5;

int floor_divided(int number, int divisor) {
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

/// Deeper than in a picture, or a terminal's few colours could not tell forest from swamp.
Rgb deepened(exchange::Colour colour) {
    const int grey = (colour.red + colour.green + colour.blue) / 3;
    const auto [least, most] = std::minmax({colour.red, colour.green, colour.blue});
    const bool is_grey = most - least < 25;
    const auto deepen = [&](int part) { return is_grey ? grey : std::clamp(2 * part - grey, 0, 255) * 4 / 5; };
    return deepen(colour.red) << 16 | deepen(colour.green) << 8 | deepen(colour.blue);
}

bool has_any(const Places* places, const std::string& zone, const storage::Spot& corner, int side) {
    const Places::Rows* rows = places == nullptr ? nullptr : places->in(zone);
    const std::uint64_t mask = ((std::uint64_t{1} << side) - 1) << corner.x;
    return rows != nullptr && std::any_of(rows->begin() + corner.y, rows->begin() + corner.y + side,
                                          [&](std::uint64_t row) { return (row & mask) != 0; });
}

} // namespace

const std::array<Tile, 6>& signs() {
    static const std::array<Tile, 6> all{{{"enemy", U'!', {0xFFFFFF, 0xD70000, true}},
                                          {"landmark", U'⌂', {0x000000, 0xFFFFFF, true}},
                                          {"item", U'$', {0x000000, 0xFFFF00, true}},
                                          {"event", U'?', {0x000000, 0x00FFFF, true}},
                                          {"party", U'@', {0xFFFF00, 0x5F00AF, true}},
                                          {"marked", U'×', {0x000000, 0xFF8700}}}};
    return all;
}

void MapView::keep_current() {
    if (edition_ == desk_.rows_edition()) {
        return;
    }
    std::map<std::string, Tile> tiles;
    for (const exchange::ChartTerrain& terrain : exchange::chart_terrains(desk_.catalog())) {
        const exchange::TerrainLook look(terrain);
        const Rgb ground = deepened(look.ground());
        tiles[terrain.id] = {terrain.id, look.glyph(), {blend(ground, look.has_shore() ? 0xFFFFFF : 0, 40), ground}};
    }
    palettes_.clear();
    for (const storage::Palette& palette : desk_.atlas().palettes()) {
        std::transform(palette.begin(), palette.end(), palettes_.emplace_back().begin(),
                       [&](const std::string& terrain) { return tiles[terrain]; });
    }
    const catalog::Table* party = desk_.catalog().find_table("party");
    party_ = party == nullptr || !position_in(party->columns)
                 ? ""
                 : storage::to_text(desk_.world().connection().value("SELECT zone || ':' || x || ':' || y FROM party"));
    edition_ = desk_.rows_edition();
}

const Tile& MapView::terrain(std::size_t zone, int slot) {
    keep_current();
    return palettes_.at(desk_.atlas().zones()[zone].palette)[slot];
}

storage::Spot MapView::cursor() {
    keep_current();
    if (desk_.atlas().zones().empty()) {
        throw Error("the world has no zone yet", "INSERT INTO zones (id, gx, gy) VALUES (a1, 0, 0);");
    }
    storage::Spot found;
    for (const std::string* name : {&party_, &cursor_}) {
        const auto cell = storage::parse_cell(*name);
        found = (cell ? desk_.atlas().spot(*cell) : std::nullopt).value_or(found);
    }
    zone_ = found.zone;
    return found;
}

void MapView::go(const storage::Spot& spot) {
    const storage::Spot from = cursor();
    const auto way = desk_.atlas().between(from, spot);
    if (!way || (!screen_place(spot) && std::abs(way->first) + std::abs(way->second) > 4 * scale())) {
        corner_.reset();
    }
    cursor_ = to_text(desk_.atlas().name(spot));
    margin_ = 0;
}

void MapView::step(int east, int north) {
    const storage::Spot from = cursor();
    for (int reach = scale(); reach > 0; --reach) {
        if (const auto spot = desk_.atlas().offset(from, std::int64_t{east} * reach, std::int64_t{north} * reach)) {
            go(*spot);
            margin_ = 3;
            return;
        }
    }
}

std::string MapView::title() {
    const storage::Zone& zone = desk_.atlas().zones()[cursor().zone];
    return zone.place && scale() > 1 ? "The world" : zone.id;
}

int MapView::scale() const {
    return scales.at(zoom_);
}

void MapView::zoom(int steps_out) {
    zoom_ = std::clamp(zoom_ + steps_out, 0, farthest);
    corner_.reset();
}

Point MapView::on_plane(const storage::Spot& spot) {
    const storage::GridPlace place = desk_.atlas().zones()[spot.zone].place.value_or(storage::GridPlace{});
    return {place.gx * zone_side + spot.x, place.gy * zone_side + spot.y};
}

std::optional<storage::Spot> MapView::from_plane(Point cell) {
    const storage::Spot base{zone_};
    const Point origin = on_plane(base);
    return desk_.atlas().offset(base, cell.x - origin.x, cell.y - origin.y);
}

Point MapView::dots_in(Area area) const {
    return zoom_ == 0 ? Point{area.width / 2, area.height} : Point{area.width, area.height * 2};
}

Point MapView::dot_of(Point cell) const {
    return {floor_divided(cell.x, scale()), floor_divided(cell.y, scale())};
}

void MapView::frame(Area area, Point low, Point high) {
    const auto spare = [&] {
        const Point room = dots_in(area);
        return Point{room.x - (dot_of(high).x - dot_of(low).x + 1), room.y - (dot_of(high).y - dot_of(low).y + 1)};
    };
    for (zoom_ = 0; zoom_ < farthest && (spare().x < 0 || spare().y < 0);) {
        ++zoom_;
    }
    // The top edge falls between two rows of characters.
    corner_ = {dot_of(low).x - spare().x / 2, dot_of(high).y + (zoom_ == 0 ? spare().y / 2 : spare().y / 4 * 2)};
}

void MapView::show_zone(Area area) {
    const Point low = on_plane({cursor().zone});
    frame(area, low, {low.x + zone_side - 1, low.y + zone_side - 1});
}

void MapView::show_all(Area area, const Places& places) {
    storage::Atlas& atlas = desk_.atlas();
    std::vector<std::size_t> zones;
    for (const auto& [name, rows] : places.zones()) {
        if (const auto zone = atlas.find(name)) {
            zones.push_back(*zone);
        }
    }
    const auto in_grid = [&](std::size_t zone) { return atlas.zones()[zone].place.has_value(); };
    if (zones.empty()) {
        zones.push_back(cursor().zone);
        for (std::size_t zone = 0; zone < atlas.zones().size(); ++zone) {
            zones.insert(zones.end(), in_grid(zone) ? 1 : 0, zone);
        }
    }
    const auto outside = std::stable_partition(zones.begin(), zones.end(), in_grid);
    zones.erase(std::max(outside, zones.begin() + 1), zones.end());
    if (std::find(zones.begin(), zones.end(), cursor().zone) == zones.end()) {
        go({zones.front(), zone_side / 2, zone_side / 2});
    }
    Point low{INT_MAX, INT_MAX};
    Point high{INT_MIN, INT_MIN};
    for (const std::size_t zone : zones) {
        const Point corner = on_plane({zone});
        low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
        high = {std::max(high.x, corner.x + zone_side - 1), std::max(high.y, corner.y + zone_side - 1)};
    }
    frame(area, low, high);
}

std::optional<Point> MapView::screen_place(const storage::Spot& spot) {
    if (!corner_ || !desk_.atlas().between({zone_}, spot)) {
        return std::nullopt;
    }
    const Point dot = dot_of(on_plane(spot));
    const Point from{dot.x - corner_->x, corner_->y - dot.y};
    const Point room = dots_in(area_);
    if (!Area{0, 0, room.x, room.y}.holds(from)) {
        return std::nullopt;
    }
    return zoom_ == 0 ? Point{area_.x + 2 * from.x, area_.y + from.y} : Point{area_.x + from.x, area_.y + from.y / 2};
}

std::optional<storage::Spot> MapView::spot_at(Point at) {
    if (static_cast<void>(cursor()); !corner_ || !area_.holds(at)) {
        return std::nullopt;
    }
    const Point dot = dots_in({0, 0, at.x - area_.x, at.y - area_.y});
    return from_plane({(corner_->x + dot.x) * scale(), (corner_->y - dot.y) * scale()});
}

std::optional<Tile> MapView::look(Point dot, const Overlay& overlay) {
    const auto spot = from_plane({dot.x * scale(), dot.y * scale()});
    if (!spot) {
        return std::nullopt;
    }
    storage::Atlas& atlas = desk_.atlas();
    const int middle = scale() / 2 * (zone_side + 1);
    const std::uint8_t byte = atlas.cells(spot->zone, storage::Bits{scale() == 1})[spot->offset() + middle];
    const Tile* shown = &palettes_.at(atlas.zones()[spot->zone].palette)[byte & storage::slot_bits];
    if (scale() == 1 && byte > storage::slot_bits) {
        shown =
            &signs()[byte > storage::painted_bits ? std::countr_zero(static_cast<unsigned>(byte >> 4U)) : marked_sign];
    }
    const std::string& zone = atlas.zones()[spot->zone].id;
    const bool is_in_stroke = has_any(overlay.stroke, zone, *spot, scale());
    shown = is_in_stroke ? &overlay.brush : shown;
    Tile tile{{}, shown->glyph, shown->style};
    tile.style.stands_out = is_in_stroke;
    if (!is_in_stroke && has_any(overlay.lit, zone, *spot, scale())) {
        tile.style = {.ink = 0, .paper = lit_colour, .bold = true, .stands_out = true};
    }
    return tile;
}

void MapView::draw_close(const Overlay& overlay) {
    const Point room = dots_in(area_);
    for (int row = 0; row < room.y; ++row) {
        for (int column = 0; column < room.x; ++column) {
            const Point cell{corner_->x + column, corner_->y - row};
            if (auto tile = look(cell, overlay)) {
                tile->style.underline = cell.y % zone_side == 0;
                const Point at{area_.x + 2 * column, area_.y + row};
                desk_.terminal.put(at, tile->glyph, tile->style);
                desk_.terminal.put({at.x + 1, at.y}, (cell.x + 1) % zone_side == 0 ? U'▕' : U' ', tile->style);
            }
        }
    }
}

void MapView::draw_far(const Overlay& overlay) {
    Terminal& terminal = desk_.terminal;
    for (int row = 0; row < area_.height; ++row) {
        for (int column = 0; column < area_.width; ++column) {
            const Point dot{corner_->x + column, corner_->y - 2 * row};
            const auto upper = look(dot, overlay);
            const auto lower = look({dot.x, dot.y - 1}, overlay);
            const Point at{area_.x + column, area_.y + row};
            if (!upper && !lower) {
                continue;
            }
            if (!terminal.has_colour()) {
                const Tile& tile = !upper || (lower && lower->style.bold) ? *lower : *upper;
                terminal.put(at, tile.glyph, tile.style);
            } else if (upper && lower) {
                terminal.put(at, upper->style.paper == lower->style.paper ? U' ' : U'▄',
                             {lower->style.paper, upper->style.paper});
            } else {
                terminal.put(at, upper ? U'▀' : U'▄', {(upper ? upper : lower)->style.paper});
            }
        }
    }
    constexpr int narrowest_with_name = 8;
    const int side = zone_side / scale();
    for (int y = corner_->y; side >= narrowest_with_name && y > corner_->y - 2 * area_.height; --y) {
        for (int x = corner_->x; (y + 1) % side == 0 && x < corner_->x + area_.width; ++x) {
            if (const auto spot = x % side == 0 ? from_plane({x * scale(), y * scale()}) : std::nullopt) {
                const Point at = screen_place(*spot).value();
                terminal.write({at.x, at.y, std::min(side - 1, area_.right() - at.x), 1},
                               {{desk_.atlas().zones()[spot->zone].id, {0xFFFFFF, look({x, y}, {})->style.paper}}});
            }
        }
    }
}

void MapView::draw(Area area, const Overlay& overlay) {
    const storage::Spot here = cursor();
    const Point room = dots_in(area_ = area);
    const Point dot = dot_of(on_plane(here));
    if (!corner_) {
        corner_ = {dot.x - room.x / 2, dot.y + room.y / 2};
    } else if (overlay.has_cursor) {
        const int margin = zoom_ == 0 ? margin_ : 0; // Farther out, a zone or the world may just fit.
        corner_ = {scrolled(corner_->x + margin, dot.x, room.x - 2 * margin) - margin,
                   margin - scrolled(margin - corner_->y, -dot.y, room.y - 2 * margin)};
    }
    zoom_ == 0 ? draw_close(overlay) : draw_far(overlay);

    const auto party = storage::parse_cell(overlay.party.empty() ? party_ : overlay.party);
    const auto party_spot = party ? desk_.atlas().spot(*party) : std::nullopt;
    if (const auto at = party_spot ? screen_place(*party_spot) : std::nullopt) {
        desk_.terminal.write({at->x, at->y, zoom_ == 0 ? 2 : 1, 1}, {{"@ ", signs()[party_sign].style}});
    }
    if (const auto at = screen_place(here); at && overlay.has_cursor) {
        const Style style{.ink = 0xFFFFFF, .paper = 0, .bold = true, .stands_out = true};
        const char32_t glyph = here == party_spot ? U'@' : look(dot, {})->glyph;
        desk_.terminal.put(*at, zoom_ == 0 ? glyph : U'+', style);
        if (zoom_ == 0) {
            desk_.terminal.put({at->x + 1, at->y}, U'◂', style);
        }
    }
}

} // namespace rpgdb::screens
