#pragma once

#include "shell/screens/style.hpp"

namespace rpgdb::screens {

struct Key {
    /// A letter or a control character is itself. The rest lie above Unicode.
    enum : char32_t {
        tab = '\t',
        enter = '\r',
        escape = 0x1B,
        backspace = 0x7F,
        up = 0x110000,
        down,
        left,
        right,
        shift_up,
        shift_down,
        shift_left,
        shift_right,
        home,
        end,
        page_up,
        page_down,
        erase,
        back_tab,
        paste,
        /// Of the mouse's left button; then the right one, and the wheel.
        press,
        drag,
        release,
        other_press,
        wheel_up,
        wheel_down,
        /// Nothing to act on, but the screen may need drawing.
        none,
        /// The wait ran out.
        idle,
        f0,
    };

    char32_t code = none;
    /// What was pasted.
    std::string text;
    /// Where the mouse is.
    Point at;

    [[nodiscard]] bool is_letter() const { return code >= ' ' && code < up && code != backspace; }
    [[nodiscard]] bool is_mouse() const { return code >= press && code <= wheel_down; }
};

[[nodiscard]] constexpr char32_t ctrl(char32_t letter) {
    return letter & 0x1FU;
}

[[nodiscard]] constexpr char32_t alt(char32_t code) {
    return code | 1U << 24U;
}

[[nodiscard]] constexpr char32_t function_key(int number) {
    return Key::f0 + number;
}

/// Where a key takes the cursor of a list of `count` things, `page` of them in sight. Other keys leave it.
[[nodiscard]] int moved_in_list(const Key& key, int place, int count, int page);

/// Moves the count of rows that are scrolled out below, if that is what the key is for.
bool scroll_back(const Key& key, int& rows, int page);

} // namespace rpgdb::screens
