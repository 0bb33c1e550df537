#include "dbms/catalog/dice.hpp"
#include "dbms/query/functions.hpp"

#include <algorithm>

namespace rpgdb::query {
namespace {

catalog::Dice dice_of(storage::Argument argument) {
    return catalog::parse_dice(argument.bytes());
}

storage::Value with_bonus(storage::Arguments arguments) {
    constexpr std::int64_t beyond = 1'000'000;
    catalog::Dice dice = dice_of(arguments[0]);
    dice.bonus += static_cast<int>(std::clamp(arguments[1].integer(), -beyond, beyond));
    return to_text(catalog::parse_dice(to_text(dice)));
}

/// By their mean.
int compare_dice(std::string_view first, std::string_view second) {
    const double difference = catalog::parse_dice(first).mean() - catalog::parse_dice(second).mean();
    return difference < 0 ? -1 : difference > 0 ? 1 : first.compare(second);
}

} // namespace

void define_dice_functions(storage::Connection& connection) {
    using storage::Arguments;
    define_function(connection, "rpgdb_min_roll", 1, [](Arguments all) { return dice_of(all[0]).least(); });
    define_function(connection, "rpgdb_max_roll", 1, [](Arguments all) { return dice_of(all[0]).greatest(); });
    define_function(connection, "rpgdb_avg_roll", 1, [](Arguments all) { return dice_of(all[0]).mean(); });
    define_function(connection, "rpgdb_chance", 2, [](Arguments all) { return dice_of(all[0]).chance(all[1].real()); });
    define_function(connection, "rpgdb_to_dice", 1, [](Arguments all) { return to_text(dice_of(all[0])); });
    define_function(connection, "rpgdb_with_bonus", 2, with_bonus);
    define_collation(connection, "rpgdb_dice", compare_dice);
}

} // namespace rpgdb::query
