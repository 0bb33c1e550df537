#include "dbms/storage/atlas.hpp"

#include "dbms/storage/world_file.hpp"
#include "grammar/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rpgdb::storage {
namespace {

constexpr std::int64_t grid_reach = 1 << 20;

std::int64_t grid_key(std::int64_t gx, std::int64_t gy) {
    return gy * 4 * grid_reach + gx;
}

[[noreturn]] void damaged(std::string_view what, std::string_view key) {
    throw Error(fmt::format("the world is damaged: {} '{}'", what, key), "restore it from a copy");
}

auto first_not_before(std::vector<Zone>& zones, std::string_view id) {
    return std::lower_bound(zones.begin(), zones.end(), id,
                            [](const Zone& zone, std::string_view name) { return zone.id < name; });
}

} // namespace

Atlas::Atlas(Connection& connection, std::string encounters)
    : connection_(connection), encounters_(std::move(encounters)) {}

const std::vector<Zone>& Atlas::zones() {
    if (!has_zones_) {
        read_zones();
    }
    return zones_;
}

const std::vector<Palette>& Atlas::palettes() {
    zones();
    return palettes_;
}

void Atlas::read_zones() {
    forget();
    for (const Row& row : connection_.rows(
             "SELECT id, slot0, slot1, slot2, slot3, slot4, slot5, slot6, slot7 FROM palettes ORDER BY id")) {
        palette_ids_.push_back(to_text(row.front()));
        std::transform(row.begin() + 1, row.end(), palettes_.emplace_back().begin(),
                       [](const Value& terrain) { return to_text(terrain); });
    }
    Row row(4);
    for (Statement all(connection_, "SELECT id, gx, gy, palette FROM zones ORDER BY id"); all.step();) {
        all.read(row);
        read_zone_row(row);
    }
    sheets_.resize(zones_.size());
    has_zones_ = true;
}

void Atlas::read_zone_row(const Row& row) {
    Zone& zone = zones_.emplace_back(Zone{to_text(row[0])});
    if (!is_null(row[1]) && !is_null(row[2])) {
        zone.place = {static_cast<int>(std::get<std::int64_t>(row[1])),
                      static_cast<int>(std::get<std::int64_t>(row[2]))};
    }
    const auto& wanted = std::get<std::string>(row[3]);
    const auto palette = std::lower_bound(palette_ids_.begin(), palette_ids_.end(), wanted);
    if (palette == palette_ids_.end() || *palette != wanted) {
        damaged("there is no palette", wanted);
    }
    zone.palette = palette - palette_ids_.begin();
}

std::optional<std::size_t> Atlas::find(std::string_view zone) {
    // An index pays for itself after about as many searches as there are zones.
    if (++searches_ <= zones().size()) {
        const auto found = first_not_before(zones_, zone);
        return found != zones_.end() && found->id == zone ? std::optional(found - zones_.begin()) : std::nullopt;
    }
    for (std::size_t i = by_name_.size(); i < zones_.size(); ++i) {
        by_name_.emplace(zones_[i].id, i);
    }
    const auto found = by_name_.find(zone);
    return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> Atlas::zone_at(std::int64_t gx, std::int64_t gy) {
    if (zones(); grid_.empty()) {
        for (std::size_t i = 0; i < zones_.size(); ++i) {
            if (const auto& place = zones_[i].place) {
                grid_.emplace(grid_key(place->gx, place->gy), i);
            }
        }
    }
    const bool near = gx > -grid_reach && gx < grid_reach && gy > -grid_reach && gy < grid_reach;
    const auto found = near ? grid_.find(grid_key(gx, gy)) : grid_.end();
    return found == grid_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Spot> Atlas::spot(const CellName& cell) {
    const auto zone = find(cell.zone);
    return zone ? std::optional(Spot{*zone, cell.x, cell.y}) : std::nullopt;
}

std::optional<Spot> Atlas::offset(const Spot& from, std::int64_t dx, std::int64_t dy) {
    constexpr std::int64_t far = grid_reach * zone_side;
    const std::int64_t x = from.x + std::clamp(dx, -far, far);
    const std::int64_t y = from.y + std::clamp(dy, -far, far);
    const std::int64_t east = zone_of(x);
    const std::int64_t north = zone_of(y);
    std::optional<std::size_t> zone = from.zone;
    if (east != 0 || north != 0) {
        const auto& place = zones()[from.zone].place;
        zone = place ? zone_at(place->gx + east, place->gy + north) : std::nullopt;
    }
    if (!zone) {
        return std::nullopt;
    }
    return Spot{*zone, static_cast<int>(x - east * zone_side), static_cast<int>(y - north * zone_side)};
}

std::optional<std::pair<int, int>> Atlas::between(const Spot& from, const Spot& to) {
    const auto& start = zones()[from.zone].place;
    const auto& end = zones()[to.zone].place;
    if (start && end) {
        return {{(end->gx - start->gx) * zone_side + to.x - from.x, (end->gy - start->gy) * zone_side + to.y - from.y}};
    }
    return from.zone == to.zone ? std::optional(std::pair(to.x - from.x, to.y - from.y)) : std::nullopt;
}

Value Atlas::field(const Spot& spot, CellField field) {
    const Zone& zone = zones()[spot.zone];
    if (field == CellField::zone) {
        return zone.id;
    }
    const std::uint8_t byte = cells(spot.zone, Bits{follows_encounters(field)})[spot.offset()];
    if (field == CellField::terrain) {
        return palettes_[zone.palette][byte & slot_bits];
    }
    const auto number = number_field(field, zone, spot.offset(), byte);
    return number ? Value(*number) : Value();
}

void Atlas::keep_cells(std::size_t zone, std::string_view blob) {
    sheets_[zone].cells = std::make_unique<Cells>(unpack_cells(blob));
}

void Atlas::read_all() {
    if (zones(); has_all_cells_) {
        return;
    }
    for (Statement all(connection_, "SELECT zone, cells FROM rpgdb_cells"); all.step();) {
        if (const auto zone = find(all.bytes(0)); zone && !sheets_[*zone].cells) {
            keep_cells(*zone, all.bytes(1));
        }
    }
    has_all_cells_ = true;
}

void Atlas::read_encounters() {
    Statement live(connection_,
                   fmt::format("SELECT zone, x, y, kind FROM {} WHERE NOT done AND NOT hidden", encounters_));
    for (has_encounters_ = true; live.step();) {
        if (within_zone(live.integer(1)) && within_zone(live.integer(2))) {
            count_encounter({live.bytes(0), static_cast<int>(live.integer(1)), static_cast<int>(live.integer(2))},
                            live.bytes(3), true);
        }
    }
}

const Cells& Atlas::cells(std::size_t zone, Bits bits) {
    zones();
    Sheet& sheet = sheets_[zone];
    if (!sheet.cells) {
        const Value blob = connection_.value("SELECT cells FROM rpgdb_cells WHERE zone = ?", Row{zones_[zone].id});
        keep_cells(zone, is_null(blob) ? std::string_view() : std::get<Blob>(blob).bytes);
    }
    if (bits == Bits::all && !sheet.flagged) {
        if (!has_encounters_) {
            read_encounters();
        }
        for (const auto& [offset, flag] : sheet.flags) {
            (*sheet.cells)[offset] |= flag;
            sheet.tallies.clear();
        }
        sheet.flagged = true;
    }
    return *sheet.cells;
}

const std::vector<Tally>& Atlas::tallies(std::size_t zone, Bits bits) {
    const Cells& bytes = cells(zone, bits);
    std::vector<Tally>& known = sheets_[zone].tallies;
    if (known.empty()) {
        known.reserve(palette_size);
        tally(bytes, Rectangle{}, known);
    }
    return known;
}

std::uint8_t Atlas::slot_of(std::size_t zone, std::string_view terrain) {
    const Palette& palette = palette_of(zone);
    const auto* slot = std::find(palette.begin(), palette.end(), terrain);
    if (slot == palette.end()) {
        throw Error(fmt::format("zone {} has the palette {}, which lacks '{}'", zones_[zone].id,
                                palette_ids_[zones_[zone].palette], terrain),
                    "it has " + text::join({palette.begin(), palette.end()}));
    }
    return static_cast<std::uint8_t>(slot - palette.begin());
}

Cells& Atlas::paint(std::size_t zone) {
    cells(zone, Bits::painted);
    Sheet& sheet = sheets_[zone];
    sheet.tallies.clear();
    sheet.flagged = false; // Setting the flags again is harmless, and lets a painter write whole bytes.
    sheet.dirty = has_paint_ = true;
    return *sheet.cells;
}

void Atlas::flush() {
    for (std::size_t i = 0; has_paint_ && i < sheets_.size(); ++i) {
        if (sheets_[i].dirty) {
            Row row(2, zones_[i].id);
            row[0] = pack_cells(*sheets_[i].cells);
            connection_.run("UPDATE rpgdb_cells SET cells = ? WHERE zone = ?", row);
            sheets_[i].dirty = false;
        }
    }
    has_paint_ = false;
}

void Atlas::add_zone(const std::string& id) {
    connection_.run("INSERT INTO rpgdb_cells VALUES (?, ?)", {id, pack_cells({})});
    if (connection_.last_rowid() > max_zones &&
        connection_.value("SELECT count(*) FROM rpgdb_cells") > Value(max_zones)) {
        throw Error(fmt::format("a world can have {} zones at most", max_zones));
    }
    if (!has_zones_) {
        return;
    }
    // A script that adds a zone and paints it, over and over, must not read the whole list each time.
    const auto place = first_not_before(zones_, id) - zones_.begin();
    read_zone_row(connection_.rows("SELECT id, gx, gy, palette FROM zones WHERE id = ?", Row{id}).at(0));
    std::rotate(zones_.begin() + place, zones_.end() - 1, zones_.end());
    sheets_.emplace(sheets_.begin() + place);
    grid_.clear();
    by_name_.clear();
    searches_ = 0;
}

void Atlas::remove_zone(const std::string& id) {
    connection_.run("DELETE FROM rpgdb_cells WHERE zone = ?", {id});
    forget();
}

void Atlas::rename_zones(const std::unordered_map<std::string, std::string>& new_names) {
    // By way of names that no key can have, as two zones may swap theirs.
    for (const auto& [old_name, new_name] : new_names) {
        connection_.run("UPDATE rpgdb_cells SET zone = ' ' || ? WHERE zone = ?", {new_name, old_name});
    }
    connection_.run("UPDATE rpgdb_cells SET zone = substr(zone, 2) WHERE zone < '!'");
    forget();
}

void Atlas::count_encounter(const CellName& cell, std::string_view kind, bool comes) {
    const auto* first = cell_field_names.begin() + static_cast<int>(CellField::enemy);
    const auto* last = cell_field_names.begin() + static_cast<int>(CellField::byte);
    const auto* field = std::find(first, last, kind);
    const auto place = has_encounters_ && field != last ? spot(cell) : std::nullopt;
    if (!place) {
        return;
    }
    Sheet& sheet = sheets_[place->zone];
    const std::pair flag(static_cast<std::uint16_t>(place->offset()),
                         flag_bit(static_cast<CellField>(field - cell_field_names.begin())));
    if (comes) {
        sheet.flags.push_back(flag);
    } else if (const auto old = std::find(sheet.flags.begin(), sheet.flags.end(), flag); old != sheet.flags.end()) {
        sheet.flags.erase(old);
    }
    if (sheet.cells) {
        (*sheet.cells)[flag.first] &= painted_bits;
    }
    sheet.tallies.clear();
    sheet.flagged = false;
}

void Atlas::forget_encounters() {
    if (!has_encounters_) {
        return;
    }
    for (Sheet& sheet : sheets_) {
        if (sheet.cells && !sheet.flags.empty()) {
            for (const auto& [offset, flag] : sheet.flags) {
                (*sheet.cells)[offset] &= painted_bits;
            }
            sheet.tallies.clear();
        }
        sheet.flags.clear();
        sheet.flagged = false;
    }
    has_encounters_ = false;
}

void Atlas::forget() {
    has_zones_ = has_encounters_ = has_all_cells_ = has_paint_ = false;
    zones_.clear();
    sheets_.clear();
    palette_ids_.clear();
    palettes_.clear();
    grid_.clear();
    by_name_.clear();
    searches_ = 0;
}

} // namespace rpgdb::storage
