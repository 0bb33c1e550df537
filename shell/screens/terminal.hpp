// The terminal, through ncurses, which only this and keyboard.cpp see. However the program ends, it is restored.
#pragma once

#include "shell/screens/key.hpp"

#include <chrono>
#include <deque>
#include <functional>
#include <optional>

namespace rpgdb::screens {

/// The terminal has gone, or a signal asks the program to end. It is no std::exception, so that nothing mistakes it
/// for a failed command.
struct Closed {};

class Terminal {
public:
    /// Throws Error if the terminal cannot show a screen.
    Terminal();
    ~Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    [[nodiscard]] bool has_colour() const { return has_colour_; }
    [[nodiscard]] Area area() const;

    /// A frame is start(), any drawing, and show(). Drawing never leaves the area that it is given.
    void start();
    void show();
    void put(Point at, char32_t letter, const Style& style);
    /// Writes on the area's first row, and gives the rest of that row.
    Area write(Area area, const Line& line);
    /// From the line `first`, for as many as fit.
    void write(Area area, const std::vector<Line>& lines, int first);
    void fill(Area area, const Style& style, char32_t letter = ' ');
    void place_cursor(std::optional<Point> at) { cursor_ = at; }
    /// Makes the next frame paint every cell.
    void spoil();

    /// Throws Closed.
    [[nodiscard]] Key read(std::chrono::milliseconds patience);
    [[nodiscard]] bool has_keys();

    /// If the work takes long, the last row but one tells for how long, with what `progress` says, and Ctrl-C
    /// interrupts it. `progress` is called from another thread; the work must not use the terminal.
    void attend(const std::function<void()>& work, const std::function<std::string()>& progress);
    /// Gives the terminal to another program for a while.
    void lend(const std::function<void()>& use);

private:
    void enter();
    void leave();
    bool gather(std::chrono::milliseconds patience);
    void use(const Style& style);

    bool has_colour_ = false;
    std::optional<Point> cursor_;
    std::optional<Style> style_;
    /// Typed while the program was busy.
    std::deque<Key> waiting_;
};

} // namespace rpgdb::screens
