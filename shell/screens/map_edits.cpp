// The statements that the map's tools write.
#include "shell/screens/map_pane.hpp"

#include "dbms/catalog/values.hpp"
#include "grammar/text.hpp"
#include "shell/screens/dialog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rpgdb::screens {
namespace {

/// A key for a statement on `table`: bare, unless a column there has the same name.
std::string key_for(const catalog::Catalog& catalog, std::string_view table, const std::string& key) {
    return catalog.table(table).find(key) || key == table ? text::quote(key) : grammar::spell_name(key, '\'');
}

std::string cells_of(const Places& places) {
    std::vector<std::string> cells;
    for (const auto& [zone, rows] : places.zones()) {
        for (int offset = 0; offset < storage::zone_size; ++offset) {
            const storage::CellName cell{zone, offset % storage::zone_side, offset / storage::zone_side};
            if ((rows[cell.y] >> cell.x & 1U) != 0) {
                cells.push_back(text::quote(to_text(cell)));
            }
        }
    }
    return cells.size() == 1 ? "cell = " + cells[0] : fmt::format("cell IN ({})", text::join(cells));
}

std::string between(std::string_view column, int from, int to) {
    return fmt::format("{} BETWEEN {} AND {}", column, std::min(from, to), std::max(from, to));
}

} // namespace

std::string MapPane::stroke_condition() {
    const std::string here = text::quote(cursor_name());
    if (tool_ == Tool::fill) {
        return fmt::format("cell IN (SELECT cell FROM flood({}))", here);
    }
    if (tool_ != Tool::rectangle) {
        return fmt::format("cell IN (SELECT cell FROM line({}, {}))", text::quote(*anchor_), here);
    }
    storage::Atlas& atlas = desk_.atlas();
    const storage::Spot to = view_.cursor();
    const storage::Spot from = atlas.spot(storage::parse_cell(*anchor_).value()).value_or(to);
    if (from.zone == to.zone || !atlas.between(from, to)) {
        return fmt::format("zone = {} AND {} AND {}", key_for(desk_.catalog(), "geo", atlas.zones()[to.zone].id),
                           between("x", from.x, to.x), between("y", from.y, to.y));
    }
    const auto span = [&](std::string_view column, storage::CellField field) {
        return between(column, static_cast<int>(std::get<std::int64_t>(atlas.field(from, field))),
                       static_cast<int>(std::get<std::int64_t>(atlas.field(to, field))));
    };
    return span("wx", storage::CellField::wx) + " AND " + span("wy", storage::CellField::wy);
}

void MapPane::begin_stroke() {
    is_armed_ = true;
    anchor_ = cursor_name();
    extend_stroke();
}

/// The cells come from the condition that will paint them, so the preview cannot differ from the result.
void MapPane::extend_stroke() {
    constexpr int largest_preview = 20000;
    if (!anchor_ || tool_ == Tool::fill) {
        return;
    }
    const query::Result cells =
        desk_.ask(fmt::format("SELECT cell FROM geo WHERE {} LIMIT {}", stroke_condition(), largest_preview));
    if (tool_ == Tool::pen) {
        anchor_ = cursor_name();
    } else {
        stroke_ = {};
    }
    for (const storage::Row& row : cells.rows) {
        stroke_.add(storage::parse_cell(std::get<std::string>(row[0])).value());
    }
}

void MapPane::drop_stroke() {
    anchor_.reset();
    stroke_ = {};
}

void MapPane::end_stroke() {
    const std::string condition = tool_ == Tool::pen ? cells_of(stroke_) : stroke_condition();
    const std::string paint =
        brush_ >= mark_brush
            ? fmt::format("marked = {}", brush_ == mark_brush)
            : "terrain = " + key_for(desk_.catalog(), "geo", view_.terrain(view_.cursor().zone, brush_).name);
    anchor_.reset();
    try {
        desk_.change(fmt::format("UPDATE geo SET {} WHERE {};", paint, condition));
    } catch (...) {
        drop_stroke();
        throw;
    }
    drop_stroke();
}

std::optional<std::string> MapPane::encounter_here() {
    Choices here;
    for (const storage::Row& row :
         desk_.ask("SELECT id, kind FROM encounters WHERE cell = " + text::quote(cursor_name())).rows) {
        here.push_back({storage::to_text(row[0]), storage::to_text(row[1])});
    }
    if (here.empty()) {
        throw Error("there is no encounter in this cell", "e places one");
    }
    return here.size() == 1 ? here[0].value : pick(desk_, "Which one?", here);
}

void MapPane::place_encounter() {
    const std::map<std::string, std::pair<std::string, std::string>> subjects{{"enemy", {"monster", "monsters"}},
                                                                              {"item", {"item", "items"}},
                                                                              {"landmark", {"figure", "figures"}},
                                                                              {"event", {"text", ""}}};
    const auto kind = pick(desk_, "Place",
                           {{"enemy", "a fight"},
                            {"landmark", "a large thing, drawn"},
                            {"item", "a small thing, told"},
                            {"event", "a scene or a trigger"}});
    if (!kind) {
        return;
    }
    const std::string& column = subjects.at(*kind).first;
    const std::string& table = subjects.at(*kind).second;
    const auto keys = [&](const std::string& typed) {
        return matching_keys(desk_.catalog(), table, typed, Match::anywhere);
    };
    const auto subject =
        prompt(desk_, {.label = table.empty() ? "What is told here" : "Which " + column, .choices = keys});
    if (!subject) {
        return;
    }
    const storage::CellName cell = desk_.atlas().name(view_.cursor());
    const std::string stem =
        fmt::format("{}_{}", table.empty() || subject->empty() ? *kind : catalog::to_key(*subject), cell.zone);
    std::string id = stem;
    for (int copy = 2; desk_.catalog().has_key("encounters", id); ++copy) {
        id = fmt::format("{}_{}", stem, copy);
    }
    const auto bare = [](std::string_view key) { return grammar::spell_name(key, '\''); };
    desk_.change(fmt::format("INSERT INTO encounters (id, zone, x, y, kind, {}) VALUES ({}, {}, {}, {}, {}, {});",
                             column, bare(id), bare(cell.zone), cell.x, cell.y, *kind,
                             subject->empty() ? "NULL"
                             : table.empty()  ? text::quote(*subject)
                                              : bare(*subject)));
}

void MapPane::add_zone() {
    const std::optional<storage::GridPlace> here = desk_.atlas().zones()[view_.cursor().zone].place;
    Choices places;
    for (const auto& [way, east, north] :
         {std::tuple("north", 0, 1), {"east", 1, 0}, {"south", 0, -1}, {"west", -1, 0}}) {
        if (here && !desk_.atlas().zone_at(here->gx + east, here->gy + north)) {
            places.push_back({way, fmt::format("{}, {}", here->gx + east, here->gy + north)});
        }
    }
    places.push_back({"apart", "a dungeon or an interior"});
    const auto way = pick(desk_, "A new zone, to the", places);
    const auto id = way ? prompt(desk_, {"Its key"}) : std::nullopt;
    if (id) {
        const auto place =
            std::find_if(places.begin(), places.end() - 1, [&](const Choice& each) { return each.value == way; });
        desk_.change(fmt::format("INSERT INTO zones (id, gx, gy) VALUES ({}, {});",
                                 grammar::spell_name(catalog::to_key(*id), '\''),
                                 way == "apart" ? "NULL, NULL" : place->note));
        go(*id);
    }
}

bool MapPane::edit(const Key& key) {
    const auto row_of = [&](const std::string& id) {
        return "WHERE id = " + key_for(desk_.catalog(), "encounters", id);
    };
    if (const std::size_t tool = std::u32string_view(U"plrf").find(key.code); tool != std::u32string_view::npos) {
        is_armed_ = true;
        tool_ = static_cast<Tool>(tool);
        drop_stroke();
        return true;
    }
    if (key.code >= '0' && key.code <= '9') {
        is_armed_ = true;
        brush_ = static_cast<int>(key.code - '0' + 9) % 10;
        return true;
    }
    switch (key.code) {
    case ' ':
        if (!anchor_) {
            begin_stroke();
            if (tool_ == Tool::line || tool_ == Tool::rectangle) {
                break;
            }
        }
        end_stroke();
        break;
    case Key::shift_up:
    case Key::shift_down:
    case Key::shift_left:
    case Key::shift_right:
        if (!anchor_) {
            begin_stroke();
        }
        press({key.code - Key::shift_up + Key::up});
        break;
    case Key::escape:
        if (!anchor_ && !carried_) {
            return std::exchange(is_armed_, false);
        }
        drop_stroke();
        carried_.reset();
        break;
    case 'i': brush_ = desk_.atlas().cells(view_.cursor().zone)[view_.cursor().offset()] & storage::slot_bits; break;
    case 'e': place_encounter(); break;
    case 'Z': add_zone(); break;
    case Key::enter:
        if (const auto id = encounter_here()) {
            desk_.select("SELECT * FROM encounters " + row_of(*id));
            desk_.tab = Tab::rows;
        }
        break;
    case 'x':
    case Key::erase:
        if (const auto id = encounter_here()) {
            desk_.change(fmt::format("DELETE FROM encounters {};", row_of(*id)));
        }
        break;
    case 'v':
        if (const auto id = std::exchange(carried_, std::nullopt)) {
            desk_.change(fmt::format("UPDATE encounters SET cell = {} {};", text::quote(cursor_name()), row_of(*id)));
        } else {
            carried_ = encounter_here();
        }
        break;
    case '@': desk_.change(fmt::format("UPDATE party SET cell = {};", text::quote(cursor_name()))); break;
    case 'P':
        desk_.start_cell = cursor_name();
        desk_.tab = Tab::play;
        break;
    default: return false;
    }
    return true;
}

} // namespace rpgdb::screens
