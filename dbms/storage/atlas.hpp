// The map in memory: each zone's place in the grid, its palette and its bytes.
//
// The file keeps one blob a zone, with bits 0-3 only. Bits 4-7 are worked out from `encounters` when they are first
// asked for, so they cannot disagree with that table. Everything is read when it is first needed.
#pragma once

#include "dbms/storage/tally.hpp"
#include "dbms/storage/value.hpp"

#include <memory>
#include <unordered_map>
#include <vector>

namespace rpgdb::storage {

class Connection;

struct GridPlace {
    int gx = 0;
    int gy = 0;
};

/// The terrains' keys, by slot.
using Palette = std::array<std::string, palette_size>;

struct Zone {
    std::string id;
    /// None for a dungeon or an interior.
    std::optional<GridPlace> place;
    /// An index into Atlas::palettes().
    std::size_t palette = 0;
};

/// A field other than `zone` and `terrain`. A zone off the grid has no wx or wy.
[[nodiscard]] inline std::optional<int> number_field(CellField field, const Zone& zone, int offset, std::uint8_t byte) {
    switch (field) {
    case CellField::x: return offset % zone_side;
    case CellField::y: return offset / zone_side;
    case CellField::byte: return byte;
    case CellField::wx:
        return zone.place ? std::optional(zone.place->gx * zone_side + offset % zone_side) : std::nullopt;
    case CellField::wy:
        return zone.place ? std::optional(zone.place->gy * zone_side + offset / zone_side) : std::nullopt;
    default: return (byte & flag_bit(field)) != 0 ? 1 : 0;
    }
}

/// A cell, by its zone's index in Atlas::zones().
struct Spot {
    std::size_t zone = 0;
    int x = 0;
    int y = 0;

    [[nodiscard]] int offset() const { return y * zone_side + x; }
    bool operator==(const Spot&) const = default;
};

/// Which bits of a byte must be right. Asking for the painted ones alone spares a look at the encounters.
enum class Bits : bool { painted, all };

class Atlas {
public:
    /// `encounters` is that table's name in SQL.
    explicit Atlas(Connection& connection, std::string encounters = "encounters");

    /// In key order.
    const std::vector<Zone>& zones();
    const std::vector<Palette>& palettes();
    [[nodiscard]] const Palette& palette_of(std::size_t zone) { return palettes()[zones()[zone].palette]; }
    [[nodiscard]] std::optional<std::size_t> find(std::string_view zone);
    [[nodiscard]] std::optional<std::size_t> zone_at(std::int64_t gx, std::int64_t gy);

    [[nodiscard]] std::optional<Spot> spot(const CellName& cell);
    [[nodiscard]] CellName name(const Spot& spot) { return {zones()[spot.zone].id, spot.x, spot.y}; }
    /// Across zones; nothing if that is off the world.
    [[nodiscard]] std::optional<Spot> offset(const Spot& from, std::int64_t dx, std::int64_t dy);
    /// The cells east and north from one to the other; nothing if they are not in one zone or both in the grid.
    [[nodiscard]] std::optional<std::pair<int, int>> between(const Spot& from, const Spot& to);
    [[nodiscard]] Value field(const Spot& spot, CellField field);

    /// Reads all zones in one pass, which is quicker than letting cells() fetch them one by one.
    void read_all();
    const Cells& cells(std::size_t zone, Bits bits = Bits::all);
    const std::vector<Tally>& tallies(std::size_t zone, Bits bits);

    /// The slot of a terrain in a zone's palette. Throws Error if it has none.
    [[nodiscard]] std::uint8_t slot_of(std::size_t zone, std::string_view terrain);
    /// The bytes, for the caller to change bits 0-3 of. They reach the database with flush().
    [[nodiscard]] Cells& paint(std::size_t zone);
    void flush();

    /// Whoever writes `zones`, `palettes` or `encounters` tells the atlas: flush() first, and one of these after.
    void add_zone(const std::string& id);
    void remove_zone(const std::string& id);
    void rename_zones(const std::unordered_map<std::string, std::string>& new_names);
    /// For an encounter that is neither done nor hidden, as it comes or goes.
    void count_encounter(const CellName& cell, std::string_view kind, bool comes);
    void forget_encounters();
    /// Drops all that it holds, unflushed paint included.
    void forget();

private:
    /// What has been read of one zone.
    struct Sheet {
        std::unique_ptr<Cells> cells;
        std::vector<Tally> tallies;
        /// Offsets, and their bits 4-7.
        std::vector<std::pair<std::uint16_t, std::uint8_t>> flags;
        bool flagged = false;
        bool dirty = false;
    };

    void read_zones();
    void read_zone_row(const Row& row);
    void read_encounters();
    void keep_cells(std::size_t zone, std::string_view blob);

    Connection& connection_;
    std::string encounters_;
    bool has_zones_ = false;
    bool has_encounters_ = false;
    bool has_all_cells_ = false;
    bool has_paint_ = false;
    std::vector<Zone> zones_;
    std::vector<Sheet> sheets_;
    std::vector<std::string> palette_ids_;
    std::vector<Palette> palettes_;
    /// These two are made on first use. The names point into zones_.
    std::unordered_map<std::int64_t, std::size_t> grid_;
    std::unordered_map<std::string_view, std::size_t> by_name_;
    std::size_t searches_ = 0;
};

} // namespace rpgdb::storage
