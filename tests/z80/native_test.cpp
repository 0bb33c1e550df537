// Random bytecode as Z80 code, against the C++ machine. Twins throws at any difference in the state.
#include "tests/support/catch.hpp"
#include "tests/z80/draft.hpp"
#include "tests/z80/harness/twins.hpp"

#include <random>

using namespace rpgdb;
using namespace rpgdb::test;

namespace {

/// Writes statements over a few bytes of state, so that loads and stores often overlap.
class Scribbler {
public:
    Scribbler(Draft& draft, unsigned seed)
        : draft_(draft), code_(draft.code), random_(seed), cells_(draft.allocate(size)), rows_(draft.allocate(4)) {
        std::generate(draft.game.ram.end() - size - 4, draft.game.ram.end() - 4, [&] { return number() & 0xFF; });
        draft.game.ram.end()[-2] = 3;
        image::Zone& zone = draft.game.zones.emplace_back();
        std::ranges::generate(zone.cells, [&] { return pick(16); });
        zone.palette = {1, 2, 300, 4, 5, 600, 7, 8};
        zone.around.fill(1);
        zone.encounters = {{5, 0, 0}, {6, 0, 0}, {7, 1, 0}};
    }

    /// Each takes and leaves no value, whatever lies below.
    void statement(int depth) {
        const image::Symbol skip = draft_.assembler.symbol();
        switch (pick(depth == 0 ? 4 : 7)) {
        case 0:
        case 1:
            value(depth);
            code_.emit(pick(2) == 0 ? Op::store_byte : Op::store_word, place());
            break;
        case 2:
        case 3:
            value(depth);
            row();
            code_.emit(pick(2) == 0 ? Op::set_byte : Op::set_word, cells_);
            break;
        case 4:
            value(depth - 1);
            code_.emit(one_of({Op::jump_if, Op::jump_unless}), skip);
            statement(depth - 1);
            break;
        case 5:
            value(depth - 1);
            value(depth - 1);
            code_.emit(one_of({Op::jump_equal, Op::jump_unequal, Op::jump_less, Op::jump_not_less}), skip);
            statement(depth - 1);
            break;
        default: value(depth - 1); code_.emit(Op::drop);
        }
        code_.place(skip);
    }

private:
    static constexpr int size = 12;

    int pick(int count) { return static_cast<int>(random_() % count); }
    Op one_of(std::initializer_list<Op> ops) { return ops.begin()[pick(static_cast<int>(ops.size()))]; }
    int place() { return cells_ + pick(size - 1); }
    int number() { return std::array{0, 1, 2, 4, 127, 128, 255, 256, -1, -256, 32767, -32768}.at(pick(12)); }

    /// From 0 to 3.
    void row() {
        if (pick(2) == 0) {
            code_.emit(Op::load_word, rows_ + 2 * pick(2));
        } else {
            code_.emit(Op::field_byte, rows_, rows_ + 2 * pick(2));
        }
        if (pick(4) == 0) {
            code_.emit(Op::check_range, 0, 3, draft_.text("Not a row."));
        }
    }

    void plain_value() {
        switch (pick(5)) {
        case 0: draft_.push({number()}); break;
        case 1: code_.emit(Op::push_byte, number() & 0xFF); break;
        case 2: code_.emit(one_of({Op::load_byte, Op::load_word}), place()); break;
        case 3: code_.emit(one_of({Op::field_byte, Op::field_word}), rows_ + 2 * pick(2), cells_); break;
        default: row(); code_.emit(one_of({Op::get_byte, Op::get_word}), cells_);
        }
    }

    void value(int depth) {
        const int kind = depth == 0 ? -1 : pick(9);
        if (kind <= 0) {
            plain_value();
            return;
        }
        if (kind == 1) {
            cell_value();
            return;
        }
        value(depth - 1);
        if (kind == 2) {
            statement(depth - 1);
        } else if (kind == 3) {
            code_.emit(one_of({Op::negate, Op::is_zero, Op::add_small}), pick(11) - 5);
        } else if (kind == 4) {
            code_.emit(Op::dup);
            code_.emit(one_of({Op::store_word, Op::store_byte, Op::add}), place());
        } else {
            value(depth - 1);
            code_.emit(one_of({Op::add, Op::subtract, Op::multiply, Op::minimum, Op::maximum, Op::less}));
        }
    }

    void cell_value() {
        draft_.push({1});
        for (int part = 0; part < 3; ++part) {
            row();
            if (part != 0 && pick(2) == 0) {
                code_.emit(Op::negate);
            }
        }
        code_.emit(Op::cell_offset);
        if (pick(2) == 0) {
            code_.emit(Op::cell_terrain);
        } else {
            row();
            code_.emit(Op::next_in_cell);
        }
    }

    Draft& draft_;
    image::Code& code_;
    std::mt19937 random_;
    int cells_;
    /// Two words, which hold 0 and 3.
    int rows_;
};

} // namespace

TEST_CASE("Random bytecode leaves the same state as Z80 code") {
    const unsigned seed = GENERATE(range(1U, 13U));
    CAPTURE(seed);
    Draft draft;
    Scribbler scribbler(draft, seed);
    const int sum = draft.allocate(2);
    std::vector<image::Symbol> routines;
    for (int routine = 0; routine < 12; ++routine) {
        for (int statement = 0; statement < 12; ++statement) {
            scribbler.statement(3);
            // So that a wrong value is not lost in the next store.
            for (const int address : {sum, sum, sum, sum - 16, sum - 14, sum - 12, sum - 10, sum - 8, sum - 6}) {
                draft.code.emit(Op::load_word, address);
            }
            for (int term = 1; term < 9; ++term) {
                draft.code.emit(Op::add);
            }
            draft.code.emit(Op::store_word, sum);
        }
        routines.push_back(draft.end_routine());
    }
    for (const image::Symbol routine : routines) {
        draft.code.emit(Op::call, routine);
    }
    Twins twins(draft.finish());
    twins.play("go\ngo\ngo");
    zx::Timings timings = twins.player().timings();
    CHECK(twins.faults() == 0);
    CHECK(timings.by_part["compiled rules"] > timings.by_part["values"]);
}
