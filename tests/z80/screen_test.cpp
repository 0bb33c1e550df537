// What the player sees and presses, and the disk that it all comes from.
#include "export_zx/keys.hpp"
#include "export_zx/native.hpp"
#include "export_zx/packed_text.hpp"
#include "grammar/diagnostic.hpp"
#include "tests/support/catch.hpp"
#include "tests/z80/draft.hpp"
#include "tests/z80/harness/twins.hpp"

#include <random>

using namespace rpgdb;
using namespace rpgdb::test;

namespace {

using Lines = std::vector<std::string>;
using machine::Input;
constexpr int prompt_line = image::text_lines - 1;

Lines story_lines(Twins& twins) {
    Lines lines;
    for (int line = image::label_lines; line < prompt_line; ++line) {
        lines.push_back(twins.screen_line(line));
    }
    return lines;
}

/// Stretches of holes, paper, ink and noise, so that it needs every kind of run.
image::Picture patchy_picture(int width, int height, std::mt19937& random) {
    image::Picture picture{width, height, std::vector<image::Pixel>(std::size_t{1} * width * height)};
    for (int left = 0; left < width; left += 8) {
        for (int y = 0, kind = 0; y < height; ++y) {
            kind = random() % 12 == 0 ? static_cast<int>(random() % 7) : kind;
            for (int x = left; x < std::min(width, left + 8); ++x) {
                const int coin = static_cast<int>(random() % 2);
                const std::array pixels{0, 1, 2, coin, 2 * coin, 1 + coin, static_cast<int>(random() % 3)};
                picture.pixels[y * width + x] = static_cast<image::Pixel>(pixels.at(kind));
            }
        }
    }
    return picture;
}

/// Counts the commands, and says the count.
image::Image counting_game() {
    Draft draft;
    const int count = draft.allocate(2);
    draft.code.emit(Op::load_word, count);
    draft.code.emit(Op::add_small, 1);
    draft.code.emit(Op::dup);
    draft.code.emit(Op::store_word, count);
    draft.say("\x10", 1);
    return draft.finish();
}

void run_frames(zx::Player& player, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        player.spectrum().run_frame();
    }
}

std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.message();
    }
    return "no error";
}

} // namespace

TEST_CASE("Pictures are drawn and clipped to the pixel") {
    std::mt19937 random(3);
    Draft draft;
    for (const auto& [width, height] : {std::pair{128, 96}, {0, 0}, {1, 1}, {45, 70}, {8, 96}, {256, 192}, {20, 130}}) {
        draft.game.pictures.push_back(patchy_picture(width, height, random));
    }
    const auto roll = [&](int low, int high) {
        draft.push({1, high - low + 1});
        draft.code.emit(Op::roll);
        draft.push({low - 1});
        draft.code.emit(Op::add);
    };
    for (const auto& [columns, rows] : {std::pair{0, 0}, {1, 1}, {10, 26}, {18, 100}, {35, 300}}) {
        roll(0, 7);
        roll(-columns, columns);
        roll(-rows, rows);
        draft.code.emit(Op::draw_picture);
    }
    draft.push({4, 10, 26});
    draft.code.emit(Op::draw_picture);
    draft.code.emit(Op::draw_frame, draft.end_routine());
    Twins twins(draft.finish(), 1, GENERATE(std::optional<std::size_t>(), zx::smallest_pool));
    twins.play_at_random(150, 1);
    CHECK(twins.player().pictures().back() == machine::DrawnPicture{4, 10, 26});
}

TEST_CASE("An interrupt at any moment of a frame writes only within the view's buffer") {
    Draft draft;
    draft.code.emit(Op::draw_frame, draft.end_routine());
    Twins twins(draft.finish());
    zx::Spectrum& spectrum = twins.player().spectrum();
    const zx::Symbols& symbols = twins.player().symbols();
    int highest = 0;
    spectrum.watch_all(symbols["view_clear"], symbols["code_end"], [&] {
        const int stack = spectrum.get(zx::Register::sp);
        highest = stack < symbols["variables"] ? std::max(highest, stack) : highest;
    });
    twins.play("go\ngo");
    CHECK(highest == symbols["zone_cache"] - 16);
}

TEST_CASE("Labels are cut, padded and written over") {
    Draft draft;
    const int name = draft.text("Брод");
    const auto label = [&](int line, int column, int width, const std::string& content) {
        draft.push({line, column, width, name, 2});
        draft.code.emit(Op::load_word, Draft::verb_address);
        draft.code.emit(Op::multiply);
        draft.push({draft.text(content)});
        draft.code.emit(Op::draw_label, 2);
    };
    label(0, 0, 42, "\x18 \x11");
    label(13, 3, 6, "a long label");
    label(14, 0, 9, "\x11--------");
    label(14, 2, 3, "x");
    label(14, 38, 300, "edge of it");
    label(15, 0, 5, "story");
    label(12, 42, 5, "outside");
    label(12, 30, -1, "none");
    draft.code.emit(Op::draw_frame, draft.end_routine());
    Twins twins(draft.finish());
    twins.play("go\ngo\nhalt");
    CHECK(twins.screen_line(0) == "Брод 4");
    CHECK(twins.screen_line(12).empty());
    CHECK(twins.screen_line(13) == "   a long");
    CHECK(twins.screen_line(14) == "4-x  ----" + std::string(29, ' ') + "edge");
    CHECK(twins.screen_line(15).empty());
}

TEST_CASE("The story wraps at words and scrolls") {
    Draft draft;
    draft.push({-32767, image::null_number, 0, draft.text("the Їжак"), 0, 10005});
    draft.say("\x10,\x11,\x12,\x1B,\x1C,\x15 and some words that wrap\nnext", 6);
    draft.say(std::string(40, 'x') + " y " + std::string(45, 'z'));
    Twins twins(draft.finish());
    twins.play("go");
    const Lines told{"-32767,,0,the Їжак,,10005 and some words",
                     "that wrap",
                     "next",
                     std::string(40, 'x') + " y",
                     std::string(42, 'z'),
                     "zzz"};
    CHECK(story_lines(twins) == Lines{told[0], told[1], told[2], told[3], told[4], told[5], "", ""});
    twins.play("go");
    CHECK(story_lines(twins) == Lines{told[4], told[5], told[0], told[1], told[2], told[3], told[4], told[5]});
}

TEST_CASE("Long text waits for SPACE, and may be longer than a page") {
    std::mt19937 random(1);
    std::string tale;
    for (int line = 1; line <= 700; ++line) {
        tale += std::to_string(line) + " " + std::to_string(random()) + "\n";
    }
    Draft draft;
    draft.push({draft.text(tale)});
    draft.say("\x18The end", 1);
    Twins twins(draft.finish(), 1, zx::smallest_pool);
    twins.play("go");
    twins.player().tap('g');
    twins.player().tap('g');
    CHECK(twins.player().wait() == zx::Wait::more);
    CHECK(story_lines(twins).front().starts_with("1 "));
    CHECK(twins.screen_line(prompt_line) == "SPACE: more");
    twins.player().tap(' ');
    CHECK(story_lines(twins).front().starts_with("9 "));
}

TEST_CASE("A menu may be long, empty or cancelled") {
    const int options = GENERATE(0, 1, 8, 9, 300);
    Draft draft;
    draft.game.names.emplace_back(300, "ware");
    const auto again = draft.assembler.symbol();
    const auto picked = draft.assembler.symbol();
    int picked_row = Draft::verb_address;
    draft.code.emit(Op::menu_begin);
    draft.code.place(again);
    if (options > 0) {
        draft.for_rows(options, [&](int row) {
            draft.code.emit(Op::load_word, picked_row = row);
            draft.code.emit(Op::dup);
            draft.push({draft.text("Ware \x10")});
            draft.code.emit(Op::offer, 1, 0, picked);
        });
    }
    draft.code.emit(Op::menu_wait, 1, again);
    draft.say("Nothing.");
    if (options > 0) {
        draft.code.emit(Op::leave);
        draft.code.place(picked);
        draft.code.emit(Op::load_word, picked_row);
        draft.say("Bought \x10.", 1);
    }
    Twins twins(draft.finish());
    twins.play("go");
    if (options == 9) {
        CHECK(story_lines(twins)[3] == "7 Ware 7             8 Ware 8");
        CHECK(twins.screen_line(prompt_line) == "1-8  SPACE: more  0: back");
        twins.player().tap('9');
        twins.player().tap(' ');
        CHECK(story_lines(twins).front() == "1 Ware 9");
        twins.player().tap('2');
        twins.player().tap(' ');
    }
    if (options > 0) {
        twins.give({Input::Kind::pick, options});
        CHECK(twins.story().back() == "Bought " + std::to_string(options) + ".");
        twins.play("go cancel");
    }
    CHECK(twins.story().back() == "Nothing.");
    twins.play_at_random(20, 1);
}

TEST_CASE("A number is typed within its range, and a finished game starts again") {
    Draft draft;
    draft.push({15, 32767});
    draft.code.emit(Op::ask_number);
    draft.say("Got \x10.", 1);
    draft.push({0, 0});
    draft.code.emit(Op::ask_number);
    draft.code.emit(Op::drop);
    draft.code.emit(Op::finish);
    Twins twins(draft.finish());
    twins.play("go 32767 0");
    CHECK(twins.awaiting() == machine::Awaiting::nothing);

    zx::Player& player = twins.player();
    for (const char key : std::string("  g3\nx27689") + zx::shifted('0') + "5") {
        player.tap(key);
    }
    CHECK(twins.screen_line(prompt_line) == "15-32767 > 3275_  ENTER: done");
    player.tap('\n');
    CHECK(player.take_story() == Lines{"Got 3275."});
}

TEST_CASE("A tap counts while the game is busy") {
    Draft draft;
    draft.for_rows(20000, [](int) {});
    draft.code.emit(Op::load_word, Draft::verb_address);
    draft.say("\x10", 1);
    Twins twins(draft.finish());
    for (const char key : {'g', 'h', 'h', zx::shifted('7'), 'x', '7'}) {
        twins.player().spectrum().press(key);
        run_frames(twins.player(), 1);
        twins.player().spectrum().release_keys();
        run_frames(twins.player(), 1);
    }
    CHECK(twins.player().take_story().empty());
    twins.player().settle();
    CHECK(twins.player().take_story() == Lines{"1", "2", "2", "1", "1"});
}

TEST_CASE("A tap counts while the disk is read") {
    Draft draft;
    const auto column = draft.assembler.add_data(image::Bytes(9000, 7));
    for (const int at : {3000, 8000}) {
        draft.code.emit(Op::load_word, Draft::verb_address);
        draft.code.emit(Op::far_byte, {column, at});
    }
    draft.code.emit(Op::add);
    draft.code.emit(Op::load_word, Draft::verb_address);
    draft.say("\x10 \x11", 2);
    Twins twins(draft.finish(), 1, zx::smallest_pool);
    zx::Player& player = twins.player();
    int reads = 0;
    player.spectrum().watch(player.symbols()["disk_call"], [&] {
        if (++reads == 2) {
            player.spectrum().press('h');
        }
    });
    player.spectrum().watch(player.symbols()["disk_return"], [&] { player.spectrum().release_keys(); });
    player.tap('g');
    CHECK(player.take_story() == Lines{"14 1", "14 2"});
}

TEST_CASE("A held key repeats steadily, and stops when it is let go") {
    Twins twins(counting_game());
    zx::Player& player = twins.player();
    player.spectrum().press('g');
    std::vector<int> frames;
    for (int frame = 0; frame < 60; ++frame) {
        if (frame == 45) {
            player.spectrum().release_keys();
        }
        run_frames(player, 1);
        if (!player.take_story().empty()) {
            frames.push_back(frame);
        }
    }
    CHECK(frames == std::vector{0, 18, 26, 34, 42});
}

TEST_CASE("Without a seed, the moment of the first key is the seed") {
    const zx::Bytes disk = zx::write_scl(zx::build_game(counting_game()).files);
    const auto generator_after = [&](int frames) {
        zx::Player player(disk, zx::Boot::to_title);
        run_frames(player, frames);
        player.tap('x');
        return player.spectrum().peek(image::generator_address, 4);
    };
    CHECK(generator_after(3) == generator_after(3));
    CHECK(generator_after(3) != generator_after(4));
}

TEST_CASE("A missing disk is a message, and play goes on when it is back") {
    Draft draft;
    draft.push({0});
    draft.code.emit(Op::far_byte, {draft.assembler.add_data(image::Bytes(9000, 7)), 8000});
    draft.say("\x10", 1);
    Twins twins(draft.finish(), 1, zx::smallest_pool);
    twins.player().drive().set_ejected(true);
    twins.player().tap('g');
    twins.player().tap('x');
    CHECK(twins.screen_line(prompt_line) == "No disk.");
    twins.player().drive().set_ejected(false);
    twins.player().tap('x');
    CHECK(twins.player().take_story() == Lines{"7"});
}

TEST_CASE("A 48K machine is told that it will not do") {
    zx::Player player(zx::write_scl(zx::build_game(counting_game()).files), zx::Boot::to_title, zx::Model::with_48k);
    CHECK(player.wait() == zx::Wait::reset);
}

TEST_CASE("A game may fill the disk, and no more") {
    const auto game_with = [](int size) {
        Draft draft;
        image::Bytes column(size);
        for (int i = 0; i < size; ++i) {
            column[i] = static_cast<std::uint8_t>(i / image::page_size + i / 65536);
        }
        const auto start = draft.assembler.add_data(column);
        for (int at = size - 1; at > 0; at -= 9000) {
            draft.push({0});
            draft.code.emit(Op::far_byte, {start, at});
            draft.say("\x10", 1);
        }
        return draft.finish();
    };
    Twins twins(game_with(610'000));
    twins.play("go\ngo");
    CHECK(twins.story().size() == 136);
    CHECK(error_of([&] {
              static_cast<void>(zx::build_game(game_with(650'000)));
          }).find("more than the 651264 of the Spectrum's disk; it has table 65") != std::string::npos);
}

TEST_CASE("What the Spectrum cannot hold or show is refused") {
    image::Image game = counting_game();
    const auto refusal = [&] { return error_of([&] { static_cast<void>(zx::build_game(game)); }); };
    SECTION("a letter outside the code page") {
        game.texts.push_back({"Café", "items[cup].name"});
        CHECK(refusal() == "items[cup].name: the Spectrum's font has no 'é' (U+00E9), in 'Café'");
    }
    SECTION("a letter without ink") {
        game.texts.push_back({"a~", "rule r"});
        CHECK(refusal() == "rule r: the Spectrum's font has no '~' (U+007E), in 'a~'");
    }
    SECTION("too much state") {
        game.ram.resize(game.state_size = 8000);
        game.columns.push_back({"encounters", "hp", 3900, {}, image::ColumnLayout::Width::word});
        CHECK(refusal().find("more than the 7680 of the Spectrum's RAM") != std::string::npos);
        CHECK(refusal().find("the largest parts are state encounters 7800") != std::string::npos);
    }
}

TEST_CASE("A damaged disk is refused") {
    const zx::Game game = zx::build_game(counting_game());
    const auto refusal = [](zx::ByteSpan disk) { return error_of([&] { const zx::Player player(disk); }); };
    const zx::Bytes trd = zx::write_trd(game.files, game.label);
    CHECK(refusal({}) == "this is not a TR-DOS disk");
    CHECK(refusal(zx::bytes_of("SINCLAIR")) == "the disk ends in the middle of its catalogue");
    CHECK(refusal(zx::ByteSpan(zx::write_scl(game.files)).first(999)) ==
          "the disk ends in the middle of its file 'rpgdb'");
    CHECK(refusal(zx::ByteSpan(trd).first(5000)) == "the disk ends in the middle of its file 'rpgdb'");
    CHECK(refusal(zx::write_trd({}, "blank")) == "this disk holds no game of this rpgdb");
    CHECK(refusal(zx::ByteSpan(trd).first(4096 + game.budget.disk.used())) == "no error");
}

TEST_CASE("The runtime's source agrees with the image format") {
    const zx::Runtime runtime = zx::blank_runtime();
    const zx::Symbols& symbols = runtime.symbols;
    CHECK(symbols["code_end"] - symbols["origin"] + symbols["boot_end"] - symbols["boot"] <= 12288);
    CHECK(symbols["opcode_jump_native"] == zx::opcode_jump_native);
    CHECK(symbols["shortest_code"] == zx::Dictionary::shortest_code);
    CHECK(symbols["opcode_native"] == zx::opcode_native);
    CHECK(symbols["opcode_jump_far"] == zx::opcode_jump_far);
    CHECK(runtime.symbols["ram_base"] == image::ram_base);
    CHECK(runtime.symbols["edit_count"] == image::CellEdits::address);
    CHECK(runtime.symbols["awaiting_reset"] == static_cast<int>(zx::Wait::reset));
}
