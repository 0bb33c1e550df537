#include "dbms/query/functions.hpp"
#include "dbms/query/table_function.hpp"

#include <bitset>
#include <deque>

namespace rpgdb::query {
namespace {

using storage::Row;

constexpr std::array<std::pair<int, int>, 4> corner_steps{{{1, 1}, {1, -1}, {-1, -1}, {-1, 1}}};

Generator series(const Row& arguments) {
    const auto last = std::get<std::int64_t>(arguments[1]);
    const auto step = std::get<std::int64_t>(arguments[2]);
    if (step == 0) {
        throw Error("the step of a series cannot be 0");
    }
    return [=, next = std::get<std::int64_t>(arguments[0]), ended = false](Row& row) mutable {
        row[0] = next;
        const bool within = !ended && (step > 0 ? next <= last : next >= last);
        ended = __builtin_add_overflow(next, step, &next);
        return within;
    };
}

Generator neighbours(storage::Atlas& atlas, const Row& arguments) {
    const auto centre = spot_of(atlas, arguments[0]);
    std::vector<Row> rows;
    const auto add = [&](const auto& steps) {
        for (const auto& [dx, dy] : steps) {
            if (const auto spot = centre ? atlas.offset(*centre, dx, dy) : std::nullopt) {
                put_spot(atlas, *spot, rows.emplace_back(3));
            }
        }
    };
    add(storage::straight_steps);
    if (arguments[1] != storage::Value(0)) {
        add(corner_steps);
    }
    return generator_of(std::move(rows));
}

/// Each cell shares a side with the one before, so that a road painted along it can be walked.
Generator line(storage::Atlas& atlas, const Row& arguments) {
    const auto from = spot_of(atlas, arguments[0]);
    const auto to = spot_of(atlas, arguments[1]);
    const auto way = from && to ? atlas.between(*from, *to) : std::nullopt;
    if (!way) {
        return {};
    }
    const std::int64_t width = std::abs(way->first);
    const std::int64_t height = std::abs(way->second);
    return [=, &atlas, across = std::int64_t{0}, along = std::int64_t{0}](Row& row) mutable {
        while (across + along <= width + height) {
            const auto spot = atlas.offset(*from, way->first < 0 ? -across : across, way->second < 0 ? -along : along);
            row[0] = across + along;
            ++((2 * across + 1) * height < (2 * along + 1) * width ? across : along);
            if (spot) {
                put_spot(atlas, *spot, row, 1);
                return true;
            }
        }
        return false;
    };
}

/// The cells of one terrain that touch, nearest first.
class Flood {
public:
    Flood(storage::Atlas& atlas, const storage::Spot& start) : atlas_(atlas), terrain_(terrain_at(start)) {
        reach(start, 0);
    }

    bool operator()(Row& row) {
        if (waiting_.empty()) {
            return false;
        }
        const auto [spot, steps] = waiting_.front();
        waiting_.pop_front();
        for (const auto& [dx, dy] : storage::straight_steps) {
            if (const auto next = atlas_.offset(spot, dx, dy)) {
                reach(*next, steps + 1);
            }
        }
        put_spot(atlas_, spot, row);
        row[3] = steps;
        return true;
    }

private:
    [[nodiscard]] const std::string& terrain_at(const storage::Spot& spot) const {
        return atlas_.palette_of(
            spot.zone)[atlas_.cells(spot.zone, storage::Bits::painted)[spot.offset()] & storage::slot_bits];
    }

    void reach(const storage::Spot& spot, int steps) {
        auto seen = seen_[spot.zone][spot.offset()];
        if (!seen && terrain_at(spot) == terrain_) {
            waiting_.emplace_back(spot, steps);
        }
        seen = true;
    }

    storage::Atlas& atlas_;
    std::string terrain_;
    std::unordered_map<std::size_t, std::bitset<storage::zone_size>> seen_;
    std::deque<std::pair<storage::Spot, int>> waiting_;
};

} // namespace

void add_map_tools(catalog::Catalog& catalog) {
    const catalog::Type cell{catalog::Type::Kind::cell};
    const catalog::Type whole{catalog::Type::Kind::integer};
    storage::Atlas& atlas = catalog.atlas();

    const std::vector bounds{required("first", whole), required("last", whole), optional("step", whole, 1)};
    add_table_function(catalog, {"series", bounds, {required("n", whole)}, series});
    add_table_function(catalog, {"generate_series", bounds, {required("value", whole)}, series});
    add_table_function(catalog, {"neighbours",
                                 {required("cell", cell), optional("corners", {catalog::Type::Kind::boolean}, 0)},
                                 placed_columns(),
                                 [&atlas](const Row& arguments) { return neighbours(atlas, arguments); }});
    add_table_function(catalog, {"line",
                                 {required("start", cell), required("end", cell)},
                                 placed_columns({required("step", whole)}),
                                 [&atlas](const Row& arguments) { return line(atlas, arguments); }});
    add_table_function(catalog, {"flood",
                                 {required("start", cell)},
                                 placed_columns({}, {required("steps", whole)}),
                                 [&atlas](const Row& arguments) {
                                     const auto start = spot_of(atlas, arguments[0]);
                                     return start ? Generator(Flood(atlas, *start)) : Generator();
                                 }});
}

} // namespace rpgdb::query
