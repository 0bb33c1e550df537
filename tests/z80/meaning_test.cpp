// An expression has one meaning in SQLite, on the C++ machine and on the Z80.
#include "dbms/session/game.hpp"
#include "dbms/session/library.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/z80/harness/twins.hpp"

#include <cstdlib>

namespace rpgdb::test {

TEST_CASE("random expressions have the same value in SQLite and on both machines") {
    constexpr int rules_a_world = 40;
    const char* asked = std::getenv("RPGDB_RANDOM_WORLDS");
    const unsigned long worlds = asked == nullptr ? 12 : std::stoul(asked);
    for (unsigned seed = 1; seed <= worlds; ++seed) {
        const RandomRules random = RuleGenerator(seed).generate(rules_a_world);
        INFO("seed " << seed);
        query::World world(session::standard_library());
        query::Results results;
        const auto run = [&](const std::string& rql) {
            world.run(std::make_shared<const Source>(Source{"random", rql}), results);
        };
        world.begin(query::Access::write);
        run("USE travel;" + random.definitions);
        session::Game game(world, seed);
        REQUIRE(game.machine().fault().value_or("").empty());
        const std::vector<storage::Row> played = game.play_state().tables.at("samples");
        const Twins twins(game.machine().image(), seed); // It throws unless the Z80 has the same state.

        run(random.statements);
        const catalog::Table& samples = world.catalog().table("samples");
        const std::vector<storage::Row> queried = world.catalog().rows(samples);
        for (std::size_t row = 0; row < queried.size(); ++row) {
            for (std::size_t column = 0; column < samples.columns.size(); ++column) {
                if (const std::string& name = samples.columns[column].name; name != "chosen") {
                    INFO("samples[s" << row << "]." << name);
                    REQUIRE(storage::to_text(played[row][column]) == storage::to_text(queried[row][column]));
                }
            }
        }
    }
}

} // namespace rpgdb::test
