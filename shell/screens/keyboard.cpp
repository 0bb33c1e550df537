#include "shell/screens/keyboard.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include <curses.h>
#include <poll.h>
#include <unistd.h>

namespace rpgdb::screens {
namespace {

constexpr int paste_begins = KEY_MAX + 1000;
constexpr int mouse_begins = paste_begins + 1;
constexpr int word_left = paste_begins + 2;
constexpr int word_right = paste_begins + 3;

/// The bytes that come before one of `ends`, and it. They are past ncurses, so that none is taken for a key.
std::string read_through(std::initializer_list<std::string_view> ends) {
    constexpr int patience_ms = 2000;
    std::string bytes;
    pollfd input{STDIN_FILENO, POLLIN};
    char byte = 0;
    while (std::none_of(ends.begin(), ends.end(), [&](std::string_view end) { return bytes.ends_with(end); })) {
        const int ready = poll(&input, 1, patience_ms);
        if (ready < 0 && errno == EINTR) {
            continue;
        }
        if (ready <= 0 || ::read(STDIN_FILENO, &byte, 1) != 1) {
            return bytes.append(*ends.begin());
        }
        bytes += byte;
    }
    return bytes;
}

Key read_paste() {
    constexpr std::string_view paste_ends = "\033[201~";
    const std::string bytes = read_through({paste_ends});
    Key key{Key::paste};
    for (std::size_t i = 0; i < bytes.size() - paste_ends.size(); ++i) {
        if (bytes[i] != '\n' || i == 0 || bytes[i - 1] != '\r') {
            key.text += bytes[i] == '\r' ? '\n' : bytes[i];
        }
    }
    return key;
}

Key read_mouse() {
    const std::string report = read_through({"M", "m"});
    const std::vector<std::string> parts = split(report, ';');
    if (parts.size() != 3) {
        return {};
    }
    const auto number = [&](int part) { return static_cast<int>(std::strtol(parts[part].c_str(), nullptr, 10)); };
    constexpr int modifiers = 4 | 8 | 16;
    Key key{.at = {number(1) - 1, number(2) - 1}};
    switch ((number(0) & ~modifiers) * 2 + (report.back() == 'm' ? 1 : 0)) {
    case 0: key.code = Key::press; break;
    case 1: key.code = Key::release; break;
    case 2 * 2: key.code = Key::other_press; break;
    case 32 * 2: key.code = Key::drag; break;
    case 64 * 2: key.code = Key::wheel_up; break;
    case 65 * 2: key.code = Key::wheel_down; break;
    default: break;
    }
    return key;
}

Key named_key(int code) {
    constexpr std::array<std::pair<int, char32_t>, 18> names{{{KEY_UP, Key::up},
                                                              {KEY_DOWN, Key::down},
                                                              {KEY_LEFT, Key::left},
                                                              {KEY_RIGHT, Key::right},
                                                              {KEY_SR, Key::shift_up},
                                                              {KEY_SF, Key::shift_down},
                                                              {KEY_SLEFT, Key::shift_left},
                                                              {KEY_SRIGHT, Key::shift_right},
                                                              {KEY_HOME, Key::home},
                                                              {KEY_END, Key::end},
                                                              {KEY_PPAGE, Key::page_up},
                                                              {KEY_NPAGE, Key::page_down},
                                                              {KEY_DC, Key::erase},
                                                              {KEY_BTAB, Key::back_tab},
                                                              {KEY_BACKSPACE, Key::backspace},
                                                              {KEY_ENTER, Key::enter},
                                                              {word_left, alt('b')},
                                                              {word_right, alt('f')}}};
    if (code == paste_begins || code == mouse_begins) {
        return code == paste_begins ? read_paste() : read_mouse();
    }
    if (code > KEY_F0 && code <= KEY_F(12)) {
        return {function_key(code - KEY_F0)};
    }
    const auto* name = std::find_if(names.begin(), names.end(), [&](const auto& each) { return each.first == code; });
    return {name == names.end() ? char32_t{Key::none} : name->second};
}

Key next_key(std::chrono::milliseconds patience = {}) {
    wint_t code = 0;
    wtimeout(stdscr, static_cast<int>(patience.count()));
    const int kind = wget_wch(stdscr, &code);
    if (kind != OK) {
        return kind == ERR ? Key{Key::idle} : named_key(static_cast<int>(code));
    }
    return {code == '\n'        ? char32_t{Key::enter}
            : code == ctrl('h') ? char32_t{Key::backspace}
                                : static_cast<char32_t>(code)};
}

} // namespace

void teach_keys() {
    keypad(stdscr, true);
    set_escdelay(25);
    typeahead(-1);
    for (const auto& [sequence, code] : std::initializer_list<std::pair<const char*, int>>{{"\033[200~", paste_begins},
                                                                                           {"\033[<", mouse_begins},
                                                                                           {"\033[1;5D", word_left},
                                                                                           {"\033[1;5C", word_right},
                                                                                           {"\033[1;3D", word_left},
                                                                                           {"\033[1;3C", word_right},
                                                                                           {"\033[H", KEY_HOME},
                                                                                           {"\033[F", KEY_END},
                                                                                           {"\033[A", KEY_UP},
                                                                                           {"\033[B", KEY_DOWN},
                                                                                           {"\033[C", KEY_RIGHT},
                                                                                           {"\033[D", KEY_LEFT}}) {
        define_key(sequence, code);
    }
}

bool read_keys(std::chrono::milliseconds patience, std::deque<Key>& keys) {
    Key key = next_key(patience);
    if (key.code == Key::idle) {
        return false;
    }
    while (key.code == Key::escape) {
        key = next_key();
        if (key.code == '[') { // A key that terminfo does not know.
            while (key = next_key(), key.code >= ' ' && key.code < '@') {
            }
            key = {};
        } else if (key.is_letter() || key.code == Key::enter || key.code == Key::backspace) {
            key.code = alt(key.code);
        } else {
            keys.push_back({Key::escape});
        }
    }
    if (key.code != Key::idle) {
        keys.push_back(std::move(key));
    }
    return true;
}

} // namespace rpgdb::screens
