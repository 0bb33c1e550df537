// The loop that draws a pane and gives it keys, between a bar at the top, the hints and a bar at the bottom.
#pragma once

#include "shell/screens/pane.hpp"

namespace rpgdb::screens {

class Frame {
public:
    explicit Frame(Desk& desk);
    virtual ~Frame() = default;

    /// Until something throws Closed.
    void run();

protected:
    [[nodiscard]] virtual Pane& pane() = 0;
    virtual void draw_bars(Area top, Area bottom) = 0;
    /// These get a key before the pane does, and if the pane leaves it.
    virtual bool intercept(const Key& key) = 0;
    virtual void fall_back(const Key& /*key*/) {}
    [[nodiscard]] virtual std::chrono::milliseconds patience() const { return std::chrono::seconds(1); }

private:
    void draw();
    void turn();
    void guarded(const std::function<void()>& work);

    Desk& desk_;
    const Pane* drawn_ = nullptr;
};

/// As many of "Enter:edit|x:export" as fit. A last one for `?` always does.
[[nodiscard]] Line hint_line(std::string_view hints, int width, const Style& keys = theme::accent,
                             const Style& words = theme::faint);

} // namespace rpgdb::screens
