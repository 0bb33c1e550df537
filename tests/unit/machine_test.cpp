#include "dbms/image/assembler.hpp"
#include "dbms/image/disassembler.hpp"
#include "dbms/machine/script.hpp"
#include "tests/support/catch.hpp"

using namespace rpgdb;

namespace {

using image::Op;
using Paragraphs = std::vector<std::string>;
constexpr int purse = image::ram_base + 5;

/// `earn` asks for 1 to 9 coins, of which the purse holds 12; `spend` offers a menu that can be cancelled.
image::Image purse_game() {
    image::Assembler assembler;
    image::Code code;
    const auto prompt = assembler.symbol();
    const auto spend = assembler.symbol();
    const auto offers = assembler.symbol();
    const auto picked = assembler.symbol();
    code.place(prompt);
    code.emit(Op::await_command);
    code.emit(Op::add_small, -1);
    code.emit(Op::jump_if, spend);
    code.emit(Op::load_byte, purse);
    code.emit(Op::push_byte, 1);
    code.emit(Op::push_byte, 9);
    code.emit(Op::ask_number);
    code.emit(Op::add);
    code.emit(Op::dup);
    code.emit(Op::store_byte, purse);
    code.emit(Op::check_range, 0, 12, 2);
    code.emit(Op::push_byte, 1);
    code.emit(Op::say, 1);
    code.emit(Op::jump, prompt);
    code.place(spend);
    code.emit(Op::menu_begin);
    code.place(offers);
    for (const int row : {1, 2}) {
        code.emit(Op::push_byte, row);
        code.emit(Op::push_byte, 0);
        code.emit(Op::offer, 0, 0, row == 1 ? prompt : picked);
    }
    code.emit(Op::menu_wait, 1, offers);
    code.emit(Op::jump, prompt);
    code.place(picked);
    code.emit(Op::finish);

    image::Image game;
    game.ram.resize(game.state_size = 6);
    game.texts = {{"You have \x10."}, {"Too many."}};
    game.verbs = {{"earn"}, {"spend"}};
    game.names = {{"nothing", "all"}};
    const auto main = assembler.add_routine("main", code);
    assembler.link(game);
    game.start = game.resume = assembler.far_address(main);
    return game;
}

Paragraphs story_after(machine::Machine& machine, std::string_view script) {
    for (const machine::ScriptLine& line : machine::parse_script(script)) {
        machine::play_line(machine, line);
    }
    return machine.take_story();
}

} // namespace

TEST_CASE("no routine straddles a page, and a small one fills the gap") {
    image::Assembler assembler;
    for (const int size : {1500, 1000, 500}) {
        image::Code code;
        code.lines.assign(size, image::Instruction{Op::leave});
        assembler.add_routine("routine", code);
    }
    image::Image linked;
    assembler.link(linked);
    CHECK(linked.routines[1].start == image::FarAddress{2048});
    CHECK(linked.routines[2].start == image::FarAddress{1500});
}

TEST_CASE("a listing shows signed operands, the targets of jumps and texts") {
    const image::Image game = purse_game();
    const auto lines = image::disassemble(game, game.routines[0]);
    CHECK(lines[1].operands == "-1");
    CHECK(lines[12].note == "You have {0}.");
    CHECK(lines[13].operands == "-> 0");
}

TEST_CASE("a script may have a byte order mark, CRLF, capitals, comments and small words") {
    const machine::Program program(purse_game());
    machine::Machine machine(program, 1);
    CHECK(story_after(machine, "\xEF\xBB\xBF  EARN \t 3 # three\r\n\r\nearn\r\nchoose 2\r\nearn\nspend on the All") ==
          Paragraphs{"You have 3.", "You have 5.", "You have 6."});
    CHECK(machine.awaiting() == machine::Awaiting::nothing);
}

TEST_CASE("a bad script line says what the game would take") {
    const machine::Program program(purse_game());
    machine::Machine machine(program, 1);
    CHECK_THROWS_WITH(story_after(machine, "fly"), "'fly' is not a verb; the verbs are earn, spend");
    CHECK_THROWS_WITH(story_after(machine, "choose all"), "no menu is open");
    CHECK_THROWS_WITH(story_after(machine, "earn 10"), "the game asks for a number from 1 to 9, not '10'");
    CHECK_THROWS_WITH(story_after(machine, "1 earn"), "nothing asks for 'earn'; write one command a line");
    CHECK_THROWS_WITH(story_after(machine, "spend 3"), "'3' is not in the open menu; choose nothing, all, or cancel");
    CHECK_THROWS_WITH(story_after(machine, "cancel\nspend 2\nearn"), "the game is over, so 'earn' cannot be played");
}

TEST_CASE("a snapshot taken in the middle of a command keeps its stack, and what a fault goes back to") {
    const machine::Program program(purse_game());
    machine::Machine first(program, 1);
    CHECK(story_after(first, "earn 9\nearn") == Paragraphs{"You have 9."});
    const machine::Snapshot asked = first.snapshot();

    machine::Machine second(program, 2);
    second.restore(asked);
    CHECK(story_after(second, "3") == Paragraphs{"You have 12."});
    second.restore(asked);
    CHECK(story_after(second, "4") == Paragraphs{"Too many."});
    CHECK(second.fault() == "Too many.");
    CHECK(std::ranges::equal(second.state(), first.state()));
    CHECK(second.awaiting() == machine::Awaiting::command);
}
