// Each opcode, on edge values, against the C++ machine. Twins throws at any difference.
#include "tests/support/catch.hpp"
#include "tests/z80/draft.hpp"
#include "tests/z80/harness/twins.hpp"

#include <numeric>
#include <random>

using namespace rpgdb;
using namespace rpgdb::test;

namespace {

using Values = std::vector<int>;
const Values edge_values{-32768, -32767, -1000, -257, -256, -255, -129, -128, -7,  -2,  -1,    0,     1,
                         2,      3,      7,     10,   127,  128,  255,  256,  257, 999, 16384, 32766, 32767};

/// Pushes each of the values in turn.
void for_values(Draft& draft, const Values& values, const std::function<void(std::function<void()>)>& body) {
    image::Bytes words(2);
    for (const int value : values) {
        zx::append(words, value, 2);
    }
    const image::Symbol table = draft.assembler.add_data(words);
    draft.for_rows(static_cast<int>(values.size()), [&](int row) {
        body([&] {
            draft.code.emit(Op::load_word, row);
            draft.code.emit(Op::far_word, table);
        });
    });
}

/// Keeps values from the stack in the state, where the machines are compared.
class Results {
public:
    Results(Draft& draft, std::size_t room) : draft_(draft), count_(draft.allocate(2 + 2 * room)) {
        draft.push({0});
        draft.code.emit(Op::store_word, count_);
    }

    void keep() {
        draft_.code.emit(Op::load_word, count_);
        draft_.code.emit(Op::add_small, 1);
        draft_.code.emit(Op::dup);
        draft_.code.emit(Op::store_word, count_);
        draft_.code.emit(Op::set_word, count_);
    }

    [[nodiscard]] Values of(Twins& twins) const {
        Values values;
        for (int i = 1; i <= twins.player().spectrum().peek_word(count_); ++i) {
            values.push_back(static_cast<std::int16_t>(twins.player().spectrum().peek_word(count_ + 2 * i)));
        }
        return values;
    }

private:
    Draft& draft_;
    int count_;
};

/// What `emit` makes of every x and y.
Values over_pairs(const Values& xs, const Values& ys, const std::function<void(Draft&)>& emit) {
    Draft draft;
    Results results(draft, xs.size() * ys.size());
    for_values(draft, xs, [&](const auto& push_x) {
        for_values(draft, ys, [&](const auto& push_y) {
            push_x();
            push_y();
            emit(draft);
            results.keep();
        });
    });
    Twins twins(draft.finish());
    twins.play("go");
    return results.of(twins);
}

/// Nine zones in a square, with the last missing from the grid. The first has many encounters.
void add_zones(image::Image& game) {
    std::mt19937 random(5);
    image::Row encounter = 250;
    for (int index = 0; index < 9; ++index) {
        image::Zone& zone = game.zones.emplace_back();
        // From noise to long runs, so that lines are packed in both ways.
        std::ranges::generate(zone.cells, [&, cell = std::uint8_t()]() mutable {
            return cell = random() % (1 + index * index) == 0 ? static_cast<std::uint8_t>(random()) : cell;
        });
        std::ranges::generate(zone.palette, [&] { return static_cast<image::Row>(random() % 700); });
        for (int i = 0; i < 9; ++i) {
            const int x = index % 3 + i % 3 - 1;
            const int y = index / 3 + i / 3 - 1;
            zone.around.at(i) =
                static_cast<image::Row>(x < 0 || x > 2 || y < 0 || y > 2 || x + y == 4 ? 0 : y * 3 + x + 1);
        }
        for (int i = 0; i < (index == 0 ? 600 : index - 1); ++i) {
            zone.encounters.push_back(
                {++encounter, static_cast<std::uint8_t>(random() % 4 * 13), static_cast<std::uint8_t>(random() % 40)});
        }
    }
}

} // namespace

TEST_CASE("Arithmetic and comparisons agree on edge values") {
    const Op op = GENERATE(Op::add, Op::subtract, Op::multiply, Op::divide, Op::remainder, Op::minimum, Op::maximum,
                           Op::equal, Op::less);
    CAPTURE(info(op).name);
    Values ys = edge_values;
    if (op == Op::divide || op == Op::remainder) {
        std::erase(ys, 0);
    }
    CHECK(over_pairs(edge_values, ys, [&](Draft& draft) { draft.code.emit(op); }).size() ==
          edge_values.size() * ys.size());
}

TEST_CASE("Division truncates, and a remainder has the sign of x") {
    CHECK(over_pairs({-7, 7}, {-2, 2}, [](Draft& draft) { draft.code.emit(Op::divide); }) == Values{3, -3, -3, 3});
    CHECK(over_pairs({-7, 7}, {-2, 2}, [](Draft& draft) { draft.code.emit(Op::remainder); }) == Values{-1, -1, 1, 1});
}

TEST_CASE("Operations on one value agree") {
    const auto [op, operand] = GENERATE(table<Op, int>(
        {{Op::negate, 0}, {Op::is_zero, 0}, {Op::add_small, -128}, {Op::add_small, 127}, {Op::add_small, -1}}));
    const auto emit = [op = op, operand = operand](Draft& draft) {
        draft.code.emit(Op::swap);
        draft.code.emit(Op::drop);
        draft.code.emit(op, operand);
    };
    CHECK(over_pairs({5}, edge_values, emit).size() == edge_values.size());
}

TEST_CASE("Conditional jumps agree") {
    const Op op =
        GENERATE(Op::jump_if, Op::jump_unless, Op::jump_equal, Op::jump_unequal, Op::jump_less, Op::jump_not_less);
    CAPTURE(info(op).name);
    const Values taken = over_pairs(edge_values, edge_values, [&](Draft& draft) {
        const auto target = draft.assembler.symbol();
        const auto end = draft.assembler.symbol();
        if (info(op).pops == 1) {
            draft.code.emit(Op::drop);
        }
        draft.code.emit(op, target);
        draft.code.emit(Op::push_byte, 0);
        draft.code.emit(Op::jump, end);
        draft.code.place(target);
        draft.code.emit(Op::push_byte, 255);
        draft.code.place(end);
    });
    CHECK(std::ranges::count(taken, 0) > 0);
    CHECK(std::ranges::count(taken, 255) > 0);
}

TEST_CASE("Dice agree") {
    const Values sums = over_pairs({0, 1, 2, 3, 100, 300}, {1, 2, 6, 100, 255, 256, 257, 32767},
                                   [](Draft& draft) { draft.code.emit(Op::roll); });
    CHECK(sums.front() == 0);
    CHECK(sums.at(40) == 300);
}

TEST_CASE("Columns of each width agree, in RAM and across pages") {
    constexpr int rows = 300;
    Draft draft;
    const int bytes = draft.allocate(rows + 1);
    const int words = draft.allocate(2 * rows + 2);
    const int bits = draft.allocate(rows / 8 + 1);
    const int single = draft.allocate(2);
    image::Bytes far(9000);
    std::ranges::generate(far, [random = std::mt19937()]() mutable { return static_cast<std::uint8_t>(random()); });
    const auto column = draft.assembler.add_data(far);
    draft.for_rows(rows, [&](int row) {
        const auto far_value = [&](Op op) {
            draft.code.emit(Op::load_word, row);
            draft.push({13});
            draft.code.emit(Op::multiply);
            draft.code.emit(op, column);
        };
        const auto at_row = [&](Op op, int address) {
            draft.code.emit(Op::load_word, row);
            draft.code.emit(op, address);
        };
        far_value(Op::far_word);
        draft.code.emit(Op::field_word, row, words);
        draft.code.emit(Op::add);
        at_row(Op::get_byte, bytes);
        draft.code.emit(Op::add);
        at_row(Op::set_word, words);

        far_value(Op::far_byte);
        draft.code.emit(Op::field_byte, row, bytes);
        draft.code.emit(Op::add);
        at_row(Op::get_bit, bits);
        draft.code.emit(Op::add);
        draft.code.emit(Op::load_byte, single);
        draft.code.emit(Op::add);
        draft.code.emit(Op::dup);
        draft.code.emit(Op::store_byte, single);
        at_row(Op::set_byte, bytes);

        at_row(Op::get_word, words);
        draft.push({0});
        draft.code.emit(Op::less);
        at_row(Op::set_bit, bits);
    });
    Twins twins(draft.finish(), 1, GENERATE(std::optional<std::size_t>(), zx::smallest_pool));
    twins.play("go\ngo\ngo");
    CHECK(twins.player().spectrum().peek(bits, rows / 8) != image::Bytes(rows / 8));
}

TEST_CASE("Cells agree across the borders of zones") {
    const Values offsets{-40, -39, -1, 0, 1, 39, 40};
    const int zone = GENERATE(0, 1, 5, 6);
    const int place = GENERATE(0, 39 * 256 + 39, 17 * 256 + 38);
    const Values found = over_pairs(offsets, offsets, [&](Draft& draft) {
        add_zones(draft.game);
        const int saved = draft.allocate(8);
        const auto load = [&](int first) {
            draft.code.emit(Op::load_word, first);
            draft.code.emit(Op::load_word, first + 2);
        };
        const auto off_the_world = draft.assembler.symbol();
        draft.code.emit(Op::store_word, saved + 2);
        draft.code.emit(Op::store_word, saved);
        draft.push({zone, place});
        load(saved);
        draft.code.emit(Op::cell_offset);
        draft.code.emit(Op::store_word, saved + 6);
        draft.code.emit(Op::store_word, saved + 4);
        load(saved + 4);
        draft.code.emit(Op::subtract);
        draft.code.emit(Op::load_word, saved + 4);
        draft.code.emit(Op::jump_unless, off_the_world);
        for (const Op op : {Op::cell_bits, Op::cell_terrain}) {
            load(saved + 4);
            draft.code.emit(op);
            draft.code.emit(Op::add);
        }
        draft.code.place(off_the_world);
    });
    CHECK((found == Values(found.size())) == (zone == 0));
}

TEST_CASE("Every cell of a zone is read as it was painted") {
    Values xs(image::Zone::side);
    std::iota(xs.begin(), xs.end(), 0);
    const int zone = GENERATE(1, 2, 3, 9);
    image::Image painted;
    add_zones(painted);
    const Values found = over_pairs(xs, xs, [&](Draft& draft) {
        draft.game.zones = painted.zones;
        draft.code.emit(Op::swap);
        draft.push({256});
        draft.code.emit(Op::multiply);
        draft.code.emit(Op::add);
        draft.push({zone});
        draft.code.emit(Op::swap);
        draft.code.emit(Op::cell_bits);
    });
    CHECK(
        std::ranges::equal(found, painted.zones[zone - 1].cells, [](int bits, int cell) { return bits == cell % 16; }));
}

TEST_CASE("Edits of cells agree, and one too many is a fault") {
    Draft draft;
    add_zones(draft.game);
    const int full = draft.text("No room.");
    const auto write = [&](int zone, int place, int bits) {
        draft.push({zone, place, bits});
        draft.code.emit(Op::cell_write, full);
    };
    write(1, 0x0102, 3);
    write(2, 0x0102, 4);
    write(1, 0x0202, 5);
    write(2, 0x0102, 14);
    for (const auto& [zone, place] : {std::pair{1, 0x0102}, {2, 0x0102}, {1, 0x0202}, {3, 0x0102}}) {
        draft.push({zone, place});
        draft.code.emit(Op::cell_bits);
    }
    draft.code.emit(Op::drop);
    draft.say("\x10 \x11 \x12", 3);
    draft.push({1});
    draft.code.emit(Op::load_word, Draft::verb_address);
    draft.push({256});
    draft.code.emit(Op::multiply);
    draft.code.emit(Op::add_small, 2);
    draft.code.emit(Op::cell_terrain);
    draft.code.emit(Op::store_word, draft.allocate(2));
    draft.code.emit(Op::load_word, Draft::verb_address);
    draft.push({0x0202, 6});
    draft.code.emit(Op::cell_write, full);
    Twins twins(draft.finish());
    twins.play("go\nhalt");
    CHECK(twins.story() == std::vector<std::string>{"3 14 5", "3 14 5", "No room."});
}

TEST_CASE("Encounters come in the order of their rows") {
    const Values afters{0, 250, 251, 255, 256, 257, 511, 512, 700, 849, 850, 851, 853, 900};
    const int zone = GENERATE(0, 1, 2, 5);
    const auto in_cell = [&](Draft& draft) {
        add_zones(draft.game);
        const int after = draft.allocate(2);
        draft.code.emit(Op::store_word, after);
        draft.push({zone});
        draft.code.emit(Op::swap);
        draft.code.emit(Op::load_word, after);
        draft.code.emit(Op::next_in_cell);
    };
    Values places{1, 0x0108};
    for (int y = 0; y < 40; y += 3) {
        places.push_back(y * 256 + y % 4 * 13);
    }
    CHECK((std::ranges::max(over_pairs(places, afters, in_cell)) > 700 || zone != 1));

    const Values next = over_pairs({zone, 1}, afters, [](Draft& draft) {
        add_zones(draft.game);
        draft.code.emit(Op::next_in_zone);
    });
    CHECK(Values(next.end() - 6, next.end()) == Values{701, 850, 0, 0, 0, 0});
}

TEST_CASE("A fault undoes its command") {
    Draft draft;
    const int count = draft.allocate(2);
    draft.code.emit(Op::load_word, count);
    draft.code.emit(Op::load_word, Draft::verb_address);
    draft.code.emit(Op::add);
    draft.code.emit(Op::dup);
    draft.code.emit(Op::store_word, count);
    draft.code.emit(Op::check_range, -5, 3, draft.text("Too many."));
    draft.say("\x10", 1);
    const auto inner = draft.end_routine();
    draft.push({7});
    draft.code.emit(Op::call, inner);
    draft.code.emit(Op::drop);
    Twins twins(draft.finish());
    twins.play("halt\nhalt\ngo\ngo");
    CHECK(twins.story() == std::vector<std::string>{"2", "Too many.", "3", "Too many."});
}

TEST_CASE("A range holds both its ends") {
    const int value = GENERATE(-32768, -301, -300, 0, 300, 301, 32767);
    Draft draft;
    draft.push({value});
    draft.code.emit(Op::check_range, -300, 300, draft.text("Outside."));
    draft.code.emit(Op::drop);
    Twins twins(draft.finish());
    twins.play("go");
    CHECK(twins.fault().has_value() == (std::abs(value) > 300));
}

TEST_CASE("Fuel runs out on the same turn") {
    const int turns = image::fuel + GENERATE(0, 1);
    Draft draft;
    draft.for_rows(turns, [&](int) { draft.code.emit(Op::burn_fuel, draft.text("Endless.")); });
    Twins twins(draft.finish());
    twins.play("go\ngo");
    CHECK(twins.story().size() == (turns > image::fuel ? 2 : 0));
}

TEST_CASE("A fault before the first command ends the game") {
    Draft draft;
    draft.code.emit(Op::fault, draft.text("Broken."));
    const auto broken = draft.end_routine();
    image::Image game = draft.finish();
    game.start = draft.assembler.far_address(broken);
    const Twins twins(game);
    CHECK(twins.awaiting() == machine::Awaiting::nothing);
    CHECK(twins.fault() == "Broken.");
}

TEST_CASE("The deepest calls, with a full stack, come back through evicted pages") {
    Draft draft;
    draft.say(std::string(60, 'a'));
    image::Symbol callee = draft.end_routine();
    for (int depth = 2; depth < image::max_call_depth; ++depth) {
        draft.push({depth, 1000});
        draft.code.emit(Op::call, callee);
        draft.say("\x10 \x11", 2);
        for (int padding = 0; padding < 500; ++padding) {
            draft.code.emit(Op::push_byte, 0);
            draft.code.emit(Op::drop);
        }
        callee = draft.end_routine();
    }
    draft.code.emit(Op::call, callee);
    Twins twins(draft.finish(), 1, zx::smallest_pool);
    twins.play("go");
    CHECK(twins.story().back() == "39 1000");
    CHECK(twins.player().timings().disk_reads > 40);
}
