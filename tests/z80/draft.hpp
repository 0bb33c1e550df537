// Small games, assembled by hand.
#pragma once

#include "dbms/image/assembler.hpp"

#include <functional>
#include <utility>

namespace rpgdb::test {

using image::Op;

/// A game with the verbs `go` (G, cursor up) and `halt` (H). Each command runs `code`, with its verb at verb_address.
class Draft {
public:
    static constexpr int edit_capacity = 3;
    static constexpr int verb_address = image::ram_base + 32;

    Draft() {
        game.ram.resize(verb_address + 2 - image::ram_base);
        game.edits.capacity = edit_capacity;
        game.verbs = {{"go", 'g', image::Pad::up}, {"halt", 'h'}};
        game.title = "A test";
        game.messages = {{"more", text("SPACE: more")},
                         {"back", text("0: back")},
                         {"done", text("ENTER: done")},
                         {"no_disk", text("No disk.")}};
        // Each letter is a bar, and the bits of its code in a pattern of its own.
        game.font = {96, 112};
        for (int y = 0; y < game.font.height; ++y) {
            for (int x = 0; x < game.font.width; ++x) {
                const int letter = ' ' + y / 8 * 16 + x / 6;
                const bool is_ink = letter != '~' && (x % 6 == 0 || (letter >> (y + x % 6) % 8 & 1) != 0);
                game.font.pixels.push_back(is_ink ? image::Pixel::ink : image::Pixel::paper);
            }
        }
    }

    /// The address of new state.
    int allocate(std::size_t size) {
        game.ram.resize(game.ram.size() + size);
        return static_cast<int>(image::ram_base + game.ram.size() - size);
    }

    int text(const std::string& content) {
        game.texts.push_back({content, "a test's text"});
        return static_cast<int>(game.texts.size());
    }

    void push(std::initializer_list<int> values) {
        for (const int value : values) {
            code.emit(Op::push_word, value);
        }
    }

    void say(const std::string& content, int arguments = 0) {
        push({text(content)});
        code.emit(Op::say, arguments);
    }

    /// Runs `body` for each row from 1 to `last`. It is given the address of the row.
    void for_rows(int last, const std::function<void(int)>& body) {
        const int row = allocate(2);
        const image::Symbol again = assembler.symbol();
        push({1});
        code.emit(Op::store_word, row);
        code.place(again);
        body(row);
        code.emit(Op::next_row, row, last, again);
    }

    /// Ends `code` as a routine, and starts another.
    image::Symbol end_routine() {
        code.emit(Op::leave);
        return assembler.add_routine("routine", std::exchange(code, {}));
    }

    image::Image finish() {
        const image::Symbol command = end_routine();
        const image::Symbol prompt = assembler.symbol();
        code.place(prompt);
        code.emit(Op::await_command);
        code.emit(Op::store_word, verb_address);
        code.emit(Op::call, command);
        code.emit(Op::jump, prompt);
        const image::Symbol main = assembler.add_routine("main", code);
        assembler.link(game);
        game.start = game.resume = assembler.far_address(main);
        game.state_size = game.ram.size();
        return game;
    }

    image::Image game;
    image::Assembler assembler;
    image::Code code;
};

} // namespace rpgdb::test
