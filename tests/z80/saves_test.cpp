// Whatever happens to a save on the Spectrum, the last good one can be loaded.
#include "export_zx/emulator/player.hpp"
#include "export_zx/game.hpp"
#include "export_zx/keys.hpp"
#include "tests/support/catch.hpp"
#include "tests/z80/draft.hpp"

#include <algorithm>

using namespace rpgdb;
using namespace rpgdb::test;

namespace {

constexpr int filled_bytes = 900;

/// G adds 1 to each of many bytes of state, and says the last.
zx::Bytes counting_disk(const std::string& names = "names", std::size_t more_state = 0) {
    Draft draft;
    draft.game.verbs.insert(draft.game.verbs.end(), {{"load", 'l'}, {"save", 'k'}});
    for (const char* id : {"saved", "loaded", "not_saved", "no_save", "wrong_disk"}) {
        draft.game.messages[id] = draft.text(id);
    }
    const int bytes = draft.allocate(filled_bytes + 1 + more_state);
    draft.for_rows(filled_bytes, [&](int row) {
        draft.code.emit(Op::field_byte, row, bytes);
        draft.code.emit(Op::add_small, 1);
        draft.code.emit(Op::load_word, row);
        draft.code.emit(Op::set_byte, bytes);
    });
    draft.code.emit(Op::load_byte, bytes + filled_bytes);
    draft.say("\x10", 1);
    return zx::write_trd(zx::build_game(draft.finish(), {.seed = 1, .saves = {names}}).files, "test");
}

/// The last thing that the runtime or the game says.
std::string press(zx::Player& player, std::string_view keys) {
    std::string said;
    for (const char key : keys) {
        player.tap(key);
        for (const auto& paragraphs : {player.take_story(), player.take_reports()}) {
            said = paragraphs.empty() ? said : paragraphs.back();
        }
    }
    return said;
}

/// After a reboot: one more than the count in the slot.
std::string after_loading(const zx::Bytes& disk, char slot = '1') {
    zx::Player player(disk);
    const std::string report = press(player, std::string{'l', slot});
    return report == "loaded" ? press(player, "g") : report;
}

} // namespace

TEST_CASE("Three slots keep three games, for the Spectrum and for the host") {
    // The larger state leaves no room for its checkpoint, which then lies in a bank.
    zx::Player player(counting_disk("names", GENERATE(0, 5000)));
    CHECK(press(player, "l2") == "no_save");
    CHECK(press(player, "gk1gk2gk1gk1k4") == "saved");
    const zx::Bytes state = player.state();
    CHECK(press(player, "ggl2g") == "3");
    const zx::Bytes disk = player.drive().sectors();
    CHECK(after_loading(disk, '1') == "5");
    CHECK(after_loading(disk, '3') == "no_save");
    CHECK(zx::read_saves(disk).states[0] == state);
    CHECK(zx::read_saves(disk).states[2].empty());

    zx::Player at_title(disk, zx::Boot::to_title);
    CHECK(press(at_title, "l2g") == "3");
}

TEST_CASE("The newer copy is known when its number wraps") {
    zx::Player player(counting_disk());
    for (int save = 0; save < 254; ++save) {
        press(player, "k1");
    }
    for (int count = 1; count <= 4; ++count) {
        press(player, "gk1");
        CHECK(after_loading(player.drive().sectors()) == std::to_string(count + 1));
        CHECK(zx::read_saves(player.drive().sectors()).states[0] == player.state());
    }
}

TEST_CASE("A protected, missing or foreign disk is a message, and play goes on") {
    zx::Player player(counting_disk());
    press(player, "gk1g");
    const zx::Bytes disk = player.drive().sectors();

    player.drive().set_protected(true);
    CHECK(press(player, "k1") == "not_saved");
    player.drive().set_protected(false);
    CHECK(player.drive().sectors() == disk);

    player.drive().set_ejected(true);
    CHECK(press(player, "k1") == "wrong_disk");
    CHECK(press(player, "l1") == "wrong_disk");
    player.drive().set_ejected(false);

    const zx::Bytes foreign = counting_disk("other names");
    player.drive().insert(foreign);
    CHECK(press(player, "k1") == "wrong_disk");
    CHECK(player.drive().sectors() == foreign);

    player.drive().insert(disk);
    CHECK(press(player, "g") == "3");
    CHECK(press(player, "l1g") == "2");
}

TEST_CASE("BREAK does not stop a save") {
    zx::Player player(counting_disk());
    press(player, "gk");
    player.spectrum().press('1');
    player.spectrum().run_frame();
    player.spectrum().press('^');
    player.spectrum().press(' ');
    player.settle();
    CHECK(after_loading(player.drive().sectors()) == "2");
}

TEST_CASE("Power lost between any two sectors leaves the save before") {
    const std::string before = GENERATE("gk1", "k1gk1", "k1k1gk1");
    for (std::size_t written = 0; written < 4; ++written) {
        zx::Player player(counting_disk());
        press(player, before);
        const zx::Bytes state = player.state();
        player.drive().cut_power_after(written);
        CHECK_THROWS_AS(press(player, "gk1"), zx::PowerCut);
        CHECK(after_loading(player.drive().sectors()) == "2");
        CHECK(zx::read_saves(player.drive().sectors()).states[0] == state);
    }
}

TEST_CASE("A damaged or foreign save is refused") {
    zx::Player player(counting_disk());
    press(player, "gk1");
    const zx::Bytes saved = player.drive().sectors();
    const std::size_t slots = zx::chars_of(saved).find("rpgdb saves") + zx::sector_size;
    for (const std::size_t place : {0, 4, 300, 1023}) {
        zx::Bytes damaged = saved;
        damaged[slots + place] ^= 1U;
        CHECK(after_loading(damaged) == "no_save");
        CHECK(zx::read_saves(damaged).damaged == std::vector{1});
    }
    zx::Bytes foreign = counting_disk("other names");
    std::copy_n(&saved[slots], 2048, &foreign[slots]);
    CHECK(after_loading(foreign) == "no_save");
}
