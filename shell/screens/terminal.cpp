#include "shell/screens/terminal.hpp"

#include "dbms/storage/connection.hpp"
#include "shell/screens/keyboard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <clocale>
#include <csignal>
#include <semaphore>
#include <thread>

#include <curses.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

namespace rpgdb::screens {
namespace {

using namespace std::chrono_literals;

/// Bracketed paste, and the mouse with drags, in the form that has no limit on columns.
constexpr std::string_view modes_on = "\033[?2004h\033[?1002h\033[?1006h";
constexpr std::string_view modes_off = "\033[?1006l\033[?1002l\033[?2004l";
/// A terminal that knows these shows all that comes between them at once.
constexpr std::string_view frame_begins = "\033[?2026h";
constexpr std::string_view frame_ends = "\033[?2026l";

std::atomic<bool> must_close{false};
/// For the handler of a crash, which cannot call ncurses.
termios found_modes;
std::string farewell;

void send(std::string_view bytes) {
    [[maybe_unused]] const auto sent = ::write(STDOUT_FILENO, bytes.data(), bytes.size());
}

void handle(std::initializer_list<int> signals, void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    for (const int number : signals) {
        sigaction(number, &action, nullptr);
    }
}

void ask_to_close(int /*signal*/) {
    must_close = true;
    storage::interrupt();
}

void restore_and_die(int signal) {
    send(farewell);
    tcsetattr(STDIN_FILENO, TCSANOW, &found_modes);
    handle({signal}, SIG_DFL);
    static_cast<void>(std::raise(signal));
}

/// The number of the terminal's nearest colour.
int colour_number(Rgb colour) {
    constexpr int direct = 1 << 24;
    if (colour == own_colour || COLORS >= direct) {
        return colour;
    }
    const std::array parts{colour >> 16, colour >> 8 & 0xFF, colour & 0xFF};
    const auto [least, most] = std::minmax({parts[0], parts[1], parts[2]});
    if (COLORS < 256) {
        const int threshold = most - least < 32 ? 0x70 : (least + 2 * most) / 3;
        return (parts[0] > std::min(threshold, 0xA8) ? 1 : 0) | (parts[1] > threshold ? 2 : 0) |
               (parts[2] > threshold ? 4 : 0);
    }
    if (most - least < 16 && most > 3 && least < 246) {
        return 232 + std::clamp((parts[1] - 3) / 10, 0, 23);
    }
    int cube = 0;
    for (const int part : parts) {
        cube = cube * 6 + (part < 48 ? 0 : part < 115 ? 1 : (part - 35) / 40);
    }
    return 16 + cube;
}

} // namespace

Terminal::Terminal() {
    static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));
    tcgetattr(STDIN_FILENO, &found_modes);
    handle({SIGHUP, SIGTERM, SIGINT, SIGQUIT}, ask_to_close);
    const auto capability = [](const char* name) {
        const char* sequence = tigetstr(name);
        return std::string(sequence == nullptr ? "" : sequence);
    };
    const bool is_known = newterm(nullptr, stdout, stdin) != nullptr;
    if (!is_known || capability("cup").empty()) {
        if (is_known) {
            endwin();
        }
        throw Error("this terminal cannot show a screen", "set TERM to its kind, such as xterm-256color");
    }
    farewell = std::string(modes_off).append(frame_ends) + capability("sgr0") + capability("cnorm") +
               capability("rmkx") + capability("rmcup");
    handle({SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL}, restore_and_die);

    const char* no_colour = std::getenv("NO_COLOR");
    has_colour_ = has_colors() && (no_colour == nullptr || *no_colour == '\0');
    if (has_colour_) {
        start_color();
        use_default_colors();
    }
    raw();
    noecho();
    nonl();
    teach_keys();
    enter();
}

Terminal::~Terminal() {
    storage::clear_interrupt();
    leave();
    handle({SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL}, SIG_DFL);
}

void Terminal::enter() {
    wrefresh(stdscr);
    send(modes_on);
}

void Terminal::leave() {
    send(modes_off);
    endwin();
}

void Terminal::lend(const std::function<void()>& use) {
    leave();
    use();
    enter();
    spoil();
}

Area Terminal::area() const {
    return {0, 0, COLS, LINES};
}

void Terminal::start() {
    werase(stdscr);
    cursor_.reset();
}

void Terminal::show() {
    send(frame_begins);
    if (cursor_) {
        wmove(stdscr, cursor_->y, cursor_->x);
    }
    curs_set(cursor_ ? 1 : 0);
    wrefresh(stdscr);
    send(frame_ends);
}

void Terminal::spoil() {
    clearok(curscr, true);
}

void Terminal::use(const Style& style) {
    if (style_ == style) {
        return;
    }
    style_ = style;
    int pair = has_colour_ ? std::max(alloc_pair(colour_number(style.ink), colour_number(style.paper)), 0) : 0;
    wattr_set(stdscr,
              (style.bold ? A_BOLD : 0) | (style.underline ? A_UNDERLINE : 0) |
                  (style.stands_out && !has_colour_ ? A_REVERSE : 0),
              0, &pair);
}

void Terminal::put(Point at, char32_t letter, const Style& style) {
    // Among eight colours a letter may fall on its own. In a block, that is as it should be.
    const bool is_lost = COLORS < 256 && style.paper != own_colour && (letter < U'▀' || letter > U'▟') && has_colour_ &&
                         colour_number(style.ink) == colour_number(style.paper);
    use(is_lost ? Style{colour_number(style.paper) == COLOR_BLACK ? 0xFFFFFF : 0, style.paper} : style);
    const auto wide = static_cast<wchar_t>(letter);
    mvwaddnwstr(stdscr, at.y, at.x, &wide, 1);
}

Area Terminal::write(Area area, const Line& line) {
    constexpr std::size_t most_bytes_a_column = 16;
    const int start = area.x;
    for (const Run& run : line) {
        const std::string_view head =
            std::string_view(run.text).substr(0, std::max(area.width, 0) * most_bytes_a_column);
        for (const char32_t letter : shown_letters(head)) {
            const int columns = columns_of(letter);
            if (area.height <= 0 || std::max(columns, 1) > area.width) {
                return {area.right(), area.y, 0, area.height};
            }
            if (columns > 0 || area.x > start) { // A mark with no letter before it would join a neighbour's.
                put({area.x, area.y}, letter, run.style);
            }
            area.take_left(columns);
        }
    }
    return area;
}

void Terminal::write(Area area, const std::vector<Line>& lines, int first) {
    for (int row = 0; row < area.height && first + row < std::ssize(lines); ++row) {
        write(area.row(row), lines[first + row]);
    }
}

void Terminal::fill(Area area, const Style& style, char32_t letter) {
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) {
            put({x, y}, letter, style);
        }
    }
}

bool Terminal::gather(std::chrono::milliseconds patience) {
    const bool has_read = read_keys(patience, waiting_);
    if (pollfd input{STDIN_FILENO, 0}; !has_read && poll(&input, 1, 0) > 0) {
        ask_to_close(SIGHUP);
    }
    return has_read;
}

Key Terminal::read(std::chrono::milliseconds patience) {
    if (waiting_.empty() && !must_close) {
        gather(patience);
    }
    if (must_close) {
        throw Closed();
    }
    if (waiting_.empty()) {
        return {Key::idle};
    }
    Key key = std::move(waiting_.front());
    waiting_.pop_front();
    return key;
}

bool Terminal::has_keys() {
    if (waiting_.empty()) {
        gather(0ms);
    }
    return !waiting_.empty();
}

void Terminal::attend(const std::function<void()>& work, const std::function<std::string()>& progress) {
    std::binary_semaphore done(0);
    std::thread attendant([&] {
        const auto began = std::chrono::steady_clock::now();
        for (std::size_t turn = 0; !done.try_acquire_for(turn == 0 ? 100ms : 40ms); ++turn) {
            while (gather(0ms)) {
            }
            const auto is_stop = [](const Key& key) { return key.code == ctrl('c'); };
            if (std::any_of(waiting_.begin(), waiting_.end(), is_stop)) {
                waiting_.clear();
                storage::interrupt();
            }
            constexpr std::u32string_view spinner = U"▖▘▝▗";
            const Area row = area().row(LINES - 2);
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
            fill(row, theme::plain);
            write(row.inset(3), {{fmt::format("Working  {:.1f} s  {}", taken.count(), progress())},
                                 {"  Ctrl-C", theme::accent},
                                 {" stops it", theme::faint}});
            put({1, row.y}, spinner[turn / 3 % spinner.size()], theme::accent);
            show();
        }
    });
    const auto finish = [&] {
        done.release();
        attendant.join();
        storage::clear_interrupt();
    };
    try {
        work();
    } catch (...) {
        finish();
        throw;
    }
    finish();
}

} // namespace rpgdb::screens
