// The map pane's look, and the ways to move about it.
#include "shell/screens/map_pane.hpp"

#include "grammar/text.hpp"
#include "shell/screens/dialog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::screens {
namespace {

Run swatch(const Tile& tile) {
    Run run{{}, tile.style};
    text::append_letter(run.text, tile.glyph);
    run.text += ' ';
    return run;
}

} // namespace

void MapPane::prepare() {
    if (seen_.lock() != desk_.result) {
        seen_ = desk_.result;
        wants_framing_ = desk_.lit.size() > 1 && !desk_.sought_cell;
        if (desk_.lit.size() > 0) {
            next_lit(0);
        }
    }
    if (const auto cell = std::exchange(desk_.sought_cell, std::nullopt)) {
        go(*cell);
    }
}

std::string MapPane::hints() const {
    if (carried_) {
        return fmt::format("v:put {} here|Esc:leave it where it was", *carried_);
    }
    if (anchor_) {
        return "←↑↓→:stretch|Space:paint|Esc:give up";
    }
    return "Space:paint|e:encounter|Enter:edit it|P:play here|+ -:zoom|z:zone|w:world|g:go to|v:move it|x:remove "
           "it|n:next lit|u:undo|?:all keys";
}

std::vector<Line> MapPane::contents() {
    const storage::Spot here = view_.cursor();
    const storage::Zone& zone = desk_.atlas().zones()[here.zone];
    const std::uint8_t byte = desk_.atlas().cells(here.zone)[here.offset()];
    storage::Connection& connection = desk_.world().connection();
    const storage::Value name = connection.value("SELECT name FROM zones WHERE id = ?", storage::Row{zone.id});
    std::vector<Line> lines{{{cursor_name(), theme::strong}, {"  " + storage::to_text(name)}},
                            {swatch(view_.terrain(here.zone, byte & storage::slot_bits)),
                             {" " + view_.terrain(here.zone, byte & storage::slot_bits).name},
                             {(byte & storage::marked_bit) != 0 ? ", marked" : ""},
                             {fmt::format("  byte {}", byte), theme::faint}}};
    for (const Resident& resident : residents_.in(here)) {
        const auto* sign =
            std::find_if(signs().begin(), signs().end(), [&](const Tile& each) { return each.name == resident.kind; });
        lines.push_back({sign == signs().end() ? Run{"• "} : swatch(*sign),
                         {" " + resident.key, theme::key},
                         {" " + resident.note, theme::faint}});
    }
    return lines;
}

Tile MapPane::brush_tile(int brush) {
    if (brush < mark_brush) {
        return view_.terrain(view_.cursor().zone, brush);
    }
    return brush == mark_brush ? signs().back() : Tile{"unmarked", ' ', theme::bar};
}

void MapPane::draw_side(Area area) {
    Terminal& terminal = desk_.terminal;
    terminal.fill(area.take_left(1), theme::faint, U'│');
    area.take_left(1);
    buttons_.clear();
    const auto button = [&](Area place, char32_t key, const Line& look, const std::string& name, bool is_chosen) {
        Line line{{std::string(1, static_cast<char>(key)) + " ", theme::accent}};
        line += look;
        line.push_back({look.empty() ? "" : " "});
        line.push_back({name, !is_chosen ? theme::plain : is_armed_ ? theme::chosen : Style{.underline = true}});
        terminal.write({place.x, place.y, place.width - 1, 1}, line);
        buttons_.emplace_back(place, key);
    };
    const auto place_in = [&](Area block, int index) {
        return Area{block.x + index / block.height * (block.width / 2), block.y + index % block.height, block.width / 2,
                    1};
    };
    const Area legend = area.take_bottom(3);
    for (int index = 0; index < 5 && legend.height == 3; ++index) {
        terminal.write(place_in(legend, index), {{"  "}, swatch(signs()[index]), {" " + signs()[index].name}});
    }
    if (desk_.lit.size() > 0 && legend.height == 3) {
        terminal.write(place_in(legend, 5), {{"n ", theme::accent},
                                             {"  ", {.paper = lit_colour, .stands_out = true}},
                                             {" " + counted(desk_.lit.size()) + " lit"}});
    }
    area.take_bottom(1);
    const Area brushes = area.take_bottom(5);
    for (int slot = 0; slot <= unmark_brush && brushes.height == 5; ++slot) {
        const Tile tile = brush_tile(slot);
        button(place_in(brushes, slot), '0' + (slot + 1) % 10, {swatch(tile)}, tile.name, slot == brush_);
    }
    area.take_bottom(1);
    const Area tools = area.take_bottom(2);
    int index = 0;
    for (const std::string name : {"pen", "line", "rectangle", "fill"}) {
        if (tools.height == 2) {
            button(place_in(tools, index), name[0], {}, name, index == static_cast<int>(tool_));
        }
        ++index;
    }
    terminal.fill(area.take_bottom(1), theme::faint, U'─');
    for (const Line& line : contents()) {
        const std::vector<Line> parts = wrapped(line, area.width, 3);
        terminal.write(area.take_top(static_cast<int>(parts.size())), parts, 0);
    }
}

void MapPane::draw(Area area) {
    constexpr int side_width = 30;
    draw_side(area.take_right(std::max(side_width, area.width / 4)));
    map_area_ = area;
    if (std::exchange(wants_framing_, false)) {
        view_.show_all(area, desk_.lit);
    }
    view_.draw(area, {.lit = &desk_.lit, .stroke = &stroke_, .brush = brush_tile(brush_), .has_cursor = true});
}

storage::Spot MapPane::find(const std::string& place) {
    const std::string key = text::lower(place);
    const storage::Value found =
        desk_.world().connection().value("SELECT id || ':20:20' FROM zones WHERE id = ?1 UNION ALL SELECT zone || ':' "
                                         "|| x || ':' || y FROM encounters WHERE id = ?1",
                                         storage::Row{key});
    const std::string name = storage::is_null(found) ? key : storage::to_text(found);
    const auto cell = storage::parse_cell(name);
    const auto spot = cell ? desk_.atlas().spot(*cell) : std::nullopt;
    if (!spot) {
        throw Error(fmt::format("'{}' is not a zone, an encounter or a cell", place), "a cell is written like b2:10:7");
    }
    return *spot;
}

void MapPane::go(std::string place) {
    const auto matches = [&](const std::string& typed) {
        Choices found = matching_keys(desk_.catalog(), "zones", typed, Match::anywhere);
        const Choices more = matching_keys(desk_.catalog(), "encounters", typed, Match::anywhere);
        found.insert(found.end(), more.begin(), more.end());
        return found;
    };
    if (place.empty()) {
        place = prompt(desk_, {.label = "Go to a zone, an encounter or a cell", .choices = matches}).value_or("");
    }
    if (!place.empty()) {
        view_.go(find(place));
        seen_ = desk_.result;
    }
}

/// With a step of 0 it stays if the cursor's cell is lit.
void MapPane::next_lit(int step) {
    const auto& zones = desk_.lit.zones();
    if (zones.empty()) {
        throw Error("no cell is lit", "the rows of a query light up if they have a place");
    }
    const storage::Spot here = view_.cursor();
    auto zone = zones.find(desk_.atlas().zones()[here.zone].id);
    int offset = zone == zones.end() ? 0 : here.offset() + step;
    zone = zone == zones.end() ? zones.begin() : zone;
    for (;; offset += step < 0 ? -1 : 1) {
        if (offset < 0) {
            zone = std::prev(zone == zones.begin() ? zones.end() : zone);
        } else if (offset >= storage::zone_size && ++zone == zones.end()) {
            zone = zones.begin();
        }
        offset = (offset + storage::zone_size) % storage::zone_size;
        const storage::CellName cell{zone->first, offset % storage::zone_side, offset / storage::zone_side};
        if ((zone->second[cell.y] >> cell.x & 1U) != 0) {
            view_.go(desk_.atlas().spot(cell).value_or(here));
            return;
        }
    }
}

bool MapPane::look_around(const Key& key) {
    const auto leap = [&](int east, int north) {
        for (int step = 0; step < 10; ++step) {
            view_.step(east, north);
        }
    };
    const std::size_t zones = desk_.atlas().zones().size();
    storage::Spot here = view_.cursor();
    switch (key.code) {
    case Key::up: view_.step(0, 1); break;
    case Key::down: view_.step(0, -1); break;
    case Key::left: view_.step(-1, 0); break;
    case Key::right: view_.step(1, 0); break;
    case Key::page_up: leap(0, 1); break;
    case Key::page_down: leap(0, -1); break;
    case Key::home: leap(-1, 0); break;
    case Key::end: leap(1, 0); break;
    case '+':
    case '=':
    case Key::wheel_up: view_.zoom(-1); break;
    case '-':
    case Key::wheel_down: view_.zoom(1); break;
    case 'z': view_.show_zone(map_area_); break;
    case 'w': view_.show_all(map_area_, {}); break;
    case 'g': go(""); break;
    case 'n': next_lit(1); break;
    case 'N': next_lit(-1); break;
    case 'c': desk_.lit = {}; break;
    case '[':
    case ']':
        here.zone = (here.zone + (key.code == ']' ? 1 : zones - 1)) % zones;
        view_.go(here);
        break;
    default: return false;
    }
    return true;
}

void MapPane::use_mouse(const Key& key) {
    const auto spot = view_.spot_at(key.at);
    is_dragging_ = key.code == Key::press ? spot.has_value() : is_dragging_;
    if (spot && key.code != Key::release) {
        view_.go(*spot);
    }
    if (key.code == Key::press && spot && is_armed_ && !anchor_ && !carried_) {
        begin_stroke();
    } else if (key.code == Key::release && anchor_ && is_dragging_) {
        end_stroke();
    }
    for (const auto& [area, code] : buttons_) {
        if (key.code == Key::press && area.holds(key.at)) {
            edit({code});
        }
    }
}

bool MapPane::press(const Key& key) {
    if (key.code == Key::idle) {
        return true;
    }
    if (key.code >= Key::press && key.code <= Key::other_press) {
        use_mouse(key);
    } else if (!look_around(key)) {
        return edit(key);
    }
    extend_stroke();
    return true;
}

} // namespace rpgdb::screens
