#include "shell/screens/frame.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

namespace rpgdb::screens {
namespace {

/// Runs `work`, and gives the error that it ended with, if any.
std::optional<Error> failure_of(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return Error("out of memory");
    } catch (const std::exception& error) {
        return Error(error.what());
    }
}

std::vector<Line> all_wrapped(const std::vector<Line>& lines, int width) {
    std::vector<Line> rows;
    for (const Line& line : lines) {
        const std::vector<Line> parts = wrapped(line, width, 2);
        rows.insert(rows.end(), parts.begin(), parts.end());
    }
    return rows;
}

} // namespace

Line hint_line(std::string_view hints, int width, const Style& keys, const Style& words) {
    const std::vector<std::string> all = split(hints, '|');
    const bool has_help = all.back().starts_with('?');
    width -= has_help ? columns_of(all.back()) : -2;
    Line line;
    for (const std::string& hint : all) {
        const std::size_t colon = hint.find(':', 1);
        if ((width -= columns_of(hint) + 2) >= 0 || (has_help && &hint == &all.back())) {
            line += {{hint.substr(0, colon), keys}, {" " + hint.substr(colon + 1) + "  ", words}};
        }
    }
    return line;
}

Frame::Frame(Desk& desk) : desk_(desk) {
    desk_.draw = [this] { draw(); };
}

void Frame::draw() {
    constexpr Point smallest{40, 12};
    Terminal& terminal = desk_.terminal;
    terminal.start();
    Area area = terminal.area();
    if (area.width < smallest.x || area.height < smallest.y) {
        terminal.write(area, wrapped({{"The window is too small. rpgdb is made for 80 x 24 and larger."}}, area.width),
                       0);
        return;
    }
    const Area top = area.take_top(1);
    const Area bottom = area.take_bottom(1);
    Area foot = area;
    const Area hints = area.take_bottom(1);
    if (const auto error = failure_of([&] { pane().draw(area); })) {
        terminal.fill(area, theme::plain);
        terminal.write(area.inset(1, 1), all_wrapped(error_lines(*error), area.width - 2), 0);
    }
    terminal.write(hints.inset(1), hint_line(pane().hints(), hints.width - 2));
    const std::vector<Line> notice = all_wrapped(desk_.notice, area.width - 2);
    foot = foot.take_bottom(std::min(static_cast<int>(notice.size()), area.height / 2));
    terminal.fill(foot, theme::plain);
    terminal.write(foot.inset(1), notice, 0);
    terminal.fill(top, theme::bar);
    terminal.fill(bottom, theme::bar);
    draw_bars(top, bottom);
}

void Frame::guarded(const std::function<void()>& work) {
    if (const auto error = failure_of(work)) {
        for (const Line& line : error_lines(*error)) {
            desk_.tab == Tab::console ? desk_.log(line) : desk_.notice.push_back(line);
        }
    }
}

void Frame::turn() {
    Terminal& terminal = desk_.terminal;
    guarded([&] { pane().prepare(); });
    if (!terminal.has_keys() || std::exchange(drawn_, &pane()) != &pane()) { // A pane's keys rely on its layout.
        draw();
        terminal.show();
    }
    const Key key = terminal.read(std::min(patience(), pane().patience().value_or(patience())));
    if (key.code != Key::idle && key.code != Key::none && key.code != Key::release) {
        desk_.notice.clear();
    }
    guarded([&] {
        const std::uint64_t prepared_for = desk_.edition(); // An idle moment may bring in another world altogether.
        if (key.code == ctrl('z')) {
            terminal.lend([] { kill(0, SIGTSTP); });
        } else if (key.code == ctrl('l')) {
            terminal.spoil();
        } else if (key.code != Key::none && !intercept(key) && desk_.edition() == prepared_for && !pane().press(key)) {
            fall_back(key);
        }
    });
}

void Frame::run() {
    try {
        while (true) {
            turn();
        }
    } catch (const Closed&) {
        return;
    }
}

} // namespace rpgdb::screens
