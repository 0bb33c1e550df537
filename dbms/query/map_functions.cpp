#include "dbms/catalog/values.hpp"
#include "dbms/query/functions.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace rpgdb::query {
namespace {

using storage::Atlas;
using storage::Spot;

/// From one argument, a cell, or from three: its zone, x and y.
std::optional<Spot> spot_at(Atlas& atlas, storage::Arguments arguments, std::size_t first, std::size_t count = 1) {
    if (count == 1) {
        const auto cell = storage::parse_cell(arguments[first].bytes());
        return cell ? atlas.spot(*cell) : std::nullopt;
    }
    const std::int64_t x = arguments[first + 1].integer();
    const std::int64_t y = arguments[first + 2].integer();
    return storage::within_zone(x) && storage::within_zone(y)
               ? atlas.spot({arguments[first].bytes(), static_cast<int>(x), static_cast<int>(y)})
               : std::nullopt;
}

storage::Value cell_value(Atlas& atlas, const std::optional<Spot>& spot) {
    return spot ? storage::Value(to_text(atlas.name(*spot))) : storage::Value();
}

storage::Value world_cell(Atlas& atlas, std::int64_t wx, std::int64_t wy) {
    const auto zone = atlas.zone_at(storage::zone_of(wx), storage::zone_of(wy));
    const auto within = [](std::int64_t w) { return static_cast<int>(w - storage::zone_of(w) * storage::zone_side); };
    return cell_value(atlas, zone ? std::optional(Spot{*zone, within(wx), within(wy)}) : std::nullopt);
}

storage::Value distance(Atlas& atlas, storage::Arguments arguments) {
    const auto from = spot_at(atlas, arguments, 0);
    const auto to = spot_at(atlas, arguments, 1);
    const auto way = from && to ? atlas.between(*from, *to) : std::nullopt;
    return way ? storage::Value(std::abs(way->first) + std::abs(way->second)) : storage::Value();
}

/// A fraction that depends on its arguments alone, on every machine and in every release.
double lattice_point(std::int64_t x, std::int64_t y, std::int64_t seed) {
    std::uint64_t hash = 0;
    for (const std::int64_t part : {x, y, seed}) {
        hash = (hash ^ static_cast<std::uint64_t>(part)) + 0x9E3779B97F4A7C15U; // SplitMix64's finaliser
        hash = (hash ^ hash >> 30U) * 0xBF58476D1CE4E5B9U;
        hash = (hash ^ hash >> 27U) * 0x94D049BB133111EBU;
        hash ^= hash >> 31U;
    }
    return static_cast<double>(hash >> 11U) * 0x1p-53;
}

/// noise(x, y, scale, seed): random at every `scale` cells, and smooth between.
storage::Value noise(storage::Arguments arguments) {
    const double scale = arguments.size() > 2 ? arguments[2].real() : 1;
    if (scale <= 0) {
        throw Error("the scale of noise() must be above 0", "it is the size of a patch, in cells");
    }
    const std::int64_t seed = arguments.size() > 3 ? arguments[3].integer() : 0;
    const auto split = [&](double coordinate) {
        const double place = std::clamp(coordinate / scale, -1e15, 1e15);
        const double part = place - std::floor(place);
        return std::pair(static_cast<std::int64_t>(std::floor(place)), part * part * (3 - 2 * part));
    };
    const auto [x, east] = split(arguments[0].real());
    const auto [y, north] = split(arguments[1].real());
    const auto mix = [](double from, double to, double share) { return from + (to - from) * share; };
    return mix(mix(lattice_point(x, y, seed), lattice_point(x + 1, y, seed), east),
               mix(lattice_point(x, y + 1, seed), lattice_point(x + 1, y + 1, seed), east), north);
}

/// As the rows of geo.
int compare_cells(std::string_view first, std::string_view second) {
    const auto key = [](std::string_view text) {
        const storage::CellName cell = storage::parse_cell(text).value_or(storage::CellName{text});
        return std::tuple(cell.zone, cell.y, cell.x);
    };
    return key(first) < key(second) ? -1 : key(second) < key(first) ? 1 : 0;
}

void define_part(storage::Connection& connection, const char* name, Atlas& atlas) {
    define_function(connection, name, storage::any_arity, [&atlas](storage::Arguments all) {
        const auto spot = spot_at(atlas, all, 1, all.size() - 1);
        return spot ? atlas.field(*spot, static_cast<storage::CellField>(all[0].integer())) : storage::Value();
    });
}

} // namespace

std::optional<Spot> spot_of(Atlas& atlas, const storage::Value& cell) {
    const auto* text = std::get_if<std::string>(&cell);
    const auto name = text != nullptr ? storage::parse_cell(*text) : std::nullopt;
    return name ? atlas.spot(*name) : std::nullopt;
}

void define_map_functions(storage::Connection& connection, Atlas& atlas, Atlas& play_atlas) {
    using storage::Arguments;
    define_part(connection, "rpgdb_part", atlas);
    define_part(connection, "rpgdb_play_part", play_atlas);
    define_function(connection, "rpgdb_cell", 3,
                    [&atlas](Arguments all) { return cell_value(atlas, spot_at(atlas, all, 0, 3)); });
    define_function(connection, "rpgdb_world_cell", 2,
                    [&atlas](Arguments all) { return world_cell(atlas, all[0].integer(), all[1].integer()); });
    define_function(connection, "rpgdb_to_cell", 1, [](Arguments all) {
        storage::Value cell = all[0].value();
        catalog::conform({{catalog::Type::Kind::cell}}, cell);
        return cell;
    });
    define_function(connection, "rpgdb_offset", 3, [&atlas](Arguments all) {
        const auto from = spot_at(atlas, all, 0);
        return cell_value(atlas, from ? atlas.offset(*from, all[1].integer(), all[2].integer()) : std::nullopt);
    });
    define_function(connection, "rpgdb_distance", 2, [&atlas](Arguments all) { return distance(atlas, all); });
    define_function(connection, "rpgdb_noise", storage::any_arity, noise);
    define_collation(connection, "rpgdb_cell", compare_cells);
}

} // namespace rpgdb::query
