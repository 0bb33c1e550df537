#include "dbms/analysis/routes.hpp"

#include "dbms/analysis/spread.hpp"
#include "dbms/query/functions.hpp"
#include "dbms/query/table_function.hpp"

#include <utility>

namespace rpgdb::analysis {
namespace {

/// The unit of terrains.cost.
constexpr double costs_in_a_day = 32;

/// The Ground for each kind of party, kept until the world changes.
class Grounds {
public:
    explicit Grounds(query::World& world) : world_(world) {}

    std::shared_ptr<Ground> with(const storage::Value& climber) {
        if (std::exchange(version_, world_.version()) != version_) {
            kept_ = {};
        }
        const Climber kind = storage::is_null(climber)      ? Climber::as_it_is
                             : climber == storage::Value(0) ? Climber::no
                                                            : Climber::yes;
        std::shared_ptr<Ground>& ground = kept_.at(static_cast<std::size_t>(kind));
        if (!ground) {
            ground = std::make_shared<Ground>(world_, kind);
        }
        return ground;
    }

private:
    query::World& world_;
    std::uint64_t version_ = 0;
    std::array<std::shared_ptr<Ground>, 3> kept_;
};

void put_arrival(storage::Atlas& atlas, const Arrival& arrival, storage::Row& row, std::size_t first) {
    query::put_spot(atlas, arrival.spot, row, first);
    row[first + 3] = arrival.cost;
    row[first + 4] = static_cast<double>(arrival.cost) / costs_in_a_day;
}

query::Generator route_rows(storage::Atlas& atlas, Grounds& grounds, const storage::Row& arguments) {
    const auto start = query::spot_of(atlas, arguments[0]);
    const auto goal = query::spot_of(atlas, arguments[1]);
    if (!start || !goal) {
        return {};
    }
    return [&atlas, route = Spread(*grounds.with(arguments[2]), *start).route_to(*goal),
            step = std::size_t{0}](storage::Row& row) mutable {
        if (step == route.size()) {
            return false;
        }
        constexpr std::array names{"north", "east", "south", "west"};
        const Arrival& arrival = route[step];
        row[0] = static_cast<std::int64_t>(step++);
        put_arrival(atlas, arrival, row, 1);
        row[6] = arrival.way ? storage::Value(names.at(static_cast<std::size_t>(*arrival.way))) : storage::Null();
        return true;
    };
}

query::Generator reach_rows(storage::Atlas& atlas, Grounds& grounds, const storage::Row& arguments) {
    const auto start = query::spot_of(atlas, arguments[0]);
    if (!start) {
        return {};
    }
    const std::int64_t budget = storage::is_null(arguments[2]) ? INT64_MAX : std::get<std::int64_t>(arguments[2]);
    const std::shared_ptr<Ground> ground = grounds.with(arguments[1]);
    return [&atlas, budget, ground, spread = std::make_shared<Spread>(*ground, *start), found = std::vector<Arrival>(),
            told = std::size_t{0}](storage::Row& row) mutable {
        if (told == found.size()) {
            found = spread->next();
            told = 0;
        }
        if (found.empty() || found[told].cost > budget) {
            return false;
        }
        put_arrival(atlas, found[told++], row, 0);
        return true;
    };
}

} // namespace

void add_routes(query::World& world) {
    using Kind = catalog::Type::Kind;
    using query::required;
    const auto grounds = std::make_shared<Grounds>(world);
    storage::Atlas& atlas = world.atlas();
    const catalog::Column start = required("start", {Kind::cell});
    const catalog::Column climber = query::optional("climber", {Kind::boolean});
    const catalog::Column cost = required("cost", {Kind::integer});
    const catalog::Column days = required("days", {Kind::real});

    query::add_table_function(
        world.catalog(),
        {"route",
         {start, required("goal", {Kind::cell}), climber},
         query::placed_columns({required("step", {Kind::integer})},
                               {cost, days, query::optional("facing", catalog::Type::ref("directions"))}),
         [&atlas, grounds](const storage::Row& arguments) { return route_rows(atlas, *grounds, arguments); }});
    query::add_table_function(world.catalog(), {"reach",
                                                {start, climber, query::optional("budget", {Kind::integer})},
                                                query::placed_columns({}, {cost, days}),
                                                [&atlas, grounds](const storage::Row& arguments) {
                                                    return reach_rows(atlas, *grounds, arguments);
                                                }});
}

} // namespace rpgdb::analysis
