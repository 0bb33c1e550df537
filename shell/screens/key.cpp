#include "shell/screens/key.hpp"

#include <algorithm>

namespace rpgdb::screens {

namespace {

constexpr int wheel_step = 3;

} // namespace

int moved_in_list(const Key& key, int place, int count, int page) {
    switch (key.code) {
    case Key::up:
    case ctrl('p'): --place; break;
    case Key::down:
    case ctrl('n'): ++place; break;
    case Key::wheel_up: place -= wheel_step; break;
    case Key::wheel_down: place += wheel_step; break;
    case Key::page_up:
    case alt('v'): place -= page; break;
    case Key::page_down:
    case ctrl('v'): place += page; break;
    case alt('<'): place = 0; break;
    case alt('>'): place = count; break;
    default: break;
    }
    return std::max(std::min(place, count - 1), 0);
}

bool scroll_back(const Key& key, int& rows, int page) {
    const int step = key.code == Key::page_up || key.code == Key::page_down     ? page
                     : key.code == Key::wheel_up || key.code == Key::wheel_down ? wheel_step
                                                                                : 0;
    rows = std::max(rows + (key.code == Key::page_up || key.code == Key::wheel_up ? step : -step), 0);
    return step != 0;
}

} // namespace rpgdb::screens
