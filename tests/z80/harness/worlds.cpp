#include "tests/z80/harness/worlds.hpp"

#include "dbms/session/game.hpp"
#include "dbms/session/session.hpp"
#include "schemas/schemas.hpp"

#include <fmt/core.h>

#include <random>

namespace rpgdb::test {

namespace {

std::string made_up_sentence(std::mt19937& random, std::size_t letters) {
    constexpr std::array sounds{"th", "e",  "an", "or", "s", "in",  "ol", "d",
                                "ar", "en", "st", "a",  "w", "ing", "m",  "ri"};
    std::string sentence = "A";
    while (sentence.size() < letters) {
        sentence += random() % 3 == 0 ? " " : "";
        sentence += sounds.at(random() % sounds.size());
    }
    return sentence + '.';
}

} // namespace

image::Image image_of(const std::string& sample, const std::string& rql) {
    session::Session session(session::Sample{sample});
    session.query(rql);
    image::Image image;
    session.transact(session::Access::read, [&] { image = session::build_image(session.world()); });
    return image;
}

std::string winning_script(const std::string& sample) {
    return std::string(schemas::files_in("worlds/" + sample + "/").at("win.script"));
}

std::string large_world(int scale) {
    const int zones = 20 * scale;
    const int monsters = 6 * scale;
    std::mt19937 random(scale);
    std::string rql = fmt::format(R"(
        INSERT INTO zones (id, gx, gy) SELECT 'z' || n, n % 5, n / 5 FROM series(1, {0} - 1);
        UPDATE geo SET terrain = forest WHERE (wx / 7 * 3 + wy / 5 + wx * wy / 50) % 5 = 0;
        UPDATE geo SET terrain = swamp WHERE (wx / 3 + wy / 9 * 5) % 17 = 0;
        UPDATE party SET x = 38, y = 38;
        UPDATE heroes SET hp = 999, max_hp = 999;
        INSERT INTO pictures SELECT 'm' || n || substr(id, 6), png FROM pictures, series(1, {1})
         WHERE id IN (guard_far, guard_near, guard_here);
        INSERT INTO figures SELECT 'm' || n, 'm' || n || '_far', 'm' || n || '_near', 'm' || n || '_here' FROM series(1, {1});
        INSERT INTO monsters (id, name, hp, figure) SELECT 'm' || n, 'Monster ' || n, 1 + n % 7, 'm' || n FROM series(1, {1});
        INSERT INTO encounters (id, zone, x, y, kind, monster, text) VALUES )",
                                  zones, monsters);
    for (int n = 0; n < 20 * zones; ++n) {
        const int zone = n % zones;
        const std::size_t x = random() % 40;
        const std::size_t y = random() % 40;
        rql += fmt::format("{}(e{}, {}, {}, {}, {}, '{}')", n == 0 ? "" : ",", n,
                           zone == 0 ? "a1" : fmt::format("z{}", zone), x, y,
                           n % 3 == 0 ? fmt::format("'enemy', m{}", 1 + n / 3 % monsters) : "'event', NULL",
                           made_up_sentence(random, 50));
    }
    return rql + ';';
}

} // namespace rpgdb::test
