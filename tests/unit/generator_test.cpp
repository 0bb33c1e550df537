#include "dbms/image/dice.hpp"
#include "tests/support/catch.hpp"

#include <array>

using namespace rpgdb;

TEST_CASE("two dice in a row fall in all 36 ways about equally") {
    std::uint32_t generator = image::generator_for(1);
    std::array<int, 36> falls{};
    for (int i = 0; i < 360'000; ++i) {
        const int first = image::roll_die(generator, 6);
        ++falls.at((first - 1) * 6 + image::roll_die(generator, 6) - 1);
    }
    for (const int count : falls) {
        CHECK(std::abs(count - 10'000) < 400);
    }
}
