// The table `budget`: where the bytes of the world's disk would go.
#include "dbms/query/table_function.hpp"
#include "dbms/session/game.hpp"
#include "shell/export.hpp"

#include <fmt/core.h>

namespace rpgdb::shell {
namespace {

std::vector<storage::Row> budget_rows(query::World& world, std::int64_t machine) {
    if (machine != 48 && machine != 128) {
        throw Error(fmt::format("budget({}) names no machine", machine), "write budget(48) or budget(128)");
    }
    const image::Image image = session::build_image(world);
    const zx::Budget budget =
        zx::measure_game(image, {.model = machine == 48 ? zx::Model::with_48k : zx::Model::with_128k,
                                 .saves = {session::new_game(world.catalog(), image).names}});
    std::map<storage::Row, std::int64_t> sums;
    for (const auto& [name, space] : {std::pair{"ram", &budget.ram}, {"disk", &budget.disk}}) {
        for (const zx::Consumer& consumer : space->consumers) {
            // The names of code say their kind: "procedure walk".
            const std::size_t gap = consumer.kind == "rule" ? consumer.name.find(' ') : std::string::npos;
            const std::string own = consumer.name.substr(gap + 1);
            sums[{std::string(name), gap == std::string::npos ? consumer.kind : consumer.name.substr(0, gap),
                  own.empty() ? storage::Value() : own,
                  consumer.bank ? storage::Value(*consumer.bank) : storage::Value()}] +=
                static_cast<std::int64_t>(consumer.bytes);
        }
    }
    std::vector<storage::Row> rows;
    for (const auto& [row, bytes] : sums) {
        if (bytes != 0) {
            rows.emplace_back(row).emplace_back(bytes);
        }
    }
    return rows;
}

} // namespace

void add_budget_table(query::World& world) {
    const catalog::Type text{catalog::Type::Kind::text};
    const catalog::Type integer{catalog::Type::Kind::integer};
    query::add_table_function(
        world.catalog(), {"budget",
                          {query::optional("machine", integer, 128)},
                          {query::required("space", text), query::required("kind", text), query::optional("name", text),
                           query::optional("bank", integer), query::required("bytes", integer)},
                          [&world](const storage::Row& arguments) {
                              const auto* machine = std::get_if<std::int64_t>(arguments.data());
                              return query::generator_of(budget_rows(world, machine == nullptr ? 128 : *machine));
                          }});
}

} // namespace rpgdb::shell
