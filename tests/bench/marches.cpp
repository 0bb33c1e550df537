#include "tests/bench/marches.hpp"

#include <fmt/core.h>

#include <array>

namespace rpgdb::bench {

std::string marches() {
    std::string rql = R"(
UPDATE game SET title = 'The Marches';
INSERT INTO zones (id, gx, gy, name) SELECT 'march' || n, n / 2, n % 2, 'March ' || n FROM series(1, 239);
INSERT INTO zones (id, name) SELECT 'delve' || n, 'Delving ' || n FROM series(1, 170);
UPDATE geo SET terrain = CASE WHEN wy = 0 THEN road WHEN noise(wx, wy, 60) < 0.2 THEN water
  WHEN noise(wx, wy, 40, 1) > 0.6 THEN forest ELSE plain END WHERE wx IS NOT NULL;
UPDATE geo SET terrain = CASE WHEN y % 8 = 4 AND x % 20 > 0 THEN wall ELSE floor END WHERE wx IS NULL;
INSERT INTO pictures SELECT 'plate' || n, (SELECT png FROM pictures ORDER BY length(png) LIMIT 1) FROM series(1, 2000);
INSERT INTO monsters (id, name, hp) SELECT 'beast' || n, 'Beast of kind ' || n, 1 + n % 40 FROM series(1, 400);
INSERT INTO items (id, name, description, price)
  SELECT 'ware' || n, 'Ware ' || n, 'It bears the mark of maker ' || n * 7 || '.', n FROM series(1, 550);
INSERT INTO encounters (id, zone, x, y, kind, monster, item, text)
  SELECT 'spot' || n, 'march' || (1 + floor(power(noise(n, 1), 3) * 239)), n * 7 % 40, 1 + n * 11 % 39,
         CASE n % 8 WHEN 0 THEN 'enemy' WHEN 1 THEN 'item' ELSE 'event' END,
         CASE n % 8 WHEN 0 THEN 'beast' || (1 + n / 8 % 400) END, CASE n % 8 WHEN 1 THEN 'ware' || (1 + n / 8) END,
         CASE WHEN n % 8 > 5 THEN 'A stone says that it is ' || n || ' paces to the sea.' END
    FROM series(1, 3460);
INSERT INTO encounters (id, zone, x, y, kind) VALUES (beacon, march4, 9, 0, event);
INSERT INTO encounters (id, zone, x, y, kind) SELECT 'stair' || n, 'delve' || n, 1, 1, 'event' FROM series(1, 170);
INSERT INTO encounters (id, zone, x, y, kind, leads_to)
  SELECT 'shaft' || n, 'march' || (n + 60), 20, 0, 'event', 'stair' || n FROM series(1, 170);
CREATE RULE light_the_beacon ON meet(beacon) DO FINISH won; END;
)";
    for (int n = 1; n <= 550; ++n) {
        rql += fmt::format("CREATE TABLE annal{0} (id KEY, year INT 0..9999, ware REF items, earlier REF annal{1});\n"
                           "INSERT INTO annal{0} (id, year, ware) "
                           "SELECT 'entry' || n, n, 'ware' || (1 + n % 550) FROM series(1, {2});\n",
                           n, (n + 1) / 2, 1 + 1000 / n);
    }
    constexpr std::array occasions{"meet(spot", "inspect(ware", "slay(beast", "use(ware", "search(spot"};
    for (int n = 0; n < 2000; ++n) {
        rql += fmt::format("CREATE RULE tale{0} ON {3}{4}) WHEN party.day > {1} DO\n"
                           "  SAY 'Here carter {0} lost a wheel, in the year {{annal{2}[entry1].year}}.';\n"
                           "END;\n",
                           n, n % 9, 1 + n % 550, occasions.at(n % 5), 1 + n / 5);
    }
    return rql;
}

} // namespace rpgdb::bench
